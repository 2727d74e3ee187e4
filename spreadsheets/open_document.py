"""What calamine does not tell of an ODS file: its merged cells, its IDs as shown, and its size.

A few bytes can repeat one cell a billion times, so the size has to be known before calamine opens it.
"""

import re
import zipfile
from typing import Any, NamedTuple

from spreadsheets import limits
from spreadsheets.grid import Merge

_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_OFFICE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}"
_TEXT = "{urn:oasis:names:tc:opendocument:xmlns:text:1.0}"
_ID = re.compile(r"(0\d|[^\W\d_][^\d]*\d)[\w/ -]*")
_MOST_CELLS = 5_000_000


class Survey(NamedTuple):
    merges: list[Merge]
    # By row, the column and text of each number that is shown as an ID, such as 000123.
    shown: dict[int, list[tuple[int, str]]]


def survey_sheets(archive: zipfile.ZipFile) -> dict[str, Survey]:
    from lxml import etree

    surveys, survey = {}, Survey([], {})
    at = height = width = earlier_cells = text_memory = 0
    tags = (f"{_TABLE}table", f"{_TABLE}table-row")
    for _, element in etree.iterparse(archive.open("content.xml"), tag=tags, resolve_entities=False):
        if element.tag == tags[0]:
            surveys[element.get(f"{_TABLE}name")], survey = survey, Survey([], {})
            earlier_cells += height * width
            at = height = width = 0
            continue
        rows, column = _count(element, "number-rows-repeated"), 0
        for cell in element:
            columns = _count(cell, "number-columns-repeated")
            if len(cell) or cell.get(f"{_OFFICE}value-type") or cell.get(f"{_TABLE}formula"):
                height, width = at + rows, max(width, column + columns)
                limits.check_count(earlier_cells + height * width, _MOST_CELLS, "cells")
                text_memory += rows * columns * _length(cell)
                limits.check_text_memory(2 * text_memory)
                if (span := _count(cell, "number-rows-spanned")) > 1:
                    survey.merges.append(Merge(at, column, span))
                if cell.get(f"{_OFFICE}value-type") == "float" and _ID.fullmatch(text := _shown(cell)):
                    text_memory += rows * columns * 100
                    limits.check_text_memory(2 * text_memory)
                    for row in range(at, at + rows):
                        survey.shown.setdefault(row, []).extend((column + n, text) for n in range(columns))
            column += columns
        at += rows
        element.clear()
        while element.getprevious() is not None:
            del element.getparent()[0]
    return surveys


def _count(element: Any, attribute: str) -> int:
    return max(1, int(element.get(_TABLE + attribute, 1)))


def _length(cell: Any) -> int:
    """Runs of spaces are written as a count."""
    texts = (
        len(part.text or "") + len(part.tail or "") + abs(int(part.get(f"{_TEXT}c", 0)))
        for part in cell.iter()
    )
    return sum(texts) + len(cell.get(f"{_OFFICE}string-value", ""))


def _shown(cell: Any) -> str:
    return str(cell.findtext(f"{_TEXT}p") or "")
