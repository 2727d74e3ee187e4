"""A parent's draft opens in one browser alone, since a link can be forwarded and a counsellor has seen it."""

import posixpath
import secrets

from django.conf import settings
from django.http import HttpRequest, HttpResponse

from screening.casework.second_look.finishing import TIME_TO_FINISH
from screening.casework.second_look.parent_links import LINK_LIFE

# Each link has a key of its own, so parents who share a phone and have a link each share no answers.
_FOR_THIS_LINK = "hcad_draft"
_FOR_NEXT_LINK = "hcad_kept_draft"


def new_key() -> str:
    return secrets.token_urlsafe(24)


def key_in(request: HttpRequest) -> str:
    return request.COOKIES.get(_FOR_THIS_LINK, "")


def earlier_key_in(request: HttpRequest) -> str:
    return request.COOKIES.get(_FOR_NEXT_LINK, "")


def give_key(request: HttpRequest, response: HttpResponse, key: str) -> None:
    _set(response, _FOR_THIS_LINK, key, request.path)


def pass_key_to_next_link(request: HttpRequest, response: HttpResponse) -> None:
    every_link = posixpath.dirname(request.path.rstrip("/"))
    _set(response, _FOR_NEXT_LINK, key_in(request), every_link)


def _set(response: HttpResponse, name: str, key: str, path: str) -> None:
    response.set_cookie(
        name,
        key,
        max_age=LINK_LIFE + TIME_TO_FINISH,
        path=path,
        secure=settings.SESSION_COOKIE_SECURE,
        httponly=True,
        samesite="Lax",
    )
