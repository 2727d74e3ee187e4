"""A student may be erased, or a window deleted, between two queries of somebody else's request."""

import logging

from django.core.exceptions import ObjectDoesNotExist
from django.db import IntegrityError
from django.http import Http404, HttpRequest, HttpResponseBase
from django.utils.deprecation import MiddlewareMixin

logger = logging.getLogger(__name__)

_FOREIGN_KEY_VIOLATION = "23503"


def has_vanished(error: BaseException) -> bool:
    cause = error.__cause__ if isinstance(error, IntegrityError) else None
    return (
        isinstance(error, ObjectDoesNotExist)
        or getattr(cause, "sqlstate", None) == _FOREIGN_KEY_VIOLATION
        or getattr(cause, "sqlite_errorname", None) == "SQLITE_CONSTRAINT_FOREIGNKEY"
    )


class RowsMayVanish(MiddlewareMixin):
    """A read is tried once more, and finds things as they now are. A change has nothing left to change."""

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponseBase | None:
        route = request.resolver_match
        if route is None or not has_vanished(error):
            return None
        logger.warning("A record vanished under %s (%s).", route.view_name, type(error).__qualname__)
        if request.method != "GET":
            raise Http404 from error
        return route.func(request, *route.args, **route.kwargs)
