from collections.abc import Sequence
from typing import TypeVar

from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from screening.access import scope
from screening.audit import log
from screening.models.schools import School
from screening.models.windows import Window
from screening.totals import fixing
from screening.web.access.roles import Role, StaffRequest, role_required
from screening.web.overview.presenters import Report, school_overview
from screening.web.pages.form_page import announcing_refusal
from screening.web.pages.places import with_query

Choice = TypeVar("Choice", School, Window)


@role_required(Role.COUNSELLOR)
def home(request: StaffRequest) -> HttpResponse:
    schools = list(scope.schools_counselled(request.user))
    school = _chosen(schools, request.GET.get("school"))
    windows = list(school.windows.filter(opens_on__lte=school.today()))
    context: dict[str, object] = {"schools": schools, "school": school, "windows": windows}
    if windows:
        context["window"] = window = _chosen(windows, request.GET.get("window"))
        context |= school_overview(request.user, windows, window)
    return render(request, "overview/home.html", context)


@role_required(Role.LEADER, Role.COUNSELLOR)
def report(request: StaffRequest) -> HttpResponse:
    shown = _report_asked_for(request)
    if shown.copies:
        log.record(request.user, log.Action.VIEWED, log.Kind.REPORT)
    return render(request, "overview/report.html", {"report": shown})


@role_required(Role.LEADER, Role.COUNSELLOR)
@require_POST
def issue(request: StaffRequest) -> HttpResponse:
    shown = _report_asked_for(request)
    with announcing_refusal(request):
        fixing.issue(request.user, shown.copies)
        messages.success(request, "The report is issued.")
    return redirect(with_query(reverse("overview:report"), **shown.query_after_issue))


def _report_asked_for(request: StaffRequest) -> Report:
    schools, asked = list(scope.schools_reported_to(request.user)), request.GET.get("school")
    school = _chosen(schools, asked) if asked or len(schools) == 1 else None
    return Report(schools, school, request.GET.get("period", ""))


def _chosen(choices: Sequence[Choice], pk: str | None) -> Choice:
    """The first, unless the address names another."""
    for choice in choices:
        if not pk or str(choice.pk) == pk:
            return choice
    raise Http404
