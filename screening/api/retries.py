"""Safe retries: a change that is sent again under the same Idempotency-Key is made only once."""

import hmac
import json
from collections.abc import Callable

from django.db import transaction
from rest_framework.authentication import get_authorization_header
from rest_framework.exceptions import ValidationError
from rest_framework.request import Request

from screening.models.api import Receipt
from screening.refusal import Refused

HEADER = "Idempotency-Key"
LONGEST_KEY = 255


def once(request: Request, act: Callable[[], int | None]) -> int | None:
    """The receipt and the change commit together, so a request that failed leaves its key unused."""
    key = request.headers.get(HEADER)
    if not key:
        return act()
    if len(key) > LONGEST_KEY:
        raise ValidationError({HEADER: f"A key has at most {LONGEST_KEY} characters."})
    request_hash = _keyed_hash(request, [request.method, request.path, request.data])
    with transaction.atomic():
        # A twin that is still under way holds the unique index, and this waits to see how it ends.
        receipt, is_first = Receipt.objects.get_or_create(
            token=request.auth, key_hash=_keyed_hash(request, key), defaults={"request_hash": request_hash}
        )
        if is_first:
            receipt.result = act()
            receipt.save(update_fields=["result"])
        elif receipt.request_hash != request_hash:
            raise Refused(f"This {HEADER} was used for a different request. Give each request its own.")
    return receipt.result


def _keyed_hash(request: Request, value: object) -> str:
    secret = get_authorization_header(request).split()[1]
    return hmac.digest(secret, json.dumps(value, sort_keys=True).encode(), "sha256").hex()
