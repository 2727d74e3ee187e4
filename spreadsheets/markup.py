"""Tables in a web page or in Excel 2003's XML. School systems save both with the ending .xls."""

import io
import re
from collections.abc import Iterator, Mapping

from spreadsheets import limits
from spreadsheets.grid import Merge, RawSheet

_MARKUP = re.compile(
    r"[\s\ufeff]*<(\?xml|!doctype|!--|html|head|body|meta|style|table|div|h\d|p\b|\w+>\s*<)", re.I
)
_ROWS, _CELLS = ("tr", "row"), ("td", "th", "cell")
_LINE_BREAKS = ("br", "p", "div", "li", "caption", "table", "h1", "h2", "h3", "h4", "h5", "h6")
_NOT_SHOWN = ("head", "script", "style", "xml", "comment", "documentproperties", "worksheetoptions")


def is_markup(start: str) -> bool:
    return bool(_MARKUP.match(start))


def markup_sheet(stream: io.TextIOWrapper) -> RawSheet:
    """All of its tables, one under another. A line of text between them is a row too: it may be a title."""
    from lxml import etree

    page = _Page()

    def rows() -> Iterator[list[str]]:
        parser = etree.HTMLParser(target=page, no_network=True)
        while text := stream.read(1024):
            parser.feed(text)
            yield from page.take_rows()
        parser.close()
        yield from page.take_rows()

    return RawSheet("", rows(), page.merges)


class _Page:
    """Takes lxml's events, so that no tree is built."""

    def __init__(self) -> None:
        self.merges: list[Merge] = []
        self.finished: list[list[str]] = []
        self.count = self.hidden_depth = self.span = 0
        self.row: list[str] = []
        self.text: list[str] = []
        # For each column, the first row that a cell from above no longer covers.
        self.free_from: dict[int, int] = {}

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        tag = tag.removeprefix("ss:")
        self.hidden_depth += tag in _NOT_SHOWN
        if tag in _ROWS:
            self._end_row()
        elif tag == "worksheet":
            self.text.append(attributes.get("ss:name", ""))
        elif tag in _CELLS:
            place = _number(attributes, "ss:index") - 1
            while len(self.row) < place or self.free_from.get(len(self.row), 0) > self.count:
                self.row.append("")
            self.text = []
            self.span = _number(attributes, "colspan") or _number(attributes, "ss:mergeacross") + 1
            limits.check_count(len(self.row) + self.span, 10 * limits.MAX_COLUMNS, "columns")
            if (height := _number(attributes, "rowspan") or _number(attributes, "ss:mergedown") + 1) > 1:
                self.merges.append(Merge(self.count, len(self.row), height))
                covered = range(len(self.row), len(self.row) + self.span)
                self.free_from |= dict.fromkeys(covered, self.count + height)
        elif tag in _LINE_BREAKS:
            self._break_line()

    def end(self, tag: str) -> None:
        tag = tag.removeprefix("ss:")
        self.hidden_depth -= tag in _NOT_SHOWN
        if tag in _CELLS and self.span:
            self.row += [self._take_text(), *[""] * (self.span - 1)]
            self.span = 0
        elif tag in _ROWS:
            self._end_row()
        elif tag in _LINE_BREAKS:
            self._break_line()
        if tag == "table":
            self.free_from = {}

    def data(self, text: str) -> None:
        if not self.hidden_depth:
            self.text.append(text)
            limits.check_count(len(self.text), limits.MEGABYTE, "pieces of text in one cell")

    def close(self) -> None:
        self._end_row()

    def take_rows(self) -> list[list[str]]:
        rows, self.finished = self.finished, []
        return rows

    def _break_line(self) -> None:
        if self.span or self.row:
            self.text.append(" ")
        else:
            self._end_row()

    def _end_row(self) -> None:
        loose = self._take_text()
        if row := self.row or ([loose] if loose else []):
            self.finished.append(row)
            self.count += 1
        self.row, self.span = [], 0

    def _take_text(self) -> str:
        text, self.text = "".join(self.text), []
        limits.check_count(len(text), limits.MEGABYTE, "characters in one cell")
        return " ".join(text.split())


def _number(attributes: Mapping[str, str], name: str) -> int:
    text = attributes.get(name, "").strip()
    return min(int(text), limits.MAX_COLUMNS) if text.isdecimal() and len(text) < 10 else 0
