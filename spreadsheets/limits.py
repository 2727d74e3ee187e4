"""Sizes past which a file is refused. At each of them, reading stays under 2 GB: see benchmarks/files.py."""

from spreadsheets.errors import TableError

MEGABYTE = 1024 * 1024
MAX_BYTES = 150 * MEGABYTE
# These three hold for all of a file's sheets together.
MAX_ROWS = 1_500_000
MAX_CELLS = 30_000_000
MAX_TEXT_MEMORY = 500 * MEGABYTE
MAX_COLUMNS = 2_000
MAX_SHEETS = 100
MAX_ZIP_MEMBERS = 1_000
MAX_ROWS_ABOVE_HEADER = 30


def check_size(size: int, what: str = "The file", most: int | None = None) -> None:
    if size > (most := most or MAX_BYTES):
        raise TableError(f"{what} is larger than {most // MEGABYTE} MB. Split it into smaller files.")


def check_count(count: int, most: int, things: str) -> None:
    if count > most:
        raise TableError(f"The file has more than {most:,} {things}. Split it into smaller files.")


def check_text_memory(size: int) -> None:
    if size > MAX_TEXT_MEMORY:
        raise TableError("The file holds too much text. Remove the columns that are not needed, or split it.")
