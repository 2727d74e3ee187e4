"""What a teacher has to do, and their classes and plans. All of it is translated."""

from collections.abc import Iterator
from datetime import date

from django.urls import reverse
from django.utils.formats import date_format
from django.utils.html import escape
from django.utils.safestring import mark_safe
from django.utils.translation import gettext, ngettext

from screening.models.meetings import CaseAction
from screening.models.second_look import RaterInvitation
from screening.web.casework.second_look.inbox import Inbox
from screening.web.checklists.presenters import ClassCard
from screening.web.home.tasks import Task, Urgency
from screening.web.pages.places import Link
from screening.windows.progress import Progress

_LAST_DAYS = 2


def teachers_tasks(cards: list[ClassCard], inbox: Inbox) -> Iterator[Task]:
    if inbox.ratings and inbox.ratings["owed"]:
        owed = (
            f"{period}: " + ngettext("%(count)s to rate", "%(count)s to rate", count) % {"count": count}
            for period, count in inbox.ratings["owed"]
        )
        link = Link(gettext("Rate goals"), inbox.ratings["address"])
        yield Task(Urgency.TODAY, gettext("Ratings of goals"), " · ".join(owed), (link,))
    unfinished = [each for card in cards for each in card.open if each.students and not each.finished]
    yield from map(_checklist, sorted(unfinished, key=lambda each: each.window.closes_on))
    if count := len(inbox.together):
        label = ngettext("Answer about %(count)s student", "Answer about %(count)s students", count)
        link = Link(label % {"count": count}, reverse("second_look:all_questions"))
        yield _questions(gettext("A few questions about each, all on one page"), link)
    yield from map(_request, inbox.invitations)
    yield from map(_action, inbox.actions)


def _checklist(progress: Progress) -> Task:
    window, name = progress.window, progress.school_class.name
    address = reverse("checklists:class", args=[progress.school_class.pk, window.pk])
    figures = {"answered": progress.answered, "count": progress.students}
    if progress.whole_class:
        address += "#next" if progress.answered else ""
        so_far = ngettext(
            "%(answered)s of %(count)s student answered",
            "%(answered)s of %(count)s students answered",
            progress.students,
        )
    else:
        so_far = gettext("Only students of concern: %(answered)s answered so far")
    label = (
        gettext('Continue checklist<span class="visually-hidden"> for %(name)s</span>')
        if progress.answered
        else gettext('Start checklist<span class="visually-hidden"> for %(name)s</span>')
    )
    closes = gettext("closes %(date)s") % {"date": _short(window.closes_on)}
    is_closing = (window.closes_on - window.school.today()).days < _LAST_DAYS
    return Task(
        Urgency.TODAY if is_closing else Urgency.WAITING,
        gettext("Checklist for %(name)s") % {"name": name},
        f"{so_far % figures} · {window.name}, {closes}",
        (Link(mark_safe(label % {"name": escape(name)}), address),),
    )


def _request(asked: RaterInvitation) -> Task:
    if asked.kind == RaterInvitation.Kind.IMPACT:
        length = gettext("Five questions")
    else:
        length = gettext("About five minutes") if asked.asks_full_form else gettext("One checklist")
    when = gettext("Asked on %(date)s") % {"date": _short(asked.opens_on)}
    label = gettext("Answer about %(name)s") % {"name": asked.case.student.name}
    return _questions(f"{length} · {when}", Link(label, reverse("second_look:teacher", args=[asked.pk])))


def _questions(detail: str, link: Link) -> Task:
    return Task(Urgency.WAITING, gettext("Questions from the counsellor"), detail, (link,))


def _action(action: CaseAction) -> Task:
    student = action.case.student
    if action.done_at:
        urgency = Urgency.DONE
    elif action.is_overdue:
        urgency = Urgency.OVERDUE
    else:
        urgency = Urgency.TODAY if action.due_on == student.school.today() else Urgency.WAITING
    due = gettext("Due %(date)s") % {"date": date_format(action.due_on)}
    return Task(urgency, f"{student.name}: {action.text}", due, action=action)


def _short(day: date) -> str:
    return date_format(day, "j M")
