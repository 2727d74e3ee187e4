"""A page with one form, which calls a workflow and shows its refusal beside what was typed."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from copy import copy
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect, render

from screening.refusal import Refused, Stale


def posted(request: HttpRequest) -> QueryDict | None:
    return request.POST if request.method == "POST" else None


@contextmanager
def showing_refusal(form: forms.BaseForm) -> Iterator[None]:
    """A refusal ends the block, and becomes the form's error."""
    try:
        yield
    except Refused as refusal:
        if isinstance(refusal, Stale):
            # Once they have been told of a colleague's change, sending again goes ahead.
            form.data = data = copy(form.data)
            data["version"] = str(refusal.version)  # type: ignore[index]
        form.add_error(None, str(refusal))


@contextmanager
def announcing_refusal(request: HttpRequest) -> Iterator[None]:
    """For a button with no form of its own: a refusal ends the block, and heads the next page."""
    try:
        yield
    except Refused as refusal:
        messages.error(request, str(refusal))


def render_form(
    request: HttpRequest, form: forms.BaseForm, template: str = "pages/form.html", **page: Any
) -> HttpResponse:
    return render(request, template, {"form": form, **page})


def confirm(
    request: HttpRequest, action: Callable[[], object], *, then: str, done: str = "", **page: Any
) -> HttpResponse:
    """A page with only a button, which takes the `action`, says `done` and leads to `then`."""
    form = forms.Form(posted(request))
    if form.is_valid():
        with showing_refusal(form):
            action()
            if done:
                messages.success(request, done)
            return redirect(then)
    return render_form(request, form, **page)
