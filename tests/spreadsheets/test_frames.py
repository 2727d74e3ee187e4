"""A long file is held in columns. Nothing that a person sees may depend on that."""

import csv
import io
import random

import pytest

from spreadsheets import Account, TableError, read_table, reading
from spreadsheets.frames import FrameSpreadsheet

CELLS = [
    *("yes", "no", "yes", "no", "", "", " Ana ", "Zoe\u0308", "\u00a0", "007", "-4", "=1+1", "'=2", '="01"'),
    *(
        "a,b",
        "a;b",
        "a\tb",
        "two\nlines",
        "two\r\nlines",
        'say "hi"',
        "Ben\0",
        "Total",
        "---",
        "#1",
        "NA",
        "Name",
    ),
]


def made_up_file(chance):
    rows = [*[["Oak School"], []][: chance.randrange(3)], ["ID", "Name", "Note"]]
    for _ in range(chance.choice([3, 80])):
        row = [chance.choice(CELLS) for _ in range(chance.choice([3] * 8 + [0, 2]))]
        rows.append(chance.choice([row] * 20 + [["ID", "Name", "Note"], ["Oak School"], ["Total", "3", ""]]))
    text = io.StringIO()
    separator, ending = chance.choice(",;\t|"), chance.choice(["\n", "\r\n"])
    csv.writer(text, delimiter=separator, lineterminator=ending).writerows(rows)
    return text.getvalue().encode(chance.choice(["utf-8", "utf-8-sig", "utf-16"]))


def everything(data, in_columns):
    account = Account({"row:5": "skip"})
    table = read_table(data, ["id", "name"], account=account, allow_overlong=True, in_columns=in_columns)
    runs, codes = table.distinct([2, 0])
    keys = [index % 3 or None for index in range(len(table.rows))]
    added = {None: ("", ""), 1: ("a", "b, c"), 2: ("=d", "e; f")}
    return table, {
        "rows": (table.header, list(table.rows), list(table.row_numbers), table.overlong, table.column(1)),
        "runs": [runs[code] for code in codes],
        "skipped": {place: skipped.reason for place, skipped in account.skipped_rows.items()},
        "csv": "".join(table.csv_with([*table.header, "x", "y"], keys, added)),
    }


@pytest.fixture(autouse=True)
def every_file_is_long(monkeypatch):
    monkeypatch.setattr(reading, "LONG_FILE", 0)


@pytest.mark.parametrize("seed", range(60))
def test_columns_and_rows_give_the_same_table_and_the_same_output(seed):
    data = made_up_file(random.Random(seed))
    table, in_columns = everything(data, True)
    assert isinstance(table, FrameSpreadsheet)
    assert in_columns == everything(data, False)[1]


@pytest.mark.parametrize("line", ['1,5" tall,x', '1, "Lee, Ana",x', "1,Ana,x\r2,Ben,y", "1,Lee,Ana,x", "```"])
def test_a_line_that_breaks_the_standard_reads_as_it_does_in_a_short_file(line):
    data = ("ID,Name,Note\n" + "1,Cy,z\n" * 60 + f"{line}\n3,Di,z\n").encode()
    assert everything(data, True)[1] == everything(data, False)[1]


def test_an_unclosed_quotation_mark_swallows_no_rows():
    with pytest.raises(TableError, match="Row 62 has a quotation mark"):
        everything(("ID,Name,Note\n" + "1,Cy,z\n" * 60 + '2,"Ana,x\n3,Di,z\n').encode(), True)
