"""Time and peak memory of `score` at and past the limits on files, for each format. The files are simulated.

`python -m benchmarks.files [WORD]` runs the cases whose names have that word. It needs Linux or macOS.
"""

import io
import multiprocessing
import os
import subprocess
import sys
import tempfile
import time
import zipfile
from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from pathlib import Path

from rules.items import KEYS
from spreadsheets import limits, write_xlsx

PROGRAM = Path(sys.executable).with_name("hcad-screen")
ROOM = limits.MAX_BYTES - limits.MEGABYTE


def answers(number: int) -> list[str]:
    return list(f"{number * 7919 % 8192:013b}")


def up_to_the_size_limit(pieces: Iterable[str]) -> Iterator[bytes]:
    size = 0
    for piece in map(str.encode, pieces):
        if (size := size + len(piece)) > ROOM:
            return
        yield piece


def text(path: Path, rows: int, extra: Callable[[int], list[str]], last: str = "") -> None:
    """A `last` line that breaks RFC 4180 keeps the file from being held in columns."""
    header = ",".join([*KEYS, *(f"c{column}" for column in range(len(extra(0))))])
    lines = (",".join([*answers(number), *extra(number)]) + "\n" for number in range(rows - 2))
    with path.open("wb") as file:
        file.writelines(up_to_the_size_limit(chain([f"{header}\n"], lines)))
        file.write(last.encode())


def rows_of(row: str, cell: str, count: int = limits.MAX_ROWS - 1) -> Iterator[str]:
    for cells in chain([["id", *KEYS]], ([f"S{number}", *answers(number)] for number in range(count))):
        yield row.format("".join(map(cell.format, cells)))


def page(path: Path) -> None:
    with path.open("wb") as file:
        file.writelines(up_to_the_size_limit(chain(["<table>"], rows_of("<tr>{}</tr>", "<td>{}</td>"))))


def zipped(path: Path, parts: dict[str, bytes], name: str, start: str, rows: Iterable[str], end: str) -> None:
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for other in parts.keys() - {name}:
            archive.writestr(other, parts[other])
        with archive.open(name, "w") as part:
            part.writelines(up_to_the_size_limit(chain([start], rows)))
            part.write(end.encode())


def xlsx(path: Path, rows: Iterable[str]) -> None:
    write_xlsx(stream := io.BytesIO(), ["id"], [])
    with zipfile.ZipFile(stream) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    start = '<worksheet xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"><sheetData>'
    zipped(path, parts, "xl/worksheets/sheet1.xml", start, rows, "</sheetData></worksheet>")


def xlsx_rows(count: int, far_cell: str = "") -> Iterator[str]:
    yield "<row r='1'>{}</row>".format(
        "".join(f'<c r="{chr(65 + at)}1" t="str"><v>{key}</v></c>' for at, key in enumerate(KEYS))
    )
    for row in range(2, count + 2):
        cells = (f'<c r="{chr(65 + at)}{row}"><v>{cell}</v></c>' for at, cell in enumerate(answers(row)))
        yield f'<row r="{row}">{"".join(cells)}</row>'
    if far_cell:
        yield f'<row r="{far_cell.lstrip("CZXFD")}"><c r="{far_cell}"><v>1</v></c></row>'


def ods(path: Path, rows: Iterable[str]) -> None:
    kind = b"application/vnd.oasis.opendocument.spreadsheet"
    spaces = (
        f'xmlns:{n}="urn:oasis:names:tc:opendocument:xmlns:{n}:1.0"' for n in ("office", "table", "text")
    )
    start = f'<office:document-content {" ".join(spaces)}><table:table table:name="A">'
    parts = {"mimetype": kind, "META-INF/manifest.xml": b"<manifest/>"}
    zipped(path, parts, "content.xml", start, rows, "</table:table></office:document-content>")


def ods_rows(count: int, repeats: int = 0) -> Iterator[str]:
    cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
    yield from rows_of("<table:table-row>{}</table:table-row>", cell, count)
    if repeats:
        cells = cell.format(1) * 14
        yield f'<table:table-row table:number-rows-repeated="{repeats}">{cells}</table:table-row>'


ODD = ",".join([*answers(0), '5" tall'])
CASES: dict[str, Callable[[Path], None]] = {
    "CSV, most rows and cells": lambda path: text(path, limits.MAX_ROWS, lambda n: [f"S{n}", *"abcdef"]),
    "CSV, the same as rows": lambda path: text(path, limits.MAX_ROWS, lambda n: [f"S{n}", *"abcdef"], ODD),
    "CSV, most texts": lambda path: text(path, 1_080_000, lambda n: [f"{c}{n}" for c in "abc"]),
    "CSV, most texts as rows": lambda path: text(path, 1_080_000, lambda n: [f"{c}{n}" for c in "abc"], ODD),
    "CSV, most texts to tidy": lambda path: text(path, 760_000, lambda n: [f" {n}é " for c in "abc"]),
    "CSV, past most texts": lambda path: text(
        path, 1_000_000, lambda n: [f"{c}{n}" for c in "abcdefghijklmno"]
    ),
    "CSV, long wide texts": lambda path: text(path, 62_000, lambda n: [f" {n}😀{'a' * 990} "]),
    "CSV, huge rows": lambda path: text(path, 1_200, lambda n: ["😀", f"{n}{'a' * 130_000}"]),
    "CSV, huge rows as rows": lambda path: text(path, 1_200, lambda n: ["😀", f"{n}{'a' * 130_000}"], ODD),
    "CSV, past most rows": lambda path: text(path, limits.MAX_ROWS + 9, lambda n: []),
    "HTML, largest": page,
    "XLSX, largest": lambda path: xlsx(path, xlsx_rows(399_990)),
    "XLSX, largest by openpyxl": lambda path: xlsx(
        path, (row.replace('c r="', 'c s="0" r="') for row in xlsx_rows(399_990))
    ),
    "XLSX, sparse to CZ99999": lambda path: xlsx(path, xlsx_rows(9, "CZ99999")),
    "XLSX, sparse to XFD1048576": lambda path: xlsx(path, xlsx_rows(9, "XFD1048576")),
    "ODS, largest": lambda path: ods(path, ods_rows(limits.MAX_ROWS)),
    "ODS, most repeats": lambda path: ods(path, ods_rows(1, 357_000)),
    "ODS, past most repeats": lambda path: ods(path, ods_rows(1, 10**9)),
}


def measure(path: Path) -> str:
    started = time.perf_counter()
    with tempfile.TemporaryFile("w+") as errors:
        process = subprocess.Popen([PROGRAM, "score", path], stdout=subprocess.DEVNULL, stderr=errors)
        _, status, usage = os.wait4(process.pid, 0)
        errors.seek(0)
        refusal = errors.readlines()[-1].strip()[:90] if status else ""
    megabytes = usage.ru_maxrss / (limits.MEGABYTE if sys.platform == "darwin" else 1024)
    seconds = (
        f"{time.perf_counter() - started:6.1f} s wall {usage.ru_utime + usage.ru_stime:6.1f} s processor"
    )
    return f"{seconds} {megabytes:6.0f} MB  {refusal}"


def main(word: str = "") -> None:
    for name, write in CASES.items():
        if word in name:
            with tempfile.TemporaryDirectory() as folder:
                path = Path(folder, "file.csv")
                # A child's peak memory starts from its parent's, so this process has to stay small.
                writer = multiprocessing.get_context("fork").Process(target=write, args=[path])
                writer.start()
                writer.join()
                print(f"{name:28}{measure(path)}", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
