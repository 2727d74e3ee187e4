"""Django's cache and sessions in the database, made to report an outage as one.

Its cache drops a write that fails, which allauth takes for too many wrong passwords. Its sessions take one
for a sign-out in another tab, and answer "Bad request".
"""

from typing import Any

from django.contrib.sessions.backends import db as sessions
from django.contrib.sessions.backends.base import UpdateError
from django.contrib.sessions.models import Session
from django.core.cache.backends.db import DatabaseCache
from django.db import OperationalError, connection, transaction
from django.db.models import QuerySet
from django.utils import timezone

from screening.models.prepared import Prepared, Slot


class Cache(DatabaseCache):
    def _base_set(self, *arguments: Any) -> bool:
        failures = []

        def noting_failure(execute: Any, *statement: Any) -> Any:
            try:
                return execute(*statement)
            except OperationalError as error:
                failures.append(error)
                raise

        # In a transaction of ours, the wait for the lock and the commit fail where Django cannot hide it.
        with transaction.atomic(savepoint=False), connection.execute_wrapper(noting_failure):
            stored: bool = super()._base_set(*arguments)  # type: ignore[misc]
            if failures:
                raise failures[0]
        return stored


@Prepared
def _unexpired(key: Slot, now: Slot) -> QuerySet[Session]:
    return Session.objects.filter(session_key=key, expire_date__gt=now)


# The name is part of what signs a session.
class SessionStore(sessions.SessionStore):
    def load(self) -> dict[str, Any]:
        session = _unexpired.first(self.session_key or "", timezone.now())
        # Django's own way is slower, but also forgets a key that leads nowhere.
        return self.decode(session.session_data) if session else super().load()

    def save(self, must_create: bool = False) -> None:
        try:
            super().save(must_create)
        except UpdateError as error:
            if isinstance(failure := error.__context__, OperationalError):
                raise failure from failure.__cause__
            raise
