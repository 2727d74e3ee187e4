"""Which mail server the site uses: the environment's, or else an admin's. It is looked up on each use."""

from contextlib import suppress
from dataclasses import astuple, dataclass, field
from email.utils import formataddr

from cryptography.fernet import InvalidToken
from django.conf import settings
from django.utils.crypto import salted_hmac

from screening.access.ciphers import cipher_for
from screening.models.mail import MailSettings, Security

_PURPOSE = "mail secrets"


@dataclass(frozen=True)
class Server:
    host: str
    port: int
    security: str
    sender: str
    username: str
    # None if it was stored under a secret key that is now lost.
    secret: str | None = field(repr=False)
    tenant_id: str = ""
    client_id: str = ""

    @property
    def digest(self) -> str:
        """Changes whenever a setting does."""
        return salted_hmac("mail server", repr(astuple(self)), algorithm="sha256").hexdigest()


def is_set_by_environment() -> bool:
    return settings.MAIL_CONFIGURED  # noqa: TID251


def mail_is_set_up() -> bool:
    return is_set_by_environment() or MailSettings.objects.exists()


def current_server() -> Server | None:
    if is_set_by_environment():
        return _from_environment()
    if not (stored := MailSettings.objects.first()):
        return None
    sender = formataddr((stored.sender_name, stored.sender))
    place = (stored.host, stored.port, stored.security)
    return Server(*place, sender, stored.username, secret_of(stored), stored.tenant_id, stored.client_id)


def _from_environment() -> Server:
    security = Security.STARTTLS if settings.EMAIL_USE_TLS else Security.NONE
    return Server(
        settings.EMAIL_HOST or "localhost",
        settings.EMAIL_PORT or (465 if settings.EMAIL_USE_SSL else 25),
        Security.TLS if settings.EMAIL_USE_SSL else security,
        settings.DEFAULT_FROM_EMAIL,
        settings.EMAIL_HOST_USER or "",
        settings.EMAIL_HOST_PASSWORD or "",
    )


def encrypt(secret: str) -> str:
    return cipher_for(_PURPOSE).encrypt(secret.encode()).decode()


def secret_of(stored: MailSettings) -> str | None:
    try:
        return cipher_for(_PURPOSE).decrypt(stored.encrypted_secret).decode()
    except InvalidToken:
        return None


def re_encrypt_mail_secret(*old_keys: str) -> None:
    for stored in MailSettings.objects.select_for_update():
        with suppress(InvalidToken):
            stored.encrypted_secret = cipher_for(_PURPOSE, *old_keys).rotate(stored.encrypted_secret).decode()
            stored.save(update_fields=["encrypted_secret"])
