"""The client secret: how it is kept, and where it may be sent."""

from contextlib import suppress
from urllib.parse import urlsplit

from cryptography.fernet import InvalidToken
from django.core.exceptions import ValidationError
from django.core.validators import URLValidator
from urllib3.util import parse_url

from screening.access.ciphers import cipher_for
from screening.access.loopback import is_loopback
from screening.models.sync import SyncService
from screening.refusal import Refused

_PURPOSE = "sync secrets"


def encrypt(secret: str) -> str:
    return cipher_for(_PURPOSE).encrypt(secret.encode()).decode()


def secret_of(service: SyncService) -> str:
    try:
        return cipher_for(_PURPOSE).decrypt(service.encrypted_secret).decode()
    except InvalidToken:
        raise Refused(
            "The client secret cannot be read, because this site's secret key has changed. Enter it again."
        ) from None


def re_encrypt_sync_secret(*old_keys: str) -> None:
    """Moves it to the present secret key. One that no key opens is kept, in case its key is found."""
    for service in SyncService.objects.select_for_update():
        with suppress(InvalidToken):
            service.encrypted_secret = (
                cipher_for(_PURPOSE, *old_keys).rotate(service.encrypted_secret).decode()
            )
            service.save(update_fields=["encrypted_secret"])


def check_address(address: str) -> None:
    try:
        URLValidator(["https", "http"])(address)
        parse_url(address)
    except (ValidationError, ValueError):
        raise Refused("Give the whole address, starting with https://.") from None
    if set(address) & set("@?#\\"):
        raise Refused("Give the address alone, with no user name and nothing after a ? or #.")
    parts = urlsplit(address)
    if parts.scheme != "https" and not is_loopback(parts.hostname or ""):
        raise Refused("The address must start with https://, so that what is sent is encrypted.")
