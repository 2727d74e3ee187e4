"""A line of the list on Home."""

from dataclasses import dataclass
from enum import IntEnum

from django.contrib.humanize.templatetags.humanize import intcomma

from screening.models.meetings import CaseAction
from screening.web.pages.places import Link


class Urgency(IntEnum):
    """The order of the list. Within one of these, tasks keep the order in which their roles gave them."""

    FAULT = 1
    OVERDUE = 2
    TODAY = 3
    WAITING = 4
    SUGGESTED = 5
    # Kept for a few days, so that a slip can be undone.
    DONE = 6


@dataclass(frozen=True)
class Task:
    urgency: Urgency
    title: str = ""
    detail: str = ""
    # The first is the button.
    links: tuple[Link, ...] = ()
    # In place of a title: a warning that its own page shows too, already rendered.
    html: str = ""
    # In place of links: a teacher's action, which is marked as done on the spot.
    action: CaseAction | None = None


def counted(count: int, one: str, several: str) -> str:
    """ "1 case is" or "1,200 cases are", for the tasks that are always in English."""
    return f"{intcomma(count)} {one if count == 1 else several}"
