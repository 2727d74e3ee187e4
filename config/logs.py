"""The log says what failed and where, and never quotes a request or an exception.

An address may hold a one-time link, and the text of an exception may hold a child's name or answers:
PostgreSQL, for one, repeats the row that it refused.
"""

import logging
import traceback
from collections.abc import Mapping
from typing import Any

from screening.health.outage import causes, is_outage

_OUR_PACKAGES = {"config", "screening", "rules"}
# These speak of the broker and of tasks, whose arguments are only ever ids.
_BROKER_PACKAGES = {"celery", "kombu"}


class PrivateFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        line = f"{self.formatTime(record)} {record.levelname} {record.name} {_message(record)}"
        error = record.exc_info[1] if record.exc_info else None
        if error is None:
            return line
        if is_outage(error) or record.name.startswith("django.security"):
            return f"{line} [{_name(error)}]"
        return "\n".join([line, *map(_traceback, causes(error))])


def _message(record: logging.LogRecord) -> str:
    package = record.name.partition(".")[0]
    if hasattr(record, "request"):
        return _request(record)
    if record.name == "celery.app.trace" and isinstance(record.args, Mapping):
        return f"Task {record.args.get('name')} {record.args.get('description', '')}"
    if package in _BROKER_PACKAGES:
        return record.getMessage()
    if package in _OUR_PACKAGES:
        return _filled(record, shown=(int, float, str))
    # Other libraries put paths into the message itself when they report an exception.
    return "Failed" if record.exc_info else _filled(record, shown=(int, float))


def _filled(record: logging.LogRecord, shown: tuple[type, ...]) -> str:
    def argument(value: Any) -> Any:
        if isinstance(value, BaseException):
            return _name(value)
        return value if isinstance(value, shown) else f"<{type(value).__name__}>"

    text = str(record.msg) if isinstance(record.msg, str) else argument(record.msg)
    return (
        text % tuple(map(argument, record.args)) if isinstance(record.args, tuple) and record.args else text
    )


def _request(record: Any) -> str:
    match = getattr(record.request, "resolver_match", None)
    place = f"/{match.route}" if match else "(before routing)"
    text = f"{getattr(record, 'status_code', '')} {getattr(record.request, 'method', '')} {place}"
    if record.name == "django.security.DisallowedHost":
        return f"{text} came to an unknown host name. Is HCAD_SITE_URL the address that staff use?"
    return text


def _traceback(error: BaseException) -> str:
    return f"{_name(error)}, raised at\n{''.join(traceback.format_tb(error.__traceback__)).rstrip()}"


def _name(error: BaseException) -> str:
    """The exception's type, with those details that come from a fixed list or from the schema."""
    source = error.__cause__ or error
    details = [
        getattr(source, "strerror", None),
        getattr(source, "sqlite_errorname", None),
        getattr(source, "sqlstate", None),
        getattr(getattr(source, "diag", None), "constraint_name", None),
    ]
    known = ", ".join(detail for detail in details if isinstance(detail, str))
    return f"{type(error).__module__}.{type(error).__qualname__}" + (f" ({known})" if known else "")
