"""Keeping a person's place: the page to go back to, and the search that they had made."""

import secrets
from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from typing import Any

from django.core.paginator import Page, Paginator
from django.http import HttpRequest, HttpResponseBase, QueryDict
from django.shortcuts import redirect
from django.utils.http import url_has_allowed_host_and_scheme, urlencode

View = Callable[..., HttpResponseBase]

_SEARCHES = "searches"
_MOST_SEARCHES = 20
_LONGEST_SEARCH = 300


@dataclass(frozen=True)
class Link:
    label: str
    address: str


def return_address(request: HttpRequest, default: str) -> str:
    """The page of this site that `?next=` names."""
    address = request.GET.get("next", "")
    return address if address.startswith("/") and url_has_allowed_host_and_scheme(address, None) else default


def query_of(address: str) -> QueryDict:
    return QueryDict(address.partition("?")[2], mutable=True)


def with_query(address: str, **values: str | None) -> str:
    """The address with those parameters set, or taken out where the value is None."""
    query: dict[str, Any] = {**query_of(address).dict(), **values}
    kept = {name: value for name, value in query.items() if value is not None}
    return f"{address.partition('?')[0]}?{urlencode(kept)}".removesuffix("?")


def page_asked_for(request: HttpRequest, rows: Any, size: int) -> Page:
    return Paginator(rows, size).get_page(request.GET.get("page"))


def searches_by(*private_fields: str) -> Callable[[View], View]:
    """A posted search becomes an address, so that Back, reloading and links all work.

    The private fields may hold a child's name: they stay in the session, and `?q=` says which.
    """

    def decorate(view: View) -> View:
        @wraps(view)
        def searching(request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
            if request.method != "POST":
                return view(request, *args, **kwargs)
            asked = {name: value for name, value in request.POST.dict().items() if value}
            asked.pop("csrfmiddlewaretoken", None)
            if private := {name: str(asked.pop(name)) for name in private_fields if name in asked}:
                asked["q"] = _remember(request, private)
            query = QueryDict(mutable=True)
            query.update(asked)
            return redirect(f"{request.path}?{query.urlencode()}".removesuffix("?"))

        searching.repeatable = True  # type: ignore[attr-defined]
        return searching

    return decorate


def search_terms(request: HttpRequest, address: str = "") -> dict[str, Any]:
    """The form data of a view under `searches_by`: this page's, or that of the page at `address`."""
    query = query_of(address) if address else request.GET
    return {**query.dict(), **request.session.get(_SEARCHES, {}).get(query.get("q"), {})}


def _remember(request: HttpRequest, fields: dict[str, str]) -> str:
    key = secrets.token_hex(4)
    recent = list(request.session.get(_SEARCHES, {}).items())[1 - _MOST_SEARCHES :]
    request.session[_SEARCHES] = {
        **dict(recent),
        key: {name: text[:_LONGEST_SEARCH] for name, text in fields.items()},
    }
    return key
