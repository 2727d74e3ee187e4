"""A token's life: made, checked and counted at each use, and revoked."""

import secrets
from datetime import timedelta

from django.conf import settings
from django.db import transaction
from django.db.models import Case, F, Q, When
from django.utils import timezone

from screening.accounts import two_step
from screening.accounts.changes import log_change
from screening.accounts.links import digest_of
from screening.accounts.standing import lock_current
from screening.models.accounts import User
from screening.models.api import ApiToken
from screening.models.log_kinds import Kind
from screening.refusal import Refused

MOST_TOKENS = 10
# Lets a person, or a scanner of leaked secrets, see what the text is.
_PREFIX = "hcad_"


@transaction.atomic
def make_token(owner: User, name: str, days: int, can_change: bool) -> str:
    """Gives the secret, which cannot be had again."""
    held = lock_current(owner).api_tokens
    if held.filter(name=name).exists():
        raise Refused("You already have a token with this name. Revoke it, or choose another name.")
    if held.count() >= MOST_TOKENS:
        raise Refused(f"You can have {MOST_TOKENS} tokens. Revoke one first.")
    secret = _PREFIX + secrets.token_urlsafe(32)
    expires_at = timezone.now() + timedelta(days)
    token = held.create(name=name, digest=digest_of(secret), can_change=can_change, expires_at=expires_at)
    log_change(owner, owner, Kind.TOKEN_MADE, token=token.pk)
    return secret


@transaction.atomic
def revoke(by: User, owner: User, token_id: int) -> None:
    """Does nothing if the token has already gone."""
    if owner.api_tokens.filter(pk=token_id).delete()[0]:
        log_change(by, owner, Kind.TOKEN_REVOKED, token=token_id)


def usable_token(secret: str) -> ApiToken:
    token = ApiToken.objects.select_related("user").filter(digest=digest_of(secret)).first()
    if token is None or not token.user.is_active:
        raise Refused("This token is not known. It may have been revoked.")
    if token.has_expired:
        raise Refused("This token has expired. Make a new one on your account page.")
    if two_step.is_required(token.user) and not two_step.is_on(token.user):
        raise Refused("Set up two-step sign-in on your account page. This token will then work.")
    return token


def count_request(token: ApiToken) -> int:
    """Gives the seconds to wait, or 0 if the request is within the limit.

    One conditional UPDATE both checks and counts, so the limit holds across processes.
    """
    now = timezone.now()
    this_minute = Q(last_used_at__gte=now.replace(second=0, microsecond=0))
    within_limit = ~this_minute | Q(recent_requests__lt=settings.API_REQUESTS_A_MINUTE)
    counted = ApiToken.objects.filter(within_limit, pk=token.pk).update(
        recent_requests=Case(When(this_minute, then=F("recent_requests") + 1), default=1),
        # A request that waited for the row must not turn the clock back to an earlier minute.
        last_used_at=Case(When(last_used_at__gt=now, then=F("last_used_at")), default=now),
    )
    return 0 if counted else 60 - now.second
