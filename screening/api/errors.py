"""Every error is an object with a sentence in `error`, a `code`, and for bad input `fields`."""

from collections.abc import Iterator
from itertools import islice
from typing import Any

from django.http import Http404
from rest_framework import exceptions
from rest_framework.response import Response

from screening.checklists.saving import Conflict
from screening.refusal import Refused, Stale
from screening.training.activation import ActiveChanged
from screening.web.access.vanishing import has_vanished

MOST_FIELD_ERRORS = 50
_NOT_FOUND = "There is no such record, or it is not yours to see."
# Where the framework's own words do not say what to do.
_ADVICE = {
    "not_authenticated": "Send the header 'Authorization: Bearer TOKEN'. Make a token on your account page.",
    "unsupported_media_type": "Send the body as JSON, with the header 'Content-Type: application/json'.",
}


class TooLarge(exceptions.APIException):
    status_code = 413
    default_code = "too_large"


def error_response(error: Exception, context: Any) -> Response | None:
    """None hands a fault, or a database outage, on to the site's own 500 handler."""
    match error:
        case Http404():
            return _response(404, "not_found", _NOT_FOUND)
        case Conflict():
            return _response(409, "conflict", str(error), version=error.saved.version)
        case Stale():
            return _response(409, "conflict", str(error), version=error.version)
        case ActiveChanged():
            return _response(409, "conflict", str(error))
        case Refused():
            return _response(422, "refused", str(error))
        case exceptions.ValidationError():
            fields = dict(islice(_by_path(error.detail), MOST_FIELD_ERRORS))
            path, message = next(iter(fields.items()))
            return _response(400, "invalid", f"{path}: {message}", fields=fields)
        case exceptions.APIException():
            message = _ADVICE.get(error.default_code, str(error.detail))
            response = _response(error.status_code, error.default_code, message)
            if error.status_code == 401:
                response["WWW-Authenticate"] = "Bearer"
            if wait := getattr(error, "wait", None):
                response["Retry-After"] = str(wait)
            return response
    if has_vanished(error) and context["request"].method != "GET":
        return _response(404, "not_found", _NOT_FOUND)
    return None


def _response(status: int, code: str, message: str, **more: Any) -> Response:
    return Response({"error": message, "code": code, **more}, status)


def _by_path(detail: Any, path: str = "") -> Iterator[tuple[str, str]]:
    """Flattens nested errors to paths such as "checklists.3.listen"."""
    if isinstance(detail, dict):
        for name, inner in detail.items():
            yield from _by_path(
                inner, path if name == "non_field_errors" else f"{path}.{name!s:.100}".lstrip(".")
            )
    else:
        yield path or "body", " ".join(detail) if isinstance(detail, list) else str(detail)
