"""The keys with which an erased student's details are hashed."""

import base64
import hmac
import secrets
from collections.abc import Callable, Iterator

from cryptography.fernet import Fernet, InvalidToken, MultiFernet
from django.conf import settings
from django.utils.crypto import salted_hmac

from screening.models.privacy import RefusalKey

Hasher = Callable[[str], str]


def hashers() -> list[Hasher]:
    """One for each key that can be read. There are several only after a race or a lost secret key."""
    return [_hasher(key) for _, key in _readable(_cipher())]


def new_hasher() -> Hasher:
    key = secrets.token_bytes(32)
    RefusalKey.objects.create(encrypted=_cipher().encrypt(key).decode())
    return _hasher(key)


def re_encrypt_refusal_keys(*old_keys: str) -> None:
    """Moves them to the present secret key. One that no key opens is kept, in case its key is found."""
    cipher = _cipher(*old_keys)
    for pk, key in _readable(cipher):
        RefusalKey.objects.filter(pk=pk).update(encrypted=cipher.encrypt(key).decode())


def _hasher(key: bytes) -> Hasher:
    return lambda text: hmac.digest(key, text.encode(), "sha256")[:16].hex()


def _readable(cipher: MultiFernet) -> Iterator[tuple[int, bytes]]:
    for stored in RefusalKey.objects.order_by("pk"):
        try:
            yield stored.pk, cipher.decrypt(stored.encrypted)
        except InvalidToken:
            continue


def _cipher(*old_keys: str) -> MultiFernet:
    known = (settings.SECRET_KEY, *settings.SECRET_KEY_FALLBACKS, *old_keys)
    keys = (salted_hmac("refusal keys", "", each, algorithm="sha256").digest() for each in known)
    return MultiFernet([Fernet(base64.urlsafe_b64encode(key)) for key in keys])
