"""A long CSV file held in columns by polars, which takes longer to load than a short file takes to read.

Only the storage differs. What a cell, a row or a header means is decided where it is for any other file.
"""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, cast

import polars as pl

from spreadsheets import limits
from spreadsheets.cells import defuse, tidy
from spreadsheets.grid import TEXT_OVERHEAD, TIDYING_COST, Grid
from spreadsheets.table import Row, Spreadsheet
from spreadsheets.writing import csv_chunks

# Neither `tidy` nor `defuse` changes such a text.
_PLAIN = r"^[[:alnum:]]([ -~]*[!-~])?$"
_CHUNK_BYTES = 8 * limits.MEGABYTE


class FrameRows(Sequence[Row]):
    """An empty cell is null. `texts` has the different texts that each column may hold."""

    def __init__(self, frame: pl.DataFrame, texts: Sequence[pl.Series], opening: Sequence[Row] = ()) -> None:
        self.frame, self.texts = frame, texts
        # The first rows at their own lengths, which a frame cannot tell.
        self.opening = opening

    def __len__(self) -> int:
        return self.frame.height

    def __getitem__(self, at: Any) -> Any:
        if isinstance(at, slice):
            return [self[each] for each in range(len(self))[at]]
        return self.opening[at] if 0 <= at < len(self.opening) else _row(self.frame.row(at))

    def __iter__(self) -> Iterator[Row]:
        shared: dict[str, str] = {}
        return (
            tuple(map(shared.setdefault, row, row))
            for row in self.frame.cast(pl.String).fill_null("").iter_rows()
        )


@dataclass
class FrameGrid(Grid):
    rows: FrameRows

    def matching(self, anywhere: str, first: str) -> list[int]:
        every = pl.concat(self.rows.texts)
        texts, starts = (every.filter(every.str.contains(f"(?i)^(?:{each})$")) for each in (anywhere, first))
        test = _any_among([own.filter(own.is_in(texts.implode())) for own in self.rows.texts])
        if len(starts):
            test |= pl.coalesce(pl.all().cast(pl.String)).is_in(starts.implode())
        return self.rows.frame.select(pl.arg_where(test))[:, 0].to_list()

    def table(self, header: Row, span: range, dropped: Collection[int], reach: int) -> Spreadsheet:
        names = self.rows.frame.columns
        kept = (
            self.rows.frame.with_row_index(offset=1)
            .slice(span.start, len(span))
            .filter(_any_filled(names), ~(pl.col("index") - 1).is_in(list(dropped)))
        )
        overlong = kept.select(pl.arg_where(_any_filled(names[reach:])))[:, 0]
        rows = FrameRows(kept.select(names[: len(header)]), self.rows.texts[: len(header)])
        numbers = cast(Sequence[int], kept["index"])
        return FrameSpreadsheet(header, rows, numbers, overlong=frozenset(overlong))


