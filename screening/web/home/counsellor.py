"""What a counsellor has to do. These are counts: they name no child, so they need no entry in the log."""

from collections.abc import Iterator
from datetime import timedelta

from django.db.models import Exists, OuterRef
from django.urls import reverse
from django.utils import timezone
from django.utils.formats import date_format

from screening.casework import queue, sampling
from screening.casework.meetings import actions
from screening.casework.meetings.planning import meetings_of
from screening.casework.support.handover import waiting_by_school
from screening.models.accounts import User
from screening.models.cases import Case
from screening.models.schools import today_at
from screening.web.home.tasks import Task, Urgency, counted
from screening.web.pages.places import Link

_WEEK = timedelta(days=7)
_SAMPLE_WITHIN = timedelta(days=28)


def counsellors_tasks(counsellor: User) -> Iterator[Task]:
    yield from _meetings(counsellor)
    yield from _cases(counsellor)
    yield from _actions(counsellor)
    if count := sum(waiting_by_school(counsellor).values()):
        title = f"{counted(count, 'support plan', 'support plans')} to hand over"
        detail = "A student has joined a class that does not have their plan."
        yield Task(Urgency.TODAY, title, detail, (Link("Hand over plans", reverse("support:plans")),))
    yield from _sample(counsellor)


def _cases(counsellor: User) -> Iterator[Task]:
    counts = queue.queue_counts(counsellor)

    def listed(label: str, **query: str) -> tuple[Link]:
        return (Link(label, reverse("casework:queue", query=query)),)

    if count := counts["overdue"]:
        title = f"{counted(count, 'case is', 'cases are')} overdue"
        detail = "Make a decision, or set a later date."
        yield Task(Urgency.OVERDUE, title, detail, listed("See overdue cases", overdue="on"))
    if count := counts["news"]:
        title = f"{counted(count, 'case has', 'cases have')} news"
        detail = "An answer, a flag, a concern or a plan's progress has come in."
        yield Task(Urgency.WAITING, title, detail, listed("See updated cases", updated="on"))
    if count := counts["new"]:
        detail = "Those to see first are at the top."
        links = listed("See new cases", state=Case.State.NEW)
        yield Task(Urgency.WAITING, counted(count, "new case", "new cases"), detail, links)
    if count := counts["known"]:
        title = f"{counted(count, 'known student has', 'known students have')} a new case"
        detail = "There is a diagnosis or a support plan. Check that the help is enough."
        yield Task(Urgency.SUGGESTED, title, detail, listed("See known cases", state=queue.KNOWN))


def _actions(counsellor: User) -> Iterator[Task]:
    address = reverse("meetings:list")
    if count := actions.overdue_for(counsellor).count():
        title = f"{counted(count, 'action is', 'actions are')} overdue"
        detail = "Chase what was agreed, or mark it as done."
        yield Task(Urgency.OVERDUE, title, detail, (Link("See overdue actions", address),))
    own = actions.coming_for(counsellor)
    if days := [each.due_on for each in own if each.due_on - each.case.student.school.today() <= _WEEK]:
        title = f"{counted(len(days), 'action of yours is', 'actions of yours are')} due within a week"
        link = Link("See your actions", f"{address}#yours")
        yield Task(Urgency.WAITING, title, f"The next is due on {date_format(days[0])}.", (link,))


def _meetings(counsellor: User) -> Iterator[Task]:
    ahead = meetings_of(counsellor).filter(held_on__gte=today_at("school")).order_by("held_on", "pk")
    coming = [each for each in ahead if each.held_on - each.school.today() < _WEEK]
    if not coming:
        return
    first, others = coming[0], len(coming) - 1
    is_today = first.held_on == first.school.today()
    title = "Team meeting today" if is_today else f"Team meeting on {date_format(first.held_on, 'l j F')}"
    links = [Link("Open the meeting", reverse("meetings:meeting", args=[first.pk]))]
    if others:
        links.append(Link(f"{counted(others, 'other', 'others')} soon", reverse("meetings:list")))
    detail = f"At {first.school.name}. Print the agenda, and record who will do what."
    yield Task(Urgency.TODAY if is_today else Urgency.SUGGESTED, title, detail, tuple(links))


def _sample(counsellor: User) -> Iterator[Task]:
    """For the few weeks after a window closes, while its answers are fresh."""
    undrawn = sampling.windows_to_sample(counsellor).filter(
        ~Exists(Case.objects.filter(sampled_in=OuterRef("pk"))),
        closes_on__gte=timezone.now().date() - _SAMPLE_WITHIN,
        closes_on__lte=today_at("school"),
    )
    closed = [each for each in undrawn.order_by("-closes_on", "pk") if each.has_closed]
    if window := next((each for each in closed[:3] if sampling.unflagged_in(each).exists()), None):
        detail = (
            f"“{window.name}” at {window.school.name} has closed. A second look at a few students who were "
            "not flagged shows whom the rules miss."
        )
        link = Link("Draw a sample", reverse("casework:sample", args=[window.pk]))
        yield Task(Urgency.SUGGESTED, "Check a random sample", detail, (link,))
