from typing import Any

from django import forms
from django.contrib import messages
from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from screening.access.scope import known_to_admins
from screening.access.search import named_q
from screening.audit import log
from screening.consent.standing import record_that_holds
from screening.models.consent import with_consent
from screening.models.schools import BY_FAMILY_NAME, Enrolment, School, SchoolClass, Student
from screening.refusal import Refused
from screening.schools import students
from screening.schools.likeness import lookalikes
from screening.schools.listing import roster_rows
from screening.schools.locks import lock_roster
from screening.web.access.roles import Role, StaffRequest, role_required
from screening.web.families.presenters import family_details
from screening.web.pages.form_page import posted, render_form, showing_refusal
from screening.web.pages.places import page_asked_for, search_terms, searches_by
from screening.web.schools.forms import (
    MoveForm,
    NewStudentForm,
    ReturnForm,
    SchoolSearchForm,
    SearchForm,
    StudentForm,
    TransferForm,
)

PAGE_SIZE = 50
MOST_LOOKALIKES = 10


def any_student(student_id: int) -> Student:
    """Admins keep the roster of every school."""
    return get_object_or_404(with_consent(known_to_admins().select_related("school")), pk=student_id)


def render_roster_form(
    request: StaffRequest, student: Student, form: forms.BaseForm, **page: Any
) -> HttpResponse:
    log.record(request.user, log.Action.VIEWED, log.Kind.ROSTER_ENTRY, [student.pk])
    back = reverse("schools:student", args=[student.pk])
    return render_form(request, form, student=student, caption=student.name, back=back, **page)


@role_required(Role.ADMIN)
@searches_by("text")
def find_student(request: StaffRequest) -> HttpResponse:
    """Across all schools, leavers too."""
    search = SearchForm(search_terms(request))
    found = []
    searched = search.is_valid() and search.cleaned_data["text"]
    if searched:
        matches = known_to_admins().filter(named_q(searched)).order_by(*BY_FAMILY_NAME)
        found = list(with_consent(matches).select_related("school")[: PAGE_SIZE + 1])
    context = {
        "search": search,
        "searched": searched,
        "rows": roster_rows(request.user, found[:PAGE_SIZE]),
        "more": len(found) > PAGE_SIZE,
    }
    return render(request, "schools/find.html", context)


@role_required(Role.ADMIN)
@searches_by("text")
def school_students(request: StaffRequest, school_id: int) -> HttpResponse:
    school = get_object_or_404(School, pk=school_id)
    search = SchoolSearchForm(search_terms(request))
    search.is_valid()
    show = search.cleaned_data.get("show")
    found = known_to_admins().filter(
        named_q(search.cleaned_data.get("text", "")), school=school, is_active=show != "left"
    )
    if show == "unplaced":
        placed = Enrolment.objects.current().filter(school_class__school=school)
        found = found.exclude(pk__in=placed.values("student"))
    page = page_asked_for(request, with_consent(found).order_by(*BY_FAMILY_NAME), PAGE_SIZE)
    context = {"school": school, "search": search, "page": page, "rows": roster_rows(request.user, page)}
    return render(request, "schools/students.html", context)


@role_required(Role.ADMIN)
def add_student(request: StaffRequest, school_id: int) -> HttpResponse:
    school = get_object_or_404(School, pk=school_id)
    form = NewStudentForm(posted(request), school, request.GET.get("class"))
    school_list = reverse("schools:students", args=[school_id])
    alike = []
    if form.is_valid():
        with showing_refusal(form), transaction.atomic():
            lock_roster()
            alike = lookalikes(form.instance, known_to_admins().select_related("school"))
            if alike and not form.cleaned_data["different_child"]:
                raise Refused("This student may be on the roster already. Nobody has been added yet.")
            school_class = form.cleaned_data["school_class"]
            students.add_student(request.user, form.instance, school_class)
            messages.success(request, "The student is added.")
            if form.instance.training_consent is False:
                messages.warning(request, "Their parent's “no”, from an earlier record, still holds.")
            return redirect(school_class or school_list)
    context = {
        "form": form,
        "rows": roster_rows(request.user, alike[:MOST_LOOKALIKES]),
        "caption": school.name,
        "title": "Add a student",
        "submit": "Add student",
        "back": school_list,
    }
    return render(request, "schools/add_student.html", context)