@dataclass(frozen=True)
class FrameSpreadsheet(Spreadsheet):
    rows: FrameRows

    def column(self, column: int) -> list[str]:
        return self.rows.frame[:, column].cast(pl.String).fill_null("").to_list()

    def distinct(self, columns: Sequence[int]) -> tuple[list[Row], list[int]]:
        cells = self.rows.frame.select(pl.nth(column).alias(str(at)) for at, column in enumerate(columns))
        firsts = cells.with_row_index().select(pl.first("index").over(cells.columns))[:, 0]
        starts = firsts.unique(maintain_order=True)
        codes = firsts.replace_strict(starts, pl.int_range(len(starts), eager=True))
        return list(FrameRows(cells[starts], ())), codes.to_list()

    def csv_with(
        self,
        header: Sequence[str],
        keys: Sequence[int | None],
        added: Mapping[Any, Row],
        numbers: Sequence[str] = (),
    ) -> Iterator[str]:
        yield from csv_chunks(header, [])
        place_of = {key: place for place, key in enumerate(added)}
        places = pl.Series(list(map(place_of.__getitem__, keys)), dtype=pl.UInt32)
        ends = pl.DataFrame([[cell or None for cell in row] for row in added.values()], orient="row").cast(
            pl.String
        )
        ends, end_texts = _changed(ends, [column.unique() for column in ends], defuse)
        frame, texts = _changed(self.rows.frame, self.rows.texts, defuse)
        guarded = _any_among([each.filter(each.str.contains("[;\t\r]")) for each in (*texts, *end_texts)])
        widest = sum(cast(int, each.str.len_bytes().max() or 1) for each in (*texts, *end_texts))
        height = max(100, _CHUNK_BYTES // widest)
        last = pl.Series("numbers", numbers, dtype=pl.String).replace("", None)
        for start in range(0, frame.height, height):
            chunk = frame.slice(start, height).hstack(ends[places.slice(start, height)])
            if numbers:
                chunk = chunk.with_columns(last.slice(start, height))
            yield _csv(chunk, chunk.select(guarded)[:, 0])


def _csv(chunk: pl.DataFrame, guarded: pl.Series) -> str:
    """Like `csv_chunks`, it quotes every cell of a line that has another separator in it."""
    if not guarded.any():
        return chunk.write_csv(include_header=False)
    # No cell has a NUL.
    plain = chunk.filter(~guarded).write_csv(include_header=False, line_terminator="\0")
    quoted = chunk.filter(guarded).write_csv(include_header=False, line_terminator="\0", quote_style="always")
    lines = iter(plain.split("\0")), iter(quoted.split("\0"))
    return "\n".join(map(next, map(lines.__getitem__, guarded.to_list()))) + "\n"


def frame_grid(data: bytes, lines: int, separator: str, opening: Sequence[Sequence[str]]) -> FrameGrid | None:
    """For UTF-8 that keeps to RFC 4180 and is no wider than it starts. Polars may misread any other."""
    width = max(map(len, opening))
    if b"```" in data or width * lines > limits.MAX_CELLS or width > limits.MAX_COLUMNS:
        return None
    try:
        if (b'"' in data or b"\r" in data) and not _is_regular(data, separator):
            return None
        frame = pl.read_csv(
            data,
            has_header=False,
            separator=separator,
            schema={f"cells_{column}": _storage(opening, column) for column in range(width)},
            missing_columns="insert",
            truncate_ragged_lines=False,
        )
    except pl.exceptions.PolarsError:
        return None
    limits.check_count(frame.height, limits.MAX_ROWS, "rows")
    texts, memory = [], 0
    for column in frame:
        texts.append(column.unique().cast(pl.String))
        copies = 1 + (TIDYING_COST - 1) * (~texts[-1].str.contains(_PLAIN)).cast(pl.UInt64)
        memory += len(texts[-1]) * TEXT_OVERHEAD + int((texts[-1].str.len_bytes() * copies).sum())
        limits.check_text_memory(memory)
    rows = [tuple(map(tidy, row)) for row in opening]
    return FrameGrid(FrameRows(*_changed(frame, texts, tidy), rows))


def _storage(opening: Sequence[Sequence[str]], column: int) -> Any:
    """A column that starts with few different texts is smaller and quicker as categories."""
    return pl.Categorical if len({row[column] for row in opening if column < len(row)}) < 8 else pl.String


def _is_regular(data: bytes, separator: str) -> bool:
    cell = f'(?:"(?:[^"]|"")*"|[^"{separator}\r\n]*)'
    whole = f"^\ufeff?{cell}(?:(?:[{separator}]|\r?\n){cell})*$"
    return bool(pl.Series([data]).cast(pl.String).str.contains(whole).item())


def _changed(
    frame: pl.DataFrame, texts: Sequence[pl.Series], change: Callable[[str], str]
) -> tuple[pl.DataFrame, list[pl.Series]]:
    """With `change` made to every cell. It is called once for each text that is not plain."""
    columns, new_texts = [], []
    for column, own in zip(frame, texts, strict=True):
        odd = own.filter(~own.str.contains(_PLAIN))
        changes = {text: new or None for text in odd if (new := change(text)) != text or not new}
        columns.append(column.cast(pl.String).replace(changes) if changes else column)
        new_texts.append(own.replace(changes) if changes else own)
    return pl.DataFrame(columns), new_texts


def _any_among(texts: Sequence[pl.Series]) -> pl.Expr:
    """Whether a row has one of these texts in the column that they are named after."""
    tests = [pl.col(each.name).cast(pl.String).is_in(each.implode()) for each in texts if len(each)]
    return pl.any_horizontal(tests).fill_null(False) if tests else pl.lit(False)


def _any_filled(names: Sequence[str]) -> pl.Expr:
    return pl.any_horizontal(pl.col(names).is_not_null()) if names else pl.lit(False)


def _row(cells: Sequence[str | None]) -> Row:
    return tuple(cell or "" for cell in cells)
