"""The sheets of XLSX, XLS and ODS workbooks.

Calamine is over ten times as fast as openpyxl, but it sees no number formats and holds a sheet's whole
rectangle in memory, with a copy of each text. It is used where neither matters.
"""

import html
import io
import re
import warnings
import zipfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from itertools import compress, count
from typing import Any

from spreadsheets import limits
from spreadsheets.archives import OLD_EXCEL, is_open_document, is_workbook, open_zip
from spreadsheets.errors import TableError
from spreadsheets.grid import Merge, RawSheet
from spreadsheets.open_document import Survey, survey_sheets
from spreadsheets.shown import cell_text, id_layout

_LARGEST_OLD_EXCEL = 30 * limits.MEGABYTE
_LARGEST_STYLES = 10 * limits.MEGABYTE
_NUMBER_FORMAT = re.compile(rb"formatCode=([\"'])(.*?)\1")
_MERGE = re.compile(rb"mergeCell\s+ref=[\"']([A-Z]{1,3}\d+:[A-Z]{1,3}\d+)")
# Each finds a filled cell outside a rectangle of about ten million: CZ99999 and Z399999.
_CELLS_OUTSIDE = [
    re.compile(rb'<(?:\w+:)?c(?=[\s>])(?! r="%s")(?![^<>]*/>)' % inside)
    for inside in (rb"[A-C]?[A-Z]\d{1,5}", rb"[A-Z][1-3]?\d{1,5}")
]


def workbook_sheets(data: bytes) -> list[RawSheet]:
    with _damage_explained():
        sheets = _old_excel_sheets(data) if data.startswith(OLD_EXCEL) else _zipped_sheets(data)
    limits.check_count(len(sheets), limits.MAX_SHEETS, "sheets")
    return [sheet._replace(rows=_explaining_damage(sheet)) for sheet in sheets]


def _explaining_damage(sheet: RawSheet) -> Iterator[Any]:
    with _damage_explained():
        yield from sheet.rows


@contextmanager
def _damage_explained() -> Iterator[None]:
    try:
        yield
    except (TableError, MemoryError):
        raise
    except Exception as error:  # The readers let through whatever their XML and zip libraries raise.
        raise TableError(
            "The file is damaged, has a password or is not a workbook. Save it as .xlsx without a password."
        ) from error


def _zipped_sheets(data: bytes) -> list[RawSheet]:
    with open_zip(data) as archive:
        if not is_workbook(archive):
            raise TableError("This is a zip file, not a table. Choose a CSV file or a workbook.")
        if is_open_document(archive):
            return _calamine_sheets(data, survey_sheets(archive))
        return _calamine_sheets(data) if _is_plain(archive) else _openpyxl_sheets(data)


def _is_plain(archive: zipfile.ZipFile) -> bool:
    longest_text = cells = 0
    plain = True
    for member in archive.infolist():
        part = archive.read(member)
        if b"styleSheet" in part[:1000]:
            limits.check_size(len(part), "The workbook's formatting", _LARGEST_STYLES)
            codes = (html.unescape(code.decode()) for _, code in _NUMBER_FORMAT.findall(part))
            plain &= not any(map(id_layout, codes))
        elif b"sst" in part[:200]:
            longest_text = max(text.end() - text.start() for text in re.finditer(rb"(?s).*?si>|.+", part))
        elif plain:
            cells += part.count(b"v>") // 2
            plain = not all(outside.search(part) for outside in _CELLS_OUTSIDE)
    return plain and longest_text * cells < limits.MAX_TEXT_MEMORY


