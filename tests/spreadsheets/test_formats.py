"""One list in each format that a school's system may save it in, and the limits on each."""

import datetime as dt
import io
import zipfile
from pathlib import Path

import openpyxl
import pytest

from spreadsheets import Account, RealDate, TableError, limits, read_table
from spreadsheets.account import HEADER, TITLE
from spreadsheets.shown import cell_text
from spreadsheets.terminal import account_lines, parse_answers

CASES = Path(__file__).parents[1] / "imports/cases"
NAMES = ("Class", "ID", "Name", "DOB")
ROWS = [("3A", "S0012", "Zoë Marchand", "2018-06-14"), ("3A", "S0013", "Ben Ray", "2018-01-03")]


def xlsx(formatted):
    workbook, stream = openpyxl.Workbook(), io.BytesIO()
    sheet = workbook.active
    for row in (["Oak School"], NAMES, *ROWS):
        sheet.append(row)
    for number, (_, code, _, born) in enumerate(ROWS, 3):
        sheet[f"D{number}"] = dt.date.fromisoformat(born)
        if formatted:
            sheet[f"B{number}"] = int(code[1:])
            sheet[f"B{number}"].number_format = '"S"0000'
    sheet.merge_cells("A1:D1")
    sheet.merge_cells("A3:A4")
    workbook.save(stream)
    return stream.getvalue()


def ods_cell(text, attributes='office:value-type="string"'):
    return f"<table:table-cell {attributes}><text:p>{text}</text:p></table:table-cell>"


def ods(*rows, repeated=1):
    spaces = (
        f'xmlns:{n}="urn:oasis:names:tc:opendocument:xmlns:{n}:1.0"' for n in ("office", "table", "text")
    )
    blanks = '<table:table-cell table:number-columns-repeated="16000"/>'
    body = "".join(
        f'<table:table-row table:number-rows-repeated="{times}">{row}{blanks}</table:table-row>'
        for row, times in [*((row, repeated) for row in rows), ("", 1_048_000)]
    )
    with zipfile.ZipFile(stream := io.BytesIO(), "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr(
            "content.xml",
            f'<office:document-content {" ".join(spaces)}><table:table table:name="Pupils">{body}'
            "</table:table></office:document-content>",
        )
    return stream.getvalue()


def ods_list():
    merged = ods_cell("3A", 'office:value-type="string" table:number-rows-spanned="2"')
    pupils = (
        first
        + ods_cell(code, f'office:value-type="float" office:value="{int(code[1:])}"')
        + ods_cell(name)
        + ods_cell("as the locale has it", f'office:value-type="date" office:date-value="{born}"')
        for first, (_, code, name, born) in zip([merged, "<table:covered-table-cell/>"], ROWS, strict=True)
    )
    return ods(ods_cell("Oak School"), "".join(map(ods_cell, NAMES)), *pupils)


PAGE = """<!DOCTYPE html><html><head><title>Report</title><style>td {color: red}</style></head><body>
<h1>Oak School</h1><table><tr><th>Class<th>ID<th>Name<th>DOB
<tr><td rowspan=2>3A<td>S0012<td><b>Zo&euml;</b><br>Marchand<td>2018-06-14
<tr><td>S0013<td>Ben&nbsp;Ray<script>count()</script><td>2018-01-03</table>"""
EXCEL_XML = """<?xml version="1.0"?><?mso-application progid="Excel.Sheet"?>
<Workbook xmlns:ss="urn:schemas-microsoft-com:office:spreadsheet"><Styles><Style ss:ID="a"/></Styles>
<Worksheet ss:Name="Oak School"><Table><Column ss:Width="9"/>
<Row><Cell><Data>Class</Data></Cell><Cell><Data>ID</Data></Cell><Cell><Data>Name</Data></Cell>
<Cell><Data>DOB</Data></Cell></Row>
<Row><Cell ss:MergeDown="1"><Data>3A</Data></Cell><Cell><Data>S0012</Data></Cell>
<Cell><Data>Zoë Marchand</Data></Cell><Cell><Data>2018-06-14</Data></Cell></Row>
<Row><Cell ss:Index="2"><Data>S0013</Data></Cell><Cell><Data>Ben Ray</Data></Cell>
<Cell><Data>2018-01-03</Data></Cell><Cell/></Row></Table></Worksheet></Workbook>"""
FORMATS = {
    "xlsx": lambda: xlsx(False),
    "xlsx with number formats": lambda: xlsx(True),
    "xls": Path(__file__).with_name("list.xls").read_bytes,
    "ods": ods_list,
    "html": PAGE.encode,
    "xml": EXCEL_XML.encode,
}


