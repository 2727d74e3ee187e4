"""What an admin has to do: faults first, then the set-up steps that are open, then the school's routine."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from django.http import HttpRequest
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.formats import date_format

from screening.access.reach import site_reach
from screening.accounts.client_secrets import refused_secrets
from screening.consent.replies import disagreements
from screening.models.backups import BackupPlan
from screening.models.schools import Student
from screening.models.windows import Window
from screening.training.versions import advised_action, waiting_version
from screening.web.home.tasks import Task, Urgency, counted
from screening.web.imports.sync.presenters import sync_notice
from screening.web.mail.presenters import stuck_mail
from screening.web.pages.places import Link
from screening.web.setup.steps import Step
from screening.windows.progress import window_progress

_CLOSING_DAYS = 7
# Counting how far teachers have got takes a few queries for each window.
_MOST_COUNTED = 2
_MOST_SCHOOLS = 3


def admins_tasks(request: HttpRequest, steps: list[Step], open_windows: list[Window]) -> Iterator[Task]:
    yield from _faults(request)
    for step in steps:
        if step.is_a_task:
            yield Task(Urgency.WAITING, step.title, step.detail, step.links)
    yield from _disagreements()
    yield from _closing(open_windows)
    yield from _better_rules()


def _faults(request: HttpRequest) -> Iterator[Task]:
    yield from _warning(request, "health/disk_notice.html")
    yield from _warning(request, "health/worker_notice.html")
    yield from _warning(request, "accounts/secret_notice.html", refused_secrets=refused_secrets())
    link = Link("Go to backups", reverse("backups:home"))
    yield from _warning(request, "backups/notice.html", link, backups=BackupPlan.current())
    if state := stuck_mail():
        link = Link("Go to email", reverse("mail:home"))
        yield from _warning(request, "mail/trouble.html", link, state=state, is_stuck=True)
    if sync := sync_notice():
        link = Link("Go to the nightly sync", reverse("sync:home"))
        if sync["run"]:
            yield from _warning(request, "imports/sync/trouble.html", link, run=sync["run"])
        else:
            detail = "It starts once you have checked and accepted a preview."
            yield Task(Urgency.WAITING, "The nightly sync is not on yet", detail, (link,))
    if (reach := site_reach()).proof and not reach.is_encrypted:
        detail = "Others on the network can read passwords and children's answers."
        link = Link("Move to HTTPS", reverse("setup:address"))
        # It may stand for months, and must not hide the next step of setting up.
        yield Task(Urgency.SUGGESTED, "The site uses plain HTTP", detail, (link,))


def _warning(request: HttpRequest, template: str, *links: Link, **context: Any) -> Iterator[Task]:
    """Each of these templates is blank while all is well."""
    if (html := render_to_string(template, context, request)).strip():
        yield Task(Urgency.FAULT, links=links, html=html)


def _disagreements() -> Iterator[Task]:
    at_schools = Counter(student.school for student, _ in disagreements(Student.objects.all()))
    for school, count in at_schools.most_common(_MOST_SCHOOLS):
        title = f"Parents' answers on consent disagree for {counted(count, 'student', 'students')}"
        detail = f"At {school.name}. Each “no” stands. Speak to the family, and record what they decide."
        link = Link("See the answers", reverse("consent:school", args=[school.pk], fragment="disagreements"))
        yield Task(Urgency.WAITING, title, detail, (link,))
    if others := len(at_schools) - min(len(at_schools), _MOST_SCHOOLS):
        title = f"They disagree at {counted(others, 'more school', 'more schools')} too"
        yield Task(Urgency.WAITING, title, "Each is listed here as you settle those above.")


def _closing(open_windows: list[Window]) -> Iterator[Task]:
    closing = [each for each in open_windows if (each.closes_on - each.school.today()).days <= _CLOSING_DAYS]
    if len(closing) > _MOST_COUNTED:
        title = f"{len(closing):,} windows close within a week"
        detail = f"The first is “{closing[0].name}” at {closing[0].school.name}. Remind those not finished."
        yield Task(Urgency.WAITING, title, detail, (Link("See the first", closing[0].get_absolute_url()),))
        return
    for window in closing:
        if count := sum(1 for each in window_progress(window) if each.students and not each.finished):
            is_last_day = window.closes_on == window.school.today()
            when = "today" if is_last_day else f"on {date_format(window.closes_on)}"
            yield Task(
                Urgency.TODAY if is_last_day else Urgency.WAITING,
                f"{counted(count, 'class has', 'classes have')} not finished",
                f"“{window.name}” at {window.school.name} closes {when}. Remind the teachers, or extend it.",
                (Link("See who is left", window.get_absolute_url()),),
            )


def _better_rules() -> Iterator[Task]:
    if (version := waiting_version()) and advised_action(version) == "activate":
        detail = f"Retraining advises version {version.pk}. Nothing changes until you activate it."
        link = Link("Read the advice", reverse("training:version", args=[version.pk]))
        yield Task(Urgency.SUGGESTED, "New rules are ready", detail, (link,))
