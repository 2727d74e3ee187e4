"""A counsellor's view of a class, a year group or a whole school."""

from functools import cache
from typing import Any

from django.db.models import OuterRef, QuerySet, Subquery
from django.http import Http404, HttpResponse
from django.shortcuts import render
from django.utils.html import escape, format_html
from django.utils.safestring import SafeString, mark_safe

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
_NOT_RATED = "<div>Not rated</div>"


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
    outcomes = Outcome.objects.filter(student=OuterRef("pk")).order_by("-dated", "-pk")
    students = (
        with_consent(Student.objects.all())
        .annotate(
            open_case=Subquery(Case.objects.filter(OPEN, student=OuterRef("pk")).values("pk")[:1]),
            diagnosed=Subquery(outcomes.values("confirmed")[:1]),
        )
        .in_bulk(student_ids)
    )
    windows, results = results_by_window(school, student_ids)
    classes, lines = Enrolment.objects.attended().class_names(student_ids), cache(_line)
    labels = [(window.pk, escape(window.name)) for window in windows]

    def cells(student: int) -> SafeString:
        """Made here, since a template takes several times as long over hundreds of cells."""
        said = ((label, "".join(map(lines, results.get((student, pk), ())))) for pk, label in labels)
        return mark_safe("".join(f'<td data-label="{label}">{own or _NOT_RATED}</td>' for label, own in said))

    for pk, student in students.items():
        student.class_names = classes[pk]  # type: ignore[attr-defined]
    return {"windows": windows, "rows": [(students[pk], cells(pk)) for pk in student_ids if pk in students]}


def _line(result: tuple[str, int, bool]) -> str:
    level, ticks, not_known = result
    if level:
        return format_html("<div><b>{}</b> {}</div>", ticks, level_tag(level))
    return f"<div>{'Not known well enough' if not_known else 'Unfinished'}</div>"