@pytest.mark.parametrize("kind", FORMATS)
def test_each_format_gives_the_same_table(kind):
    table = read_table(FORMATS[kind](), NAMES)
    assert (table.header, table.rows, list(table.row_numbers)) == (NAMES, ROWS, [3, 4])
    skipped = [(place, each.reason, each.cells[0]) for place, each in table.account.skipped_rows.items()]
    assert skipped == [(("", 1), TITLE, "Oak School"), (("", 2), HEADER, "Class")]
    is_date = [isinstance(cell, RealDate) for cell in table.rows[0]]
    assert is_date == [False, False, False, kind not in ("html", "xml")]
    assert table.account.skipped_sheets == ({"Old list": "it is hidden"} if kind == "xls" else {})


@pytest.mark.parametrize("kind", ["xlsx", "xls", "ods"])
def test_a_workbook_that_is_cut_short_is_refused(kind):
    with pytest.raises(TableError, match="damaged"):
        read_table(FORMATS[kind]()[:600])


@pytest.mark.parametrize(
    ("number_format", "shown"),
    [
        ("000000;@", "000123"),
        (r"\S0000", "S0123"),
        (r"[$-409]00\-000", "00-123"),
        ("00", "123"),
        ('"Room "0', "Room 123"),
        *((amount, "123") for amount in ("General", "#,##0", "0.00", "0%", '"$"0', "0.00E+00", "@", "0_)")),
    ],
)
def test_an_id_reads_as_it_is_shown_and_an_amount_as_its_number(number_format, shown):
    assert cell_text(123.0, number_format) == shown


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (ods(ods_cell("a") * 9, repeated=10**9), "cells"),
        (ods(ods_cell("a" * 10_000), repeated=10**6), "too much text"),
        (ods(ods_cell('<text:s text:c="2000000000"/>')), "too much text"),
        ("<table><tr>" + "<td colspan=2000>a" * 99, "columns"),
    ],
    ids=range(4),
)
def test_a_small_file_that_stands_for_a_huge_one_is_refused(content, message):
    with pytest.raises(TableError, match=message):
        read_table(content)


def test_different_texts_count_towards_the_limit_and_repeated_ones_do_not(monkeypatch):
    monkeypatch.setattr(limits, "MAX_TEXT_MEMORY", 10_000)
    assert len(read_table("id\n" + "same\n" * 500).rows) == 500
    with pytest.raises(TableError, match="too much text"):
        read_table("id\n" + "".join(f"{number}\n" for number in range(500)))


@pytest.mark.parametrize(
    ("case", "encoding", "name"),
    [
        ("12-csv-macintosh.csv", "mac-roman", "Ó Néill"),
        ("13-cp1250.csv", "cp1250", "Dąbrowski"),
        ("14-cp1251.csv", "cp1251", "Соколова"),
        ("54-stray-byte.csv", "utf-8", "José Peña"),
    ],
)
def test_text_that_is_not_unicode_is_shown_with_a_choice_of_encoding(case, encoding, name):
    data = (CASES / case).read_bytes()
    account = read_table(data).account
    assert name in account.asked["encoding"].choices[encoding]
    assert any(f"--encoding {encoding} " in line and name in line for line in account_lines(account))
    assert bool(account.unanswered) == (encoding == "utf-8")
    table = read_table(data, account=Account(parse_answers([], encoding)))
    assert any(name in row for row in table.rows) and not table.account.unanswered


def test_any_encoding_can_be_named_and_none_spoils_a_unicode_file():
    for encoding in ("koi8-r", "utf-8", "utf-16"):
        account = Account(parse_answers([], "KOI8_R"))
        assert read_table("\n".join(["Name", "Ольга"]).encode(encoding), account=account).rows == [("Ольга",)]
        assert list(account.asked) == ["encoding"] * (encoding == "koi8-r")


@pytest.mark.parametrize(
    ("flags", "encoding"),
    [(["skip"], None), (["row:7=gone"], None), (["row:x=skip"], None), ([], "zip"), ([], "?")],
)
def test_a_flag_that_makes_no_sense_is_refused(flags, encoding):
    with pytest.raises(TableError):
        parse_answers(flags, encoding)
