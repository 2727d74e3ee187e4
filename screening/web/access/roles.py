"""Guarding a view by role. Anything that a person may not reach is a 404."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.conf import settings
from django.db.models import BigIntegerField
from django.http import Http404, HttpRequest, HttpResponseBase
from django.utils import translation

from screening.models.accounts import Role, User

__all__ = ["Role", "StaffRequest", "role_required"]

View = Callable[..., HttpResponseBase]


class StaffRequest(HttpRequest):
    """The type of a request that has passed the sign-in middleware."""

    user: User


def in_english(view: View) -> View:
    """For a page that no teacher or family sees: it is wholly in English, and has no switch."""

    @wraps(view)
    def english(request: Any, *args: Any, **kwargs: Any) -> HttpResponseBase:
        offered, request.languages = getattr(request, "languages", ()), ()
        try:
            with translation.override(settings.LANGUAGE_CODE):
                return view(request, *args, **kwargs)
        finally:
            request.languages = offered

    return english


def role_required(*roles: Role) -> Callable[[View], View]:
    """Goes above any other decorator, so that an outsider learns nothing from a 405."""

    def decorate(view: View) -> View:
        english = in_english(view)

        @wraps(view)
        def guarded(request: StaffRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
            if not any(map(request.user.holds, roles)):
                raise Http404
            # SQLite raises an error when it is asked for an ID that it could not hold.
            if any(isinstance(each, int) and each > BigIntegerField.MAX_BIGINT for each in kwargs.values()):
                raise Http404
            as_teacher = Role.TEACHER in roles and request.user.holds(Role.TEACHER)
            return (view if as_teacher else english)(request, *args, **kwargs)

        return guarded

    return decorate
