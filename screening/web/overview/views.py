from collections.abc import Sequence
from typing import TypeVar

from django.http import Http404, HttpResponse
from django.shortcuts import render

from screening.access import scope
from screening.models.schools import School
from screening.models.windows import Window
from screening.web.access.roles import Role, StaffRequest, role_required
from screening.web.overview.charts import school_overview

Choice = TypeVar("Choice", School, Window)


@role_required(Role.COUNSELLOR)
def home(request: StaffRequest) -> HttpResponse:
    schools = list(scope.schools_counselled(request.user))
    school = _chosen(schools, request.GET.get("school"))
    windows = list(school.windows.filter(opens_on__lte=school.today()))
    context: dict[str, object] = {"schools": schools, "school": school, "windows": windows}
    if windows:
        context["window"] = window = _chosen(windows, request.GET.get("window"))
        context |= school_overview(request.user, school, windows[::-1], window)
    return render(request, "overview/home.html", context)


def _chosen(choices: Sequence[Choice], pk: str | None) -> Choice:
    """The first, unless the address names another."""
    for choice in choices:
        if not pk or str(choice.pk) == pk:
            return choice
    raise Http404
