from collections.abc import Iterable
from typing import Any

from django.conf import settings
from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import render
from django.urls import reverse
from django.utils import translation

from screening.models.accounts import User
from screening.models.backups import BackupPlan
from screening.models.windows import Window
from screening.web.access.roles import Role, StaffRequest, in_english
from screening.web.casework.second_look.inbox import teacher_inbox
from screening.web.checklists.presenters import class_cards
from screening.web.home import leader
from screening.web.home.admin import admins_tasks
from screening.web.home.counsellor import counsellors_tasks
from screening.web.home.tasks import Task, Urgency
from screening.web.home.teacher import teachers_tasks
from screening.web.pages.places import Link
from screening.web.schools.forms import zone_question
from screening.web.setup.steps import setup_steps

_WINDOWS_SHOWN = 6
_PEOPLE_SHOWN = 3


def home(request: StaffRequest) -> HttpResponseBase:
    roles = request.user.roles
    return (_home if Role.TEACHER in roles or not roles else in_english(_home))(request)


def _home(request: StaffRequest) -> HttpResponse:
    """A teacher's part is in their own language, and the other roles' parts are in English."""
    user = request.user
    context: dict[str, Any] = {}
    listed = _in_this_language(_as_teacher(user, context)) if user.holds(Role.TEACHER) else []
    with translation.override(settings.LANGUAGE_CODE):
        listed += _in_this_language(_changes_of_access(user))
        if user.holds(Role.COUNSELLOR):
            listed += _in_this_language(counsellors_tasks(user))
        if user.holds(Role.ADMIN):
            listed += _in_this_language(_as_admin(request, context))
        if user.holds(Role.LEADER):
            context |= {"report": leader.latest_report(user), "next_to_close": leader.next_to_close(user)}
            listed += _in_this_language(leader.leaders_tasks(user, context["report"]))
    context |= {
        "tasks": sorted(listed, key=lambda each: each[0].urgency),
        "has_english_part": bool(user.roles - {Role.TEACHER}),
        "is_clear": all(task.urgency is Urgency.DONE for task, _ in listed),
        "admins": User.objects.filter(is_admin=True, is_active=True).exclude(pk=user.pk)[:_PEOPLE_SHOWN],
    }
    return render(request, "home/home.html", context)


def _in_this_language(tasks: Iterable[Task]) -> list[tuple[Task, str]]:
    return [(task, translation.get_language()) for task in tasks]


def _as_teacher(teacher: User, context: dict[str, Any]) -> Iterable[Task]:
    cards, inbox = class_cards(teacher), teacher_inbox(teacher)
    schools = {card.school_class.school for card in cards}
    counsellors = User.objects.filter(counselled_schools__in=schools, is_active=True).exclude(pk=teacher.pk)
    context |= {
        "cards": cards,
        "inbox": inbox,
        "many_schools": len(schools) > 1,
        "counsellors": counsellors.distinct()[:_PEOPLE_SHOWN],
    }
    return teachers_tasks(cards, inbox)


def _as_admin(request: StaffRequest, context: dict[str, Any]) -> Iterable[Task]:
    steps, windows = setup_steps(), list(Window.objects.open().order_by("closes_on", "school__name"))
    context |= {
        "steps": steps,
        "steps_done": sum(step.done for step in steps),
        "zone_question": zone_question(),
        "backups": BackupPlan.current(),
        "windows": windows[:_WINDOWS_SHOWN],
        "more_windows": len(windows[_WINDOWS_SHOWN:]),
    }
    return admins_tasks(request, steps, windows)


def _changes_of_access(user: User) -> Iterable[Task]:
    if unread := user.unread_notices():
        label = f"See all {len(unread)} changes of access" if len(unread) > 1 else "Review this change"
        link = Link(label, reverse("staff:notices"))
        yield Task(Urgency.TODAY, "Access to students' records has changed", unread[0].text, (link,))
