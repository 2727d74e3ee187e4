"""How long a signed-in person has been away."""

import time
from collections.abc import Callable
from typing import TypeVar

from django.conf import settings
from django.db.models import Q
from django.http import HttpRequest
from django.utils import timezone

from screening.models.schools import School, Teaching

TIME_ZONE = "time_zone"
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
        request.session[TIME_ZONE] = _time_zone_of(request.user.pk)
        timezone.activate(request.session[TIME_ZONE])


def _time_zone_of(user_id: int | None) -> str:
    """An admin with no school of their own takes the first school's."""
    zones = {zone or settings.TIME_ZONE for zone in School.objects.values_list("time_zone", flat=True)}
    if len(zones) == 1:
        return zones.pop()
    taught = Teaching.objects.filter(teacher=user_id, school_class__is_active=True)
    own = Q(counsellors=user_id) | Q(pk__in=taught.values("school_class__school"))
    school = School.objects.filter(own).first() or School.objects.order_by("pk").first() or School()
    return school.zone.key