def _calamine_sheets(data: bytes, surveys: Mapping[str, Survey] | None = None) -> list[RawSheet]:
    from python_calamine import CalamineWorkbook, CellError, SheetTypeEnum, SheetVisibleEnum

    def rows(title: str, survey: Survey) -> Iterator[list[str]]:
        sheet = workbook.get_sheet_by_name(title, load_merged_cells=surveys is None)
        if surveys is None:
            survey.merges.extend(
                Merge(*start, end[0] - start[0] + 1) for start, end in sheet.merged_cell_ranges
            )
        if sheet.start is None:
            return
        margin = [""] * sheet.start[1]
        values: Iterator[Any] = sheet.iter_rows(preserve_errors=True)
        for at, row in enumerate(values):
            cells = margin + [cell.value if isinstance(cell, CellError) else cell_text(cell) for cell in row]
            for column, text in survey.shown.get(at, ()):
                cells[column] = text
            yield cells

    workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
    sheets = []
    for about in workbook.sheets_metadata:
        if about.typ == SheetTypeEnum.WorkSheet:
            survey = surveys[about.name] if surveys else Survey([], {})
            hidden = about.visible != SheetVisibleEnum.Visible
            sheets.append(RawSheet(about.name, rows(about.name, survey), survey.merges, hidden))
    return sheets


def _openpyxl_sheets(data: bytes) -> list[RawSheet]:
    import openpyxl
    from openpyxl.utils import range_boundaries

    def rows(sheet: Any, merges: list[Merge]) -> Iterator[list[str]]:
        # It tells of merged cells only when it holds the whole workbook in memory.
        with sheet._get_source() as source:
            for found in _MERGE.finditer(source.read()):
                left, top, _, bottom = range_boundaries(found[1].decode())
                merges.append(Merge(top - 1, left - 1, bottom - top + 1))
        sheet.reset_dimensions()  # Many exporters declare a wrong size, which would cut rows off.
        for row in sheet.iter_rows():
            yield ["" if cell.value is None else cell_text(cell.value, cell.number_format) for cell in row]

    # Its warnings are about styles and extensions, which are not read.
    warnings.filterwarnings("ignore", module="openpyxl")
    workbook = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True, keep_links=False)
    sheets = []
    for sheet in workbook.worksheets:
        merges: list[Merge] = []
        sheets.append(RawSheet(sheet.title, rows(sheet, merges), merges, sheet.sheet_state != "visible"))
    return sheets


def _old_excel_sheets(data: bytes) -> list[RawSheet]:
    import xlrd

    def text(cell: Any) -> str:
        if cell.ctype == xlrd.XL_CELL_DATE and 1 <= cell.value < 2_900_000:
            return cell_text(xlrd.xldate_as_datetime(cell.value, workbook.datemode))
        if cell.ctype == xlrd.XL_CELL_ERROR:
            return str(xlrd.error_text_from_code[cell.value])
        if cell.ctype == xlrd.XL_CELL_NUMBER:
            number_format = workbook.format_map.get(workbook.xf_list[cell.xf_index].format_key)
            return cell_text(cell.value, (number_format and number_format.format_str) or "")
        return cell_text(bool(cell.value) if cell.ctype == xlrd.XL_CELL_BOOLEAN else cell.value)

    def rows(title: str, merges: list[Merge]) -> Iterator[list[str]]:
        sheet = workbook.sheet_by_name(title)
        merges += (Merge(top, left, below - top) for top, below, left, _ in sheet.merged_cells)
        for at in range(sheet.nrows):
            cells = [""] * sheet.row_len(at)
            for column in compress(count(), sheet.row_types(at)):
                cells[column] = text(sheet.cell(at, column))
            yield cells
        workbook.unload_sheet(title)

    limits.check_size(len(data), "The .xls file", _LARGEST_OLD_EXCEL)
    workbook = xlrd.open_workbook(
        file_contents=data, formatting_info=True, on_demand=True, ragged_rows=True, logfile=io.StringIO()
    )
    sheets = []
    # A sheet's own `visibility` is known only by loading it.
    for title, hidden in zip(workbook.sheet_names(), workbook._sheet_visibility, strict=True):
        merges: list[Merge] = []
        sheets.append(RawSheet(title, rows(title, merges), merges, bool(hidden)))
    return sheets
