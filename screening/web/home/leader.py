"""What is new for a leader. Like their report, it reads no table about a student."""

from collections.abc import Iterator
from datetime import datetime, time

from django.urls import reverse

from screening.audit import log
from screening.models.accounts import User
from screening.models.audit import LogEntry
from screening.models.schools import today_at
from screening.models.totals import FixedTotals
from screening.models.windows import Window
from screening.web.home.tasks import Task, Urgency
from screening.web.pages.places import Link


def latest_report(leader: User) -> FixedTotals | None:
    copies = FixedTotals.objects.filter(window__school__in=leader.led_schools.all())
    return copies.select_related("window__school").defer("counts").order_by("pk").last()


def next_to_close(leader: User) -> Window | None:
    windows = Window.objects.filter(school__in=leader.led_schools.all(), was_to_close_on=None)
    return windows.filter(closes_on__gte=today_at("school")).order_by("closes_on").first()


def leaders_tasks(leader: User, report: FixedTotals | None) -> Iterator[Task]:
    if report is None:
        return
    school = report.window.school
    since = datetime.combine(report.fixed_on, time.min, school.zone)
    if not LogEntry.objects.filter(by=leader, at__gte=since, what=log.Kind.REPORT).exists():
        detail = f"“{report.window.name}” at {school.name}: how many were screened, and what help followed."
        link = Link("Read the report", reverse("overview:report"))
        yield Task(Urgency.WAITING, "A new report is ready", detail, (link,))
