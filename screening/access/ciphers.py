"""Encrypting the secrets that the database holds, under the site's secret key."""

import base64

from cryptography.fernet import Fernet, MultiFernet
from django.conf import settings
from django.utils.crypto import salted_hmac


def cipher_for(purpose: str, *old_keys: str) -> MultiFernet:
    """Encrypts with the present key, and decrypts with any. Stored secrets depend on `purpose` for good."""
    known = (settings.SECRET_KEY, *settings.SECRET_KEY_FALLBACKS, *old_keys)
    keys = (salted_hmac(purpose, "", each, algorithm="sha256").digest() for each in known)
    return MultiFernet([Fernet(base64.urlsafe_b64encode(key)) for key in keys])
