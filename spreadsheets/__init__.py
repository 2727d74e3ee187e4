"""Tables as people save them: every file that the product reads or writes passes through here."""

from spreadsheets.account import Account, Question, Skipped
from spreadsheets.cells import RealDate, name_key
from spreadsheets.errors import TableError
from spreadsheets.reading import read_bytes, read_file, read_table
from spreadsheets.table import Spreadsheet
from spreadsheets.writing import csv_chunks, write_csv, write_xlsx

__all__ = [
    "Account",
    "Question",
    "RealDate",
    "Skipped",
    "Spreadsheet",
    "TableError",
    "csv_chunks",
    "name_key",
    "read_bytes",
    "read_file",
    "read_table",
    "write_csv",
    "write_xlsx",
]
