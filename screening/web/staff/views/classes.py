"""Giving a person classes, and taking them away."""

from collections.abc import Iterable

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect

from screening.models.accounts import User
from screening.models.schools import SchoolClass, Teaching
from screening.staff import teaching
from screening.web.access.roles import Role, StaffRequest, role_required
from screening.web.pages.form_page import posted, render_form, showing_refusal
from screening.web.pages.places import page_asked_for
from screening.web.staff import finding
from screening.web.staff.forms import AddClassesForm, KindForm, SearchFilter
from screening.web.staff.views.people import PAGE_SIZE, page_of


@role_required(Role.ADMIN)
def add_classes(request: StaffRequest, user_id: int) -> HttpResponse:
    person = get_object_or_404(User, pk=user_id)
    form, filters = AddClassesForm(posted(request)), SearchFilter(request.GET)
    offered = finding.classes_to_offer(person, **filters.chosen())
    if form.is_valid():
        with showing_refusal(form):
            return _assign(request, person, form.cleaned_data["classes"], form.cleaned_data["kind"])
    return render_form(
        request,
        form,
        "staff/add_classes.html",
        person=person,
        filters=filters,
        page=page_asked_for(request, offered, PAGE_SIZE),
    )


@role_required(Role.ADMIN)
def change_class(request: StaffRequest, user_id: int, class_id: int) -> HttpResponse:
    taught = get_object_or_404(Teaching, teacher=user_id, school_class=class_id)
    person, school_class = taught.teacher, taught.school_class
    if "remove" in request.POST:
        teaching.unassign(request.user, person, school_class)
        messages.success(request, "Removed from the class. The checklists that they filled are kept.")
        return redirect(page_of(person))
    form = KindForm(posted(request), initial={"kind": taught.kind})
    if form.is_valid():
        with showing_refusal(form):
            return _assign(request, person, [school_class], form.cleaned_data["kind"])
    return render_form(
        request,
        form,
        title=f"{school_class.name}, {school_class.school.name}",
        caption=person.name,
        submit="Save",
        back=page_of(person),
    )


def _assign(request: StaffRequest, person: User, classes: Iterable[SchoolClass], kind: str) -> HttpResponse:
    teaching.assign(request.user, person, classes, kind)
    messages.success(request, "Their classes are saved.")
    return redirect(page_of(person))
