"""Putting a backup on a disk: encrypted in the age format if there is a key, whole, and read back."""

import hashlib
import io
import os
import secrets
import shutil
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any, cast

from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes

from config.backup.archive import DAMAGED, READS_WRONG
from screening.backups import keys
from screening.refusal import Refused

_AGE_HEADER = b"age-encryption.org/v1\n"
_DRAFTS = ".unfinished-"
_LONGEST_COPY_SECONDS = 3600


class _Scrambled(io.RawIOBase):
    """A zip is read by seeking, which age cannot do. This can, under a key that only this process has."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file, self._key = file, algorithms.AES(secrets.token_bytes(32))

    def _flipped(self, data: Any, position: int) -> bytes:
        block, skipped = divmod(position, 16)
        cipher = Cipher(self._key, modes.CTR(block.to_bytes(16))).encryptor()
        return cipher.update(bytes(skipped) + data)[skipped:]

    def write(self, data: Any) -> int:
        return self._file.write(self._flipped(data, self._file.tell()))

    def readinto(self, buffer: Any) -> int:
        position = self._file.tell()
        data = self._flipped(self._file.read(len(buffer)), position)
        buffer[: len(data)] = data
        return len(data)

    def seek(self, offset: int, whence: int = 0) -> int:
        return self._file.seek(offset, whence)

    def seekable(self) -> bool:
        return True

    readable = writable = seekable


class _Digest:
    def __init__(self) -> None:
        self.hash = hashlib.sha256()

    def write(self, data: bytes) -> int:
        self.hash.update(data)
        return len(data)

    def flush(self) -> None:
        pass


@contextmanager
def scratch(folder: Path | None = None) -> Iterator[IO[bytes]]:
    """A file with no name and nothing readable in it, so a process that is killed leaves nothing."""
    with (
        tempfile.TemporaryFile(dir=folder, buffering=0) as file,
        io.BufferedRandom(_Scrambled(file)) as stream,
    ):
        yield cast(IO[bytes], stream)


def is_encrypted(stream: IO[bytes]) -> bool:
    stream.seek(0)
    header = stream.read(len(_AGE_HEADER))
    stream.seek(0)
    return header == _AGE_HEADER


def encrypt(source: IO[bytes], target: IO[bytes], public_key: str) -> Any:
    """Also encrypts to a key made for this one file, and gives that: it is how the file can be read back."""
    age, checking = keys.age(), keys.new_identity()
    source.seek(0)
    sink = _Watched(target)
    with sink.raising_its_own_error():
        age.encrypt_io(source, sink, [age.x25519.Recipient.from_str(public_key), checking.to_public()])
    return checking


def decrypt(source: IO[bytes], target: Any, identity: Any) -> None:
    age, sink = keys.age(), _Watched(target)
    source.seek(0)
    with sink.raising_its_own_error():
        try:
            age.decrypt_io(source, sink, [identity])
        except (age.DecryptError, OSError) as error:
            if "No matching keys" not in str(error):
                raise Refused(DAMAGED) from error
            label = keys.label_of(str(identity.to_public()))
            raise Refused(
                f"Recovery key {label} does not open this backup. Use the sheet that was in use when the "
                "backup was made. Nothing was restored."
            ) from error


class _Watched:
    """The library rewords an error from a write, and can drop one from its last. A full disk must show."""

    def __init__(self, target: Any) -> None:
        self._target = target
        self._error: OSError | None = None

    def write(self, data: bytes) -> int:
        try:
            return int(self._target.write(data))
        except OSError as error:
            self._error = error
            raise

    def flush(self) -> None:
        pass

    @contextmanager
    def raising_its_own_error(self) -> Iterator[None]:
        try:
            yield
        finally:
            if self._error:
                raise self._error


def store(source: IO[bytes], path: Path, public_key: str = "") -> None:
    """The file gets its name only once the disk has given back what `source` holds."""
    remove_abandoned_drafts(path.parent)
    wanted, found, checking = _Digest(), _Digest(), None
    source.seek(0)
    shutil.copyfileobj(source, wanted)
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=_DRAFTS) as drafts:
        draft = Path(drafts, path.name)
        draft.touch(mode=0o600)
        with draft.open("wb") as stream:
            if public_key:
                checking = encrypt(source, stream, public_key)
            else:
                source.seek(0)
                shutil.copyfileobj(source, stream)
            _write_through(stream)
        with draft.open("rb") as stream, suppress(Refused):
            if checking:
                decrypt(stream, found, checking)
            else:
                shutil.copyfileobj(stream, found)
            if found.hash.digest() == wanted.hash.digest():
                stream.close()
                draft.replace(path)
                return
    raise Refused(READS_WRONG)


def _write_through(stream: IO[bytes]) -> None:
    stream.flush()
    os.fsync(stream.fileno())
    if hasattr(os, "posix_fadvise"):
        # Otherwise it would be read back from memory.
        os.posix_fadvise(stream.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)


def remove_abandoned_drafts(folder: Path) -> None:
    for drafts in folder.glob(f"{_DRAFTS}????????/"):
        with suppress(OSError):
            if time.time() - drafts.stat().st_mtime > _LONGEST_COPY_SECONDS:
                shutil.rmtree(drafts)
