"""How long a signed-in person has been away."""

import time
from collections.abc import Callable
from typing import Any, TypeVar

from django.conf import settings
from django.http import HttpRequest
from django.utils import timezone

from screening.languages import Customs, customs, school_of
from screening.models.schools import School
from screening.web.access.visits import note_if_at_address

TIME_ZONE = "time_zone"
_CUSTOMS = "customs"
_LAST_SEEN = "last_seen"
# Writing the session on every request would double the cost of saving a row.
_NOTE_EVERY_SECONDS = 30

ViewT = TypeVar("ViewT", bound=Callable[..., object])


def polled(view: ViewT) -> ViewT:
    """Marks a view that pages fetch by themselves: a GET of it is no sign of a person."""
    view.polled = True  # type: ignore[attr-defined]
    return view


def seconds_left(request: HttpRequest) -> float:
    now = time.time()
    return float(request.session.get(_LAST_SEEN, now) + settings.IDLE_MINUTES * 60 - now)


def note_activity(request: HttpRequest) -> None:
    if time.time() - request.session.get(_LAST_SEEN, 0) > _NOTE_EVERY_SECONDS:
        request.session[_LAST_SEEN] = time.time()
        # Kept beside it, since finding it for every request would slow a save too.
        school = _school_to_follow(request.user.pk)
        request.session[TIME_ZONE], request.session[_CUSTOMS] = school.zone.key, Customs.of(school)
        timezone.activate(school.zone)
        customs.set(Customs.of(school))
        note_if_at_address(request)


def customs_of(request: HttpRequest) -> Customs:
    return Customs(*request.session.get(_CUSTOMS, ()))


def _school_to_follow(user_id: Any) -> School:
    kinds = School.objects.order_by().values("time_zone", *Customs._fields).distinct()[:2]
    return School(**kinds[0]) if len(kinds) == 1 else school_of(user_id)
