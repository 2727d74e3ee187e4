"""Reading whole collections from a OneRoster 1.1 or 1.2 REST service, or refusing to."""

import json
import re
from collections.abc import Iterator
from typing import Any
from urllib.parse import quote_plus

from oauthlib.oauth2 import BackendApplicationClient, InvalidScopeError, OAuth2Error
from requests import PreparedRequest

from screening.imports.sync.credentials import secret_of
from screening.imports.sync.transport import Reply, Transport
from screening.models.sync import SyncService
from screening.refusal import Refused

PAGE_SIZE = 1000
MAX_RECORDS = 1_000_000
MAX_PAGES = 20_000
DEMOGRAPHICS = "demographics"
_PATHS = {"1.1": "/ims/oneroster/v1p1", "1.2": "/ims/oneroster/rostering/v1p2"}
_WITHOUT_DEMOGRAPHICS = " If it does not share them, turn off dates of birth and sex in the settings."

Record = dict[str, Any]


class Client:
    def __init__(self, service: SyncService, transport: Transport) -> None:
        self._service, self._transport = service, transport
        root = service.address.rstrip("/")
        self._root = root if root.endswith(("/v1p1", "/v1p2")) else root + _PATHS[service.version]
        self._token = self._new_token()

    def records(self, collection: str) -> Iterator[Record]:
        """Each page starts with the last record of the one before, which shows if the list has shifted.

        Pages are asked for by offset, so no link in a reply is ever followed.
        """
        changed = Refused(
            f"The list of {collection} changed while it was read: records were repeated or went missing."
        )
        seen: set[str] = set()
        page, total = self._page(collection, 0)
        if not page:
            raise Refused(f"The service sent an empty list of {collection}.{_hint(collection)}")
        # A service that sends one record at a time would never get past an overlap.
        overlap = int(len(page) > 1)
        for _ in range(MAX_PAGES):
            if max(total or 0, len(seen) + len(page)) > MAX_RECORDS:
                raise Refused(f"The service has more than {MAX_RECORDS:,} {collection}.")
            for record in page:
                if record["sourcedId"] in seen:
                    raise changed
                seen.add(record["sourcedId"])
                yield record
            if not page or (total is not None and len(seen) >= total):
                break
            last = page[-1]["sourcedId"]
            page, total_now = self._page(collection, len(seen) - overlap)
            if total_now != total or (overlap and not (page and page.pop(0)["sourcedId"] == last)):
                raise changed
        else:
            raise Refused(f"The list of {collection} has more than {MAX_PAGES:,} pages.")
        if total not in (None, len(seen)):
            raise Refused(f"The service counted {total:,} {collection}, but sent {len(seen):,}.")

    def _page(self, collection: str, offset: int) -> tuple[list[Record], int | None]:
        query = {"limit": PAGE_SIZE, "offset": offset, "sort": "sourcedId", "orderBy": "asc"}
        request = {"address": f"{self._root}/{collection}", "params": query, "auth": self._with_token}
        reply = self._transport.exchange("GET", **request)  # type: ignore[arg-type]
        if reply.status == 401:
            self._token = self._new_token()
            reply = self._transport.exchange("GET", **request)  # type: ignore[arg-type]
        if reply.status in (401, 403):
            raise Refused(f"The service does not let this client read {collection}.{_hint(collection)}")
        if reply.status != 200:
            raise Refused(f"{_unexpected(reply, collection)} Check the service's address and version.")
        try:
            page, total = json.loads(reply.body)[collection], reply.headers.get("X-Total-Count")
            if isinstance(page, list) and all(_has_id(record) for record in page):
                return page, None if total is None else int(total)
        except (ValueError, LookupError, TypeError, RecursionError):
            pass
        raise Refused(f"A page of {collection} was cut short, or is not in OneRoster's format.")

    def _with_token(self, request: PreparedRequest) -> PreparedRequest:
        request.headers["Authorization"] = f"Bearer {self._token}"
        return request

    def _new_token(self) -> str:
        service = self._service
        oauth = BackendApplicationClient(service.client_id)
        reply = self._transport.exchange(
            "POST",
            service.token_address,
            data=oauth.prepare_request_body(scope=service.scopes.split() or _standard_scopes(service)),
            headers={"Content-Type": "application/x-www-form-urlencoded"},
            # RFC 6749, section 2.3.1.
            auth=(quote_plus(service.client_id), quote_plus(secret_of(service))),
        )
        try:
            token = oauth.parse_request_body_response(reply.body.decode())["access_token"]
            if reply.status == 200 and re.fullmatch("[!-~]+", token):
                return token
        except InvalidScopeError:
            raise Refused(
                f"The service refused the scopes that were asked for.{_WITHOUT_DEMOGRAPHICS}"
            ) from None
        except (OAuth2Error, ValueError, TypeError, AttributeError, RecursionError):
            pass
        if reply.status in (400, 401, 403):
            raise Refused("The service did not accept the client ID and secret.")
        raise Refused(f"{_unexpected(reply, 'a token')} Check the token address.")


def _standard_scopes(service: SyncService) -> list[str]:
    names = ("core", DEMOGRAPHICS) if service.with_demographics else ("core",)
    version = service.version.replace(".", "p")
    return [f"https://purl.imsglobal.org/spec/or/v{version}/scope/roster-{name}.readonly" for name in names]


def _has_id(record: object) -> bool:
    return isinstance(record, dict) and isinstance(record.get("sourcedId"), str) and bool(record["sourcedId"])


def _hint(collection: str) -> str:
    return _WITHOUT_DEMOGRAPHICS if collection == DEMOGRAPHICS else ""


def _unexpected(reply: Reply, wanted: str) -> str:
    if 300 <= reply.status < 400:
        return f"The request for {wanted} was redirected, and redirects are not followed."
    return f"The service did not send {wanted} (HTTP {reply.status})."
