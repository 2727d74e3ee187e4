"""An upload, encrypted for its uploader. The browser holds it during previews, and then its job does.

So any web process can take the next step, and an abandoned preview leaves nothing on the server.
"""

import base64
import io
import zipfile

from cryptography.fernet import Fernet, InvalidToken
from django.utils.crypto import salted_hmac

from screening.imports.rosters.reading.sources import Files
from screening.jobs.held import HOURS_HELD
from screening.models.accounts import User
from spreadsheets import TableError


def seal(files: Files, user: User) -> str:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, compresslevel=3) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return _cipher(user).encrypt(packed.getvalue()).decode()


def unseal(sealed: str, user: User) -> Files:
    try:
        packed = _cipher(user).decrypt(sealed.encode(), ttl=HOURS_HELD * 3600)
    except InvalidToken:
        raise TableError(
            "That preview has expired, and nothing was changed. Choose the file again."
        ) from None
    with zipfile.ZipFile(io.BytesIO(packed)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def _cipher(user: User) -> Fernet:
    key = salted_hmac("held upload", str(user.pk), algorithm="sha256").digest()
    return Fernet(base64.urlsafe_b64encode(key))
