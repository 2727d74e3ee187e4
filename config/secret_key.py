"""Keeping every process on the one secret key that the database's secrets are encrypted with."""

from collections.abc import Sequence

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.db import transaction
from django.utils.crypto import salted_hmac

from screening.accounts.two_step import re_encrypt
from screening.imports.sync.credentials import re_encrypt_sync_secret
from screening.mail.outbox import re_encrypt_waiting_mail
from screening.mail.server import re_encrypt_mail_secret
from screening.models.accounts import User
from screening.models.health import Installation
from screening.schools.refusal_keys import re_encrypt_refusal_keys


def known_keys() -> list[str]:
    return [settings.SECRET_KEY, *settings.SECRET_KEY_FALLBACKS]


def check_secret_key() -> bool:
    """Whether the database is on the present key, and not still on an old one that we were also given."""
    fingerprint = Installation.objects.values_list("key_fingerprint", flat=True).first()
    if fingerprint not in (None, *map(_fingerprint, known_keys())):
        raise ImproperlyConfigured(
            "This database was set up with another secret key. Give every process that key as "
            "HCAD_SECRET_KEY (a generated one is in the file secret-key in the first data folder), or as "
            "HCAD_SECRET_KEY_FALLBACKS to change it. If it is lost, run `hcad-screen accept_secret_key`."
        )
    return fingerprint == _fingerprint(settings.SECRET_KEY)


@transaction.atomic
def adopt_secret_key(old_keys: Sequence[str] = ()) -> list[User]:
    """Move the database to the present key. Gives the people whose two-step secrets no key opens."""
    _, unreadable = re_encrypt(*old_keys)
    re_encrypt_refusal_keys(*old_keys)
    re_encrypt_sync_secret(*old_keys)
    re_encrypt_mail_secret(*old_keys)
    re_encrypt_waiting_mail(*old_keys)
    Installation.objects.update_or_create(
        pk=1, defaults={"key_fingerprint": _fingerprint(settings.SECRET_KEY)}
    )
    return unreadable


def _fingerprint(key: str) -> str:
    return salted_hmac("key fingerprint", "", key, algorithm="sha256").hexdigest()
