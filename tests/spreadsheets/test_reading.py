import datetime as dt
import io
import zipfile

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spreadsheets import TableError, csv_chunks, limits, read_file, read_table, write_xlsx
from spreadsheets.cells import slug, tidy

CLEAN = "id,name,class\n000123,Zoë O\u2019Brien,4A\n123,Ben,4B\n"
ROWS = [("000123", "Zoë O\u2019Brien", "4A"), ("123", "Ben", "4B")]


def saved(workbook):
    stream = io.BytesIO()
    workbook.save(stream)
    return stream.getvalue()


@pytest.mark.parametrize("expected", [(), ("ID", "Name")])
@pytest.mark.parametrize(
    "content",
    [
        *(CLEAN.encode(encoding) for encoding in ("utf-8", "utf-8-sig", "utf-16", "cp1252")),
        *(CLEAN.replace(",", separator) for separator in ("\t", ";", "|", ", ")),
        *(CLEAN.replace("\n", ending) for ending in ("\r\n", "\r", ",\n", "\n\n", "\n,,\n", "\n  \n")),
        CLEAN.encode() + b"\x1a",
        "sep=;\n" + CLEAN.replace(",", ";"),
        "Class list, autumn\nExported:,today\n\n" + CLEAN,
        f"```csv\n{CLEAN}```\n",
        CLEAN.replace("ë", "e\u0308").replace("Ben", "Ben\0"),
        CLEAN.replace("000123", '="000123"'),
        CLEAN.replace("123,Ben", "id,name,class\n123,Ben"),
    ],
)
def test_a_file_as_people_save_it_reads_like_the_clean_one(content, expected):
    table = read_table(content, expected)
    assert (table.header, table.rows) == (("id", "name", "class"), ROWS)


@pytest.mark.parametrize(
    ("name", "encoding"),
    [
        *((name, "utf-8") for name in ("宽番陈磺", "Ольга", "محمد", "प्रिया", "Nguyễn", "Zoë")),
        *((name, "cp1252") for name in ("Zoë", "Siân", "Søren", "Éabha", "Šimon")),
    ],
)
@pytest.mark.parametrize("others", [0, 3, 20_000])
def test_one_name_among_plain_rows_keeps_its_letters(name, encoding, others):
    text = "answers,name\n" + "yes no no yes,Ben Ray\n" * others + f"no,{name}"
    assert read_table(text.encode(encoding)).rows[-1] == ("no", name)


def test_a_cell_is_named_as_a_spreadsheet_shows_it():
    table = read_table('Title\n\nid,Full name\n\n1,"two\nlines"\n2,Ben\n', ["full_name"])
    assert table.cell_name(1, table.find("FULL-NAME")) == "Row 6, column B (Full name)"


def test_one_column_of_names_keeps_its_commas():
    assert read_table("Name\nLee, Ana\nRay, Ben", ["name"]).rows == [("Lee, Ana",), ("Ray, Ben",)]


def test_two_different_columns_of_one_name_are_not_guessed_between():
    with pytest.raises(TableError, match="columns A and C"):
        read_table("id,name,ID\n1,Ana,2").find("id")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "empty"),
        (b'id,name\n1,Ana\n2,"Ben\n3,Cy\n', "Row 3 has a quotation mark"),
        (b"id,name\n1,Ana\n2,Ray, Ben\n", "Row 3 has more cells"),
        (b"id,name\n" + b"," * 3 * limits.MEGABYTE, "a line of more than"),
        (b"%PDF-1.7", "a PDF"),
        ("id,name\n1,Ana\n".encode("utf-16") + b"x", "not text"),
        (b"PK\x03\x04 cut short", "damaged"),
        (b"id,name" + b",x" * limits.MAX_COLUMNS, "2,000 columns"),
        (b"id\n" * (limits.MAX_ROWS + 1), "1,500,000 rows"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_refused_with_its_cause(content, message):
    with pytest.raises(TableError, match=message):
        read_table(content, ["id", "name"])


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(TableError, match=r"gone\.csv"):
        read_file(tmp_path / "gone.csv")


def test_a_workbook_that_unpacks_too_large_is_refused(monkeypatch):
    monkeypatch.setattr(limits, "MAX_BYTES", limits.MEGABYTE)
    stream = io.BytesIO(saved(openpyxl.Workbook()))
    with zipfile.ZipFile(stream, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings2.xml", b" " * 2 * limits.MEGABYTE)
    with pytest.raises(TableError, match="Unpacked"):
        read_table(stream.getvalue())


@pytest.mark.parametrize(("number_format", "shown"), [("000000", "000123"), ("General", "123")])
def test_a_workbook_reads_as_excel_shows_it_from_the_sheet_that_has_the_columns(number_format, shown):
    workbook = openpyxl.Workbook()
    workbook.active.append(["Read me first"])
    hidden = workbook.create_sheet()
    hidden.append(["id", "born"])
    hidden.sheet_state = "hidden"
    sheet = workbook.create_sheet()
    for row in ([], ["Class list"], ["id", "born", "ok"], [123, dt.date(2018, 4, 2), True], [123.0, "#REF!"]):
        sheet.append(row)
    sheet["A4"].number_format = number_format
    table = read_table(saved(workbook), ["id", "born"])
    assert table.rows == [(shown, "2018-04-02", "TRUE"), ("123", "#REF!", "")]
    assert list(table.row_numbers) == [4, 5]


def test_a_far_cell_does_not_cost_the_rectangle_up_to_it():
    workbook = openpyxl.Workbook()
    workbook.active["A1"], workbook.active["XFD9000"] = "id", "stray"
    with pytest.raises(TableError, match="Row 9000 has more cells"):
        read_table(saved(workbook))


def test_written_text_cannot_run():
    row = ["=1+1", "@SUM(A1)", "-2+3", "\t=1", -4, None]
    assert "".join(
        csv_chunks("abc", [row[:3], row[3:], ["a;=1", "b", 1], ["a,b", 1.0, None]])
    ).splitlines() == [
        "a,b,c",
        "'=1+1,'@SUM(A1),'-2+3",
        '"\'\t=1","-4",""',
        '"a;=1","b","1"',
        '"a,b",1.0,',
    ]
    stream = io.BytesIO()
    write_xlsx(stream, ["=a", "b"], [["=1+1", "000123"]])
    cells = [cell for row in openpyxl.load_workbook(stream).active for cell in row]
    assert [(cell.value, cell.data_type) for cell in cells] == [
        (text, "s") for text in ("=a", "b", "=1+1", "000123")
    ]


CELL = st.text("ab0é=+-@'\",;\t\n\r ", max_size=6).filter(lambda text: text == tidy(text))


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.lists(st.tuples(st.just("x"), CELL, CELL), max_size=5))
def test_what_is_written_reads_back_unchanged(rows):
    header = ["id", "given", "family"]
    assert read_table("".join(csv_chunks(header, rows)).encode(), header).rows == rows


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.binary(max_size=60))
def test_any_bytes_give_a_rectangle_or_a_plain_refusal(data):
    try:
        table = read_table(data)
    except TableError as error:
        assert str(error).endswith(".")
    else:
        assert all(len(row) == len(table.header) for row in table.rows)


def test_words_that_differ_by_a_vowel_mark_get_questions_of_their_own():
    assert slug("नहीं") != slug("नह")
    assert slug("Year 3 (Oak)") == "year-3-oak"
