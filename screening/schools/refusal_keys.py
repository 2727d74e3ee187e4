"""The keys with which an erased student's details, and an import's remembered answers, are hashed."""

import hmac
import secrets
from collections.abc import Callable, Iterator
from functools import partial

from cryptography.fernet import InvalidToken, MultiFernet

from screening.access.ciphers import cipher_for
from screening.models.privacy import RefusalKey

_cipher = partial(cipher_for, "refusal keys")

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