@role_required(Role.ADMIN)
def student_page(request: StaffRequest, student_id: int) -> HttpResponse:
    student = any_student(student_id)
    log.record(request.user, log.Action.VIEWED, log.Kind.ROSTER_ENTRY, [student_id])
    enrolments = list(student.enrolments.select_related("school_class").order_by("-pk"))
    later = [
        *(
            (each.school_class, each.school_class.starts_on)
            for each in enrolments
            if each.school_class.starts_on and not each.ended_on
        ),
        *(
            (each.school_class, each.starts_on)
            for each in student.planned_enrolments.select_related("school_class")
        ),
    ]
    consent_records = list(
        student.consent_records.select_related("recorded_by", "wording").order_by("-dated", "-pk")
    )
    context = {
        "student": student,
        "current": [each for each in enrolments if not (each.ended_on or each.school_class.starts_on)],
        "later": later,
        "earlier": [each for each in enrolments if each.ended_on],
        "consent_records": consent_records,
        "letters": student.consent_letters.filter(school=student.school).order_by("-pk"),
        "holding": record_that_holds(consent_records, student.school),
        "other_schools": School.objects.exclude(pk=student.school_id).exists(),
    }
    return render(request, "schools/student.html", context | family_details(student))


@role_required(Role.ADMIN)
def edit_student(request: StaffRequest, student_id: int) -> HttpResponse:
    # The form has its own copy, so that the heading keeps the saved name when a new one is refused.
    student, form = any_student(student_id), StudentForm(posted(request), instance=any_student(student_id))
    if form.is_valid():
        with showing_refusal(form):
            students.save_details(request.user, form.instance)
            messages.success(request, "The details are saved.")
            return redirect("schools:student", student_id)
    return render_roster_form(request, student, form, title="Edit details", submit="Save")


@role_required(Role.ADMIN)
def move_student(request: StaffRequest, student_id: int) -> HttpResponse:
    student = any_student(student_id)
    form = MoveForm(posted(request), school=student.school)
    if form.is_valid():
        with showing_refusal(form):
            students.join_class(request.user, student, **form.cleaned_data)
            messages.success(request, "The student is in their new class.")
            return redirect("schools:student", student_id)
    intro = "Their new teachers will not see checklists from another class."
    return render_roster_form(request, student, form, title="Move to a class", intro=intro, submit="Move")


@role_required(Role.ADMIN)
@require_POST
def leave_class(request: StaffRequest, student_id: int, class_id: int) -> HttpResponse:
    students.leave_class(request.user, any_student(student_id), get_object_or_404(SchoolClass, pk=class_id))
    messages.success(request, "The student is no longer in that class.")
    return redirect("schools:student", student_id)


@role_required(Role.ADMIN)
def transfer_student(request: StaffRequest, student_id: int) -> HttpResponse:
    student = any_student(student_id)
    form = TransferForm(posted(request), schools=School.objects.exclude(pk=student.school_id))
    if form.is_valid():
        with showing_refusal(form):
            students.transfer(request.user, student, form.cleaned_data["school"])
            messages.success(request, "The student has moved school. Now put them in a class.")
            return redirect("schools:student", student_id)
    return render_roster_form(
        request,
        student,
        form,
        title="Move to another school",
        intro="Their whole record goes with them: the new school's counsellors will see it, "
        "and this school's will not. If their parent has not answered, the new school's opt-in or opt-out "
        "decides whether they can be rated.",
        submit="Move",
    )


@role_required(Role.ADMIN)
def mark_left(request: StaffRequest, student_id: int) -> HttpResponse:
    student = any_student(student_id)
    form = forms.Form(posted(request))
    if form.is_valid():
        with showing_refusal(form):
            students.leave(request.user, student)
            messages.success(request, "The student is marked as having left.")
            return redirect("schools:student", student_id)
    intro = "They come off their class lists today. Their history is kept, and you can bring them back."
    return render_roster_form(
        request, student, form, title="Has this student left?", intro=intro, submit="Mark as left"
    )


@role_required(Role.ADMIN)
def bring_back(request: StaffRequest, student_id: int) -> HttpResponse:
    student = any_student(student_id)
    form = ReturnForm(posted(request), school=student.school)
    if form.is_valid():
        with showing_refusal(form):
            students.come_back(request.user, student, form.cleaned_data["school_class"])
            messages.success(request, "The student is back on the roster.")
            return redirect("schools:student", student_id)
    return render_roster_form(request, student, form, title="Bring this student back", submit="Bring back")
