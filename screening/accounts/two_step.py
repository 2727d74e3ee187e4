"""Two-step sign-in: allauth's TOTP and recovery codes, encrypted at rest and required where asked."""

from functools import partial

from allauth.mfa.adapter import DefaultMFAAdapter
from allauth.mfa.models import Authenticator
from cryptography.fernet import InvalidToken
from django.conf import settings
from django.db import transaction
from django.utils.translation import gettext_lazy

from screening.access.ciphers import cipher_for
from screening.accounts.changes import log_change
from screening.accounts.sessions import end_sessions
from screening.models.accounts import Role, User
from screening.models.log_kinds import Kind

_cipher = partial(cipher_for, "two-step secrets")

_ENCRYPTED_FIELDS = {Authenticator.Type.TOTP: "secret", Authenticator.Type.RECOVERY_CODES: "seed"}


def is_on(person: User) -> bool:
    return Authenticator.objects.filter(user=person, type=Authenticator.Type.TOTP).exists()


def is_required(person: User) -> bool:
    return settings.REQUIRE_TWO_STEP and bool(person.roles - {Role.TEACHER})


@transaction.atomic
def reset(by: User | None, person: User) -> None:
    if Authenticator.objects.filter(user=person).delete()[0]:
        if by != person:
            # The lost phone may still be signed in.
            end_sessions(person)
        log_change(by, person, Kind.TWO_STEP_RESET)


@transaction.atomic
def re_encrypt(*old_keys: str) -> tuple[int, list[User]]:
    """Move every secret to the current key. Gives how many moved, and whose secrets no key opens."""
    cipher, moved, unreadable = _cipher(*old_keys), 0, {}
    for authenticator in Authenticator.objects.select_for_update():
        field = _ENCRYPTED_FIELDS[authenticator.type]
        try:
            authenticator.data[field] = cipher.rotate(authenticator.data[field]).decode()
        except InvalidToken:
            unreadable[authenticator.user_id] = authenticator.user
        else:
            authenticator.save(update_fields=["data"])
            moved += 1
    return moved, list(unreadable.values())


class EncryptingAdapter(DefaultMFAAdapter):
    error_messages = DefaultMFAAdapter.error_messages | {
        "incorrect_code": gettext_lazy(
            "That code is not right, or has been used. Try the next one that your app shows."
        ),
        "unreadable": gettext_lazy(
            "Your codes cannot be checked, because this site's secret key has changed. "
            "Ask your admin to reset your two-step sign-in."
        ),
    }

    def encrypt(self, text: str) -> str:
        return _cipher().encrypt(text.encode()).decode()

    def decrypt(self, encrypted_text: str) -> str:
        try:
            return _cipher().decrypt(encrypted_text).decode()
        except InvalidToken:
            raise self.validation_error("unreadable") from None
