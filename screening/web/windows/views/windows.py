from datetime import timedelta
from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.template.defaultfilters import pluralize
from django.urls import reverse
from django.utils.formats import date_format
from django.views.decorators.http import require_POST

from screening.models.schools import School
from screening.models.windows import Window
from screening.schools.listing import teachers_by_class
from screening.web.access.roles import Role, StaffRequest, role_required
from screening.web.pages.form_page import announcing_refusal, confirm, posted, render_form, showing_refusal
from screening.web.windows.forms import ReopenForm, WindowForm
from screening.windows import reminders, scheduling
from screening.windows.progress import checklists_by_class, window_progress

_USUAL_LENGTH = timedelta(weeks=3)


def _window(window_id: int) -> Window:
    return get_object_or_404(Window, pk=window_id)


def _window_form(request: StaffRequest, window: Window, **context: str) -> HttpResponse:
    form = WindowForm(posted(request), instance=window)
    if form.is_valid():
        with showing_refusal(form):
            scheduling.save_window(request.user, window, form.cleaned_data["chosen_classes"])
            messages.success(request, "The window is saved.")
            return redirect(window)
    return render_form(request, form, "windows/form.html", caption=window.school.name, **context)


@role_required(Role.ADMIN)
def school_windows(request: StaffRequest, school_id: int) -> HttpResponse:
    school = get_object_or_404(School, pk=school_id)
    return render(request, "windows/school.html", {"school": school, "windows": school.windows.all()})


@role_required(Role.ADMIN)
def add_window(request: StaffRequest, school_id: int) -> HttpResponse:
    school = get_object_or_404(School, pk=school_id)
    today = school.today()
    window = Window(
        school=school, name=date_format(today, "F Y"), opens_on=today, closes_on=today + _USUAL_LENGTH
    )
    back = reverse("windows:school", args=[school_id])
    intro = "A window is the few weeks in which teachers fill in their checklists."
    return _window_form(
        request, window, title="Add a screening window", intro=intro, submit="Add window", back=back
    )


@role_required(Role.ADMIN)
def edit_window(request: StaffRequest, window_id: int) -> HttpResponse:
    window = _window(window_id)
    return _window_form(
        request, window, title="Change this window", submit="Save", back=window.get_absolute_url()
    )


@role_required(Role.ADMIN)
def window_page(request: StaffRequest, window_id: int) -> HttpResponse:
    window = _window(window_id)
    whole_class = window.mode == Window.Mode.WHOLE_CLASS
    context = {
        "window": window,
        "whole_class": whole_class,
        # The page of a window for concerns must not change when a student is rated.
        "may_delete": not (whole_class and scheduling.may_hold_answers(window)),
    }
    if window.has_closed and (why_over := scheduling.why_not_reopened(window)):
        done = checklists_by_class(window) if whole_class else []
        return render(request, "windows/past.html", {**context, "why_over": why_over, "done": done})
    return render(request, "windows/window.html", context | _completion(window))


def _completion(window: Window) -> dict[str, Any]:
    progress = window_progress(window)
    teachers = teachers_by_class([each.school_class for each in progress])
    unfinished, today = reminders.unfinished_teachers(window, progress), window.school.today()
    started = [each for each in progress if each.students]
    return {
        "may_reopen": window.has_closed,
        "rows": [(each, teachers[each.school_class.pk]) for each in progress],
        "classes": len(started),
        "finished": sum(each.finished for each in started),
        "students": sum(each.students for each in progress),
        "answered": sum(each.answered for each in progress),
        "unfinished": unfinished,
        "due": sum(each.is_due(today) for each in unfinished),
    }


@role_required(Role.ADMIN)
@require_POST
def remind(request: StaffRequest, window_id: int) -> HttpResponse:
    window = _window(window_id)
    with announcing_refusal(request):
        if queued := reminders.remind(request.user, window):
            told = f"{queued} reminder{pluralize(queued, ' is,s are')} queued."
            messages.success(request, f"{told} Reload this page to see which have gone.")
        else:
            messages.info(
                request, "Nobody was emailed: they have finished, were reminded today, or cannot sign in yet."
            )
    return redirect(window)


@role_required(Role.ADMIN)
def close_window(request: StaffRequest, window_id: int) -> HttpResponse:
    window = _window(window_id)
    return confirm(
        request,
        lambda: scheduling.close_now(request.user, window),
        then=window.get_absolute_url(),
        caption=window.name,
        title="Close this window now?",
        intro="Teachers can no longer add or change answers. "
        f"For {scheduling.REOPENS_WITHIN.days} days you can reopen it.",
        submit="Close window",
        back=window.get_absolute_url(),
        danger=True,
    )


@role_required(Role.ADMIN)
def reopen_window(request: StaffRequest, window_id: int) -> HttpResponse:
    window = _window(window_id)
    if not window.has_closed:
        return redirect(window)
    form = ReopenForm(posted(request), initial={"closes_on": window.reopens_until})
    if form.is_valid():
        with showing_refusal(form):
            scheduling.reopen(request.user, window, form.cleaned_data["closes_on"])
            messages.success(request, "The window is open again.")
            return redirect(window)
    return render_form(
        request,
        form,
        caption=window.name,
        title="Reopen this window",
        intro="Teachers can add and change answers again.",
        submit="Reopen window",
        back=window.get_absolute_url(),
    )


@role_required(Role.ADMIN)
def delete_window(request: StaffRequest, window_id: int) -> HttpResponse:
    window = _window(window_id)
    return confirm(
        request,
        lambda: scheduling.delete_window(request.user, window),
        done="The window is deleted.",
        then=reverse("windows:school", args=[window.school_id]),
        caption=window.name,
        title="Delete this window?",
        intro="Only a window that no teacher has used can be deleted.",
        submit="Delete window",
        back=window.get_absolute_url(),
        danger=True,
    )
