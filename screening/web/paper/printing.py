"""Forms with no answers on them. The sheet has a language of its own, whoever prints it."""

from typing import Any

from django.conf import settings
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django.template.loader import render_to_string
from django.utils.translation import get_language, gettext

from rules.items import TEENAGE_FROM
from screening.access import scope
from screening.audit import log
from screening.checklists.paper import LETTERED, NONE_OF_THESE, NOT_KNOWN
from screening.languages import is_english, language_of, written_in
from screening.models.answers import Impact
from screening.models.consent import may_screen_q
from screening.models.schools import BY_FAMILY_NAME, School, Student
from screening.schools.ages import age_on
from screening.web.access.roles import Role, StaffRequest, role_required
from screening.web.casework.case_pages import case_address, counselled_case
from screening.web.casework.second_look.full_form import FullReplyForm
from screening.web.languages.choosing import sheet_language
from screening.web.pages.places import return_address


@role_required(Role.TEACHER, Role.COUNSELLOR, Role.ADMIN)
def class_checklist(request: StaffRequest, class_id: int) -> HttpResponse:
    classes = scope.visible_classes(request.user).filter(is_active=True)
    school_class = get_object_or_404(classes.select_related("school"), pk=class_id)
    school = school_class.school
    students = list(scope.students_in(school_class).filter(may_screen_q()).order_by(*BY_FAMILY_NAME))
    log.record(request.user, log.Action.EXPORTED, log.Kind.PAPER_FORM, [each.pk for each in students])
    ages = sorted(age for each in students if (age := _age(each, school)) is not None)
    names = [each.name for each in students]
    sheet = {
        "school_class": school_class,
        "students": [(each, names.count(each.name) > 1) for each in students],
        "items": LETTERED,
        "for_teenagers": bool(ages) and ages[len(ages) // 2] >= TEENAGE_FROM,
        "impacts": list(Impact),
        "none_of_these": NONE_OF_THESE,
        "not_known": NOT_KNOWN,
    }
    language = sheet_language(request, get_language())
    with written_in(language, school):
        html = _sheet("paper/class_sheet.html", school, sheet)
    return _page(request, school, html, language, title=gettext("Class checklist to print"))


@role_required(Role.COUNSELLOR)
def blank_full_form(request: StaffRequest, school_id: int) -> HttpResponse:
    school = get_object_or_404(scope.schools_counselled(request.user), pk=school_id)
    age = TEENAGE_FROM if request.GET.get("age") == "teenager" else None
    return _full_form(request, school, school.language, age, offers_ages=True)


@role_required(Role.COUNSELLOR)
def full_form_of_case(request: StaffRequest, case_id: int) -> HttpResponse:
    case = counselled_case(request, case_id)
    student, school = case.student, case.student.school
    log.record(request.user, log.Action.EXPORTED, log.Kind.PAPER_FORM, [student.pk])
    back = case_address(request, case)
    return _full_form(request, school, language_of(student), _age(student, school), student.name, back=back)


def _full_form(
    request: StaffRequest, school: School, at_home_in: str, age: int | None, child: str = "", **page: Any
) -> HttpResponse:
    at_home = request.GET.get("for") != "school"
    language = sheet_language(request, at_home_in if at_home else school.language)
    with written_in(language, school):
        form = FullReplyForm(None, at_home, age)
        html = _sheet(
            "paper/full_sheet.html", school, {"parts": form.parts, "at_home": at_home, "child": child}
        )
    page |= {"title": gettext("Full form to print"), "is_full_form": True, "at_home": at_home, "age": age}
    return _page(request, school, html, language, **page)


def _age(student: Student, school: School) -> int | None:
    return age_on(student.birth_date, school.today()) if student.birth_date else None


def _sheet(template: str, school: School, context: dict[str, Any]) -> str:
    return render_to_string(
        template, {"school": school, "is_translated": not is_english(get_language()), **context}
    )


def _page(request: StaffRequest, school: School, sheet: str, language: str, **page: Any) -> HttpResponse:
    context = {
        "school": school,
        "sheet": sheet,
        "sheet_language": language,
        "sheet_languages": settings.LANGUAGES,
        "back": return_address(request, "/"),
    }
    return render(request, "paper/print.html", context | page)
