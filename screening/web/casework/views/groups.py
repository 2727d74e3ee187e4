"""A counsellor's view of a class, a year group or a whole school."""

from functools import cache
from typing import Any

from django.db.models import OuterRef, Prefetch, QuerySet, Subquery
from django.http import Http404, HttpResponse
from django.shortcuts import render
from django.utils.html import format_html, format_html_join

from screening.access import scope
from screening.audit import log
from screening.casework.group_results import SHORTLISTS, results_by_window, shortlisted
from screening.models.cases import OPEN, Case, Outcome
from screening.models.consent import with_consent
from screening.models.schools import Enrolment, School, Student
from screening.schools.year_groups import natural_order, year_name
from screening.web.access.roles import Role, StaffRequest, role_required
from screening.web.pages.places import page_asked_for
from screening.web.pages.tags import level_tag

# A large class fits on one page.
PAGE_SIZE = 40


@role_required(Role.COUNSELLOR)
def group_results(request: StaffRequest) -> HttpResponse:
    schools = {str(pk): name for pk, name in scope.schools_counselled(request.user).values_list("pk", "name")}
    chosen = request.GET.get("school") or next(iter(schools))
    if chosen not in schools:
        raise Http404
    school = School.objects.get(pk=chosen)
    at_school = scope.students_counselled(request.user).filter(school=school, is_active=True)
    group = request.GET.get("group", "")
    choices, students = _groups(school, at_school, group)
    lists = shortlisted(school, at_school if students is None else students)
    shown = request.GET.get("list", "") if request.GET.get("list") in SHORTLISTS else ""
    page = page_asked_for(request, lists[shown], PAGE_SIZE)
    log.record(request.user, log.Action.VIEWED, log.Kind.GROUP_RESULTS, list(page))
    context = {
        "schools": schools,
        "school": school,
        "school_key": chosen,
        "choices": choices,
        "group": group,
        "group_name": next((each[group] for each in choices.values() if group in each), "Whole school"),
        "group_is_gone": bool(group) and students is None,
        "counts": [
            (key, SHORTLISTS[key].label if key else "Everyone", len(ids)) for key, ids in lists.items()
        ],
        "shown": shown,
        "shortlist": SHORTLISTS.get(shown),
        "page": page,
    }
    return render(request, "casework/group_results.html", context | _table(school, list(page)))


def _groups(
    school: School, students: QuerySet[Student], chosen: str
) -> tuple[dict[str, dict[str, str]], QuerySet[Student] | None]:
    """The groups to choose from, and the students of the chosen one if it is among them."""
    spelt = set(students.exclude(year_group="").values_list("year_group", flat=True).distinct())
    years = {f"year-{name}": name for name in sorted(set(map(year_name, spelt)), key=natural_order)}
    running = sorted(
        school.classes.filter(is_active=True).values_list("pk", "name"),
        key=lambda each: natural_order(each[1]),
    )
    classes = {f"class-{pk}": name for pk, name in running}
    members = None
    if chosen in years:
        members = students.filter(year_group__in=[each for each in spelt if year_name(each) == years[chosen]])
    elif chosen in classes:
        enrolled = Enrolment.objects.current().filter(school_class=int(chosen.removeprefix("class-")))
        members = students.filter(pk__in=enrolled.values("student"))
    return {"Year groups": years, "Classes": classes}, members


def _table(school: School, student_ids: list[int]) -> dict[str, Any]:
    classes = Enrolment.objects.attended().select_related("school_class").order_by("school_class__name")
    outcomes = Outcome.objects.filter(student=OuterRef("pk")).order_by("-dated", "-pk")
    students = (
        with_consent(Student.objects.all())
        .annotate(
            open_case=Subquery(Case.objects.filter(OPEN, student=OuterRef("pk")).values("pk")[:1]),
            diagnosed=Subquery(outcomes.values("confirmed")[:1]),
        )
        .prefetch_related(Prefetch("enrolments", classes, to_attr="attended"))
        .in_bulk(student_ids)
    )
    windows, results = results_by_window(school, student_ids)
    cell = cache(_cell)
    rows = [
        (students[pk], [(window.name, cell(*results.get((pk, window.pk), []))) for window in windows])
        for pk in student_ids
        if pk in students
    ]
    return {"windows": windows, "rows": rows}


def _cell(*results: tuple[str, int, bool]) -> str:
    """Made here, since a template takes several times as long over hundreds of cells."""
    lines = [
        format_html("<b>{}</b> {}", ticks, level_tag(level))
        if level
        else "Not known well enough"
        if not_known
        else "Unfinished"
        for level, ticks, not_known in results
    ]
    return format_html_join("", "<div>{}</div>", zip(lines or ["Not rated"]))
