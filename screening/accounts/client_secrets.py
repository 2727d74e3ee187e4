"""Remembering that Google or Microsoft refused this site's own secret, so that an admin can be told."""

from dataclasses import dataclass

from django.conf import settings
from django.core.cache import cache
from django.utils.crypto import salted_hmac


@dataclass(frozen=True)
class RefusedSecret:
    provider: str
    has_expired: bool


def note_refusal(provider_id: str, answer: str) -> RefusedSecret | None:
    """`answer` is the token endpoint's own. None if it is not about the secret."""
    if "invalid_client" not in answer:
        return None
    name, key = _providers()[provider_id]
    cache.set(key, has_expired := "AADSTS7000222" in answer, timeout=None)
    return RefusedSecret(name, has_expired)


def note_acceptance(provider_id: str) -> None:
    cache.delete(_providers()[provider_id][1])


def refused_secrets() -> list[RefusedSecret]:
    noted = ((name, cache.get(key)) for name, key in _providers().values())
    return [RefusedSecret(name, has_expired) for name, has_expired in noted if has_expired is not None]


def _providers() -> dict[str, tuple[str, str]]:
    """Each one's name, and a cache key that a new secret replaces."""
    return {
        app["provider_id"]: (
            app["name"],
            salted_hmac("refused secret", app["client_id"] + app["secret"], algorithm="sha256").hexdigest(),
        )
        for app in settings.SOCIALACCOUNT_PROVIDERS["openid_connect"]["APPS"]
    }
