"""What the pages about a case or a student share. Each passes on `?next=`, the list that led to them."""

from typing import Any
from urllib.parse import urlencode

from django import forms
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import reverse

from screening.access import scope
from screening.audit import log
from screening.casework.case_file import CaseFile
from screening.models.cases import Case
from screening.models.schools import Student
from screening.web.access.roles import StaffRequest
from screening.web.pages.places import return_address


def counselled_case(request: StaffRequest, case_id: int) -> Case:
    cases = scope.cases_counselled(request.user)
    return get_object_or_404(cases.select_related("student__school"), pk=case_id)


def counselled_student(request: StaffRequest, student_id: int) -> Student:
    return get_object_or_404(scope.students_counselled(request.user).select_related("school"), pk=student_id)


def next_query(request: StaffRequest) -> str:
    """To add to a link, so that the way back to the list is kept."""
    address = return_address(request, "")
    return f"?{urlencode({'next': address}, safe='/')}" if address else ""


def case_route(route: str, request: StaffRequest, case: Case) -> str:
    return reverse(route, args=[case.pk]) + next_query(request)


def case_address(request: StaffRequest, case: Case) -> str:
    return case_route("casework:case", request, case)


def case_context(request: StaffRequest, case: Case) -> dict[str, Any]:
    return {"case": case, "student": case.student, "file": CaseFile(case), "next_query": next_query(request)}


def way_back(request: StaffRequest, usual_route: str) -> dict[str, str]:
    back = return_address(request, reverse(usual_route))
    label = "Students" if back.startswith(reverse("casework:students")) else "Cases"
    return {"back": back, "back_label": label, "next_query": next_query(request)}


def came_from_queue(request: StaffRequest) -> bool:
    """A case that was opened from no list counts too: its way back is the queue."""
    queue = reverse("casework:queue")
    return return_address(request, queue).partition("?")[0] == queue


def render_case_form(
    request: StaffRequest, case: Case, form: forms.Form, template: str = "pages/form.html", **page: Any
) -> HttpResponse:
    log.record(request.user, log.Action.VIEWED, log.Kind.CASE, [case.student_id])
    context = {"form": form, "caption": case.student.name, "back": case_address(request, case)}
    return render(request, template, context | page)


def render_student_form(
    request: StaffRequest,
    student: Student,
    form: forms.Form,
    logged_as: log.Kind = log.Kind.STUDENT,
    **page: Any,
) -> HttpResponse:
    log.record(request.user, log.Action.VIEWED, logged_as, [student.pk])
    return render(request, "pages/form.html", {"form": form, "caption": student.name, **page})
