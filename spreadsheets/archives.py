"""Zip files, which hold both workbooks and bundles of CSV files."""

import io
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager

from spreadsheets.errors import TableError
from spreadsheets.limits import MAX_ZIP_MEMBERS, check_size

OLD_EXCEL = b"\xd0\xcf\x11\xe0"
_DIRECTORY_ENTRY = b"PK\x01\x02"


def is_zip(data: bytes) -> bool:
    return data.startswith((b"PK\x03\x04", b"PK\x05\x06"))


def is_workbook(archive: zipfile.ZipFile) -> bool:
    return "[Content_Types].xml" in archive.namelist() or is_open_document(archive)


def is_open_document(archive: zipfile.ZipFile) -> bool:
    return {"mimetype", "content.xml"} <= set(archive.namelist())


@contextmanager
def open_zip(data: bytes) -> Iterator[zipfile.ZipFile]:
    """Judges the sizes that the archive declares; zipfile never unpacks more than those."""
    if data.count(_DIRECTORY_ENTRY) > MAX_ZIP_MEMBERS:
        raise TableError(f"The zip file holds more than {MAX_ZIP_MEMBERS:,} files.")
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            members = archive.infolist()
            check_size(sum(member.file_size for member in members), "Unpacked, the file")
            if any(member.flag_bits & 1 for member in members):
                raise TableError("The zip file has a password. Unpack it, and zip it again without one.")
            if {member.compress_type for member in members} - {zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED}:
                raise TableError("The zip file uses an unusual compression. Unpack it and zip it again.")
            yield archive
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError) as error:
        raise TableError("The file is damaged or incomplete. Export or download it again.") from error
