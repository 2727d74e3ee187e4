"""What someone was shown, kept for the next page under a key that fits in an address."""

import json
import re
from typing import Any

from django.conf import settings
from django.core.cache import cache
from django.http import QueryDict
from django.utils.crypto import salted_hmac

from screening.models.accounts import User


def keep(user: User, name: str, shown: Any) -> str:
    """The same thing gets the same key, so reloading a list stores nothing more."""
    key = salted_hmac("kept for the next page", json.dumps(shown), algorithm="sha256").hexdigest()[:12]
    cache.set(f"kept:{user.pk}:{name}:{key}", shown, settings.SESSION_COOKIE_AGE)
    return key


def kept(user: User, name: str, query: QueryDict) -> Any:
    """What `?name=key` stands for, or None once it has expired."""
    key = query.get(name, "")
    return cache.get(f"kept:{user.pk}:{name}:{key}") if re.fullmatch("[0-9a-f]{12}", key) else None
