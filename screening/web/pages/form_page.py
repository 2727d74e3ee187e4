"""A page with one form, which calls a workflow and shows its refusal beside what was typed."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect, render

from screening.audit import log
from screening.models.schools import Student
from screening.refusal import Refused
from screening.web.access.roles import StaffRequest


def posted(request: HttpRequest) -> QueryDict | None:
    return request.POST if request.method == "POST" else None


@contextmanager
def showing_refusal(form: forms.BaseForm) -> Iterator[None]:
    """A refusal ends the block, and becomes the form's error."""
    try:
        yield
    except Refused as refusal:
        form.add_error(None, str(refusal))


@contextmanager
def announcing_refusal(request: HttpRequest) -> Iterator[None]:
    """For a button with no form of its own: a refusal ends the block, and heads the next page."""
    try:
        yield
    except Refused as refusal:
        messages.error(request, str(refusal))


def form_page(
    request: HttpRequest,
    form: forms.BaseForm,
    act: Callable[[], str],
    template: str = "pages/form.html",
    **context: Any,
) -> HttpResponse:
    """`act` runs once the form is valid, and returns the address to go on to."""
    if form.is_valid():
        with showing_refusal(form):
            return redirect(act())
    return render(request, template, {"form": form, **context})


def confirm_page(request: HttpRequest, act: Callable[[], str], **context: Any) -> HttpResponse:
    """Asks before a step that is hard to undo."""
    return form_page(request, forms.Form(posted(request)), act, danger=True, **context)


def page_about_student(
    request: StaffRequest,
    student: Student,
    form: forms.BaseForm,
    act: Callable[[], object],
    logged_as: log.Kind,
    done: str,
    back: str,
    then: str = "",
    **context: Any,
) -> HttpResponse:
    """It names the student, so opening it is logged. It goes on to `then`, or `back`, saying `done`."""

    def act_and_go_on() -> str:
        act()
        messages.success(request, done)
        return then or back

    if not form.is_bound:
        log.record(request.user, log.Action.VIEWED, logged_as, [student.pk])
    return form_page(
        request, form, act_and_go_on, student=student, caption=student.name, back=back, **context
    )
