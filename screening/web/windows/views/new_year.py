"""A new school year: choose, then check. The choices wait in the session, so Back and reload are safe."""

from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect

from screening.audit import log
from screening.models.schools import BY_FAMILY_NAME, School
from screening.models.windows import Window
from screening.refusal import Refused
from screening.schools.listing import teachers_by_class
from screening.schools.names import place_key
from screening.web.access.roles import Role, StaffRequest, role_required
from screening.web.pages.form_page import announcing_refusal, posted, render_form, showing_refusal
from screening.web.windows.forms import ConfirmYearForm, NewYearForm
from screening.windows import rollover
from screening.windows.year_plan import YearPlan


@role_required(Role.ADMIN)
def choose(request: StaffRequest, school_id: int) -> HttpResponse:
    school = get_object_or_404(School, pk=school_id)
    form = NewYearForm(
        posted(request),
        classes=list(school.classes.filter(is_active=True)),
        roster_follows="roster" in request.GET,
        initial=None if "roster" in request.GET else request.session.get(_choices_key(school)),
    )
    if form.is_valid():
        with showing_refusal(form):
            rollover.check_may_start(school)
            request.session[_choices_key(school)] = form.cleaned_data
            return redirect("windows:check_new_year", school.pk)
    return render_form(
        request,
        form,
        "windows/new_year.html",
        school=school,
        too_soon=rollover.why_too_soon(school),
        moved_up=rollover.sign_of_moving_up(school),
        still_open=Window.objects.open().filter(school=school),
    )


@role_required(Role.ADMIN)
def check(request: StaffRequest, school_id: int) -> HttpResponse:
    school = get_object_or_404(School, pk=school_id)
    choices = NewYearForm(
        request.session.get(_choices_key(school)), classes=list(school.classes.filter(is_active=True))
    )
    if not rollover.why_too_soon(school):
        with announcing_refusal(request):
            if not choices.is_valid():
                raise Refused("Nothing has been started. Choose what happens to each of the current classes.")
            return _confirm(request, school, choices)
    return redirect("windows:new_year", school.pk)


def _confirm(request: StaffRequest, school: School, choices: NewYearForm) -> HttpResponse:
    options = choices.cleaned_data["keep_classes"], choices.cleaned_data["advance_year_groups"]
    preview = _preview(request, school, YearPlan(school, choices.plan, *options))
    form = ConfirmYearForm(posted(request), may_have_moved_up=bool(preview["moved_up"]))
    if form.is_valid():
        with showing_refusal(form):
            staying, previewed = form.cleaned_data["staying"], form.cleaned_data["previewed"]
            rollover.start_new_year(request.user, school, choices.plan, *options, staying, previewed)
            del request.session[_choices_key(school)]
            then = (
                "Check each class's teachers, then add your new students."
                if preview["moving"]
                else "Now import its roster, to give each student a class."
            )
            messages.success(request, f"The new year has started. {then}")
            return redirect(school)
    return render_form(request, form, "windows/check_new_year.html", **preview)


def _preview(request: StaffRequest, school: School, year: YearPlan) -> dict[str, Any]:
    classes = [step.school_class for step in year.steps.values()]
    teachers = teachers_by_class(classes)
    teachers_of = {place_key(each.name): teachers[each.pk] for each in classes}
    next_names = {place_key(step.next_class) for step in year.steps.values()}
    if year.keep_classes:
        next_names |= teachers_of.keys()
    placed = {student for student, steps in year.steps_of.items() if any(step.next_class for step in steps)}
    torn = list(school.students.filter(pk__in=year.torn).order_by(*BY_FAMILY_NAME))
    log.record(request.user, log.Action.VIEWED, log.Kind.ROSTER_ENTRY, year.torn)
    coming = school.windows.filter(every_class=False, opens_on__gt=school.today())
    return {
        "school": school,
        "year": year,
        "moved_up": rollover.sign_of_moving_up(school),
        "rows": [
            (step, teachers_of.get(place_key(step.next_class)) if year.keep_classes else None)
            for step in year.steps.values()
        ],
        "moving": len(placed - year.in_leaving_class),
        "leaving": len(year.in_leaving_class - year.torn),
        "unplaced": school.students.filter(is_active=True).count() - len(placed | year.in_leaving_class),
        "torn": [(student, year.steps_of[student.pk]) for student in torn],
        "windows_losing_classes": [
            window
            for window in coming.prefetch_related("chosen_classes")
            if any(place_key(each.name) not in next_names for each in window.chosen_classes.all())
        ],
    }


def _choices_key(school: School) -> str:
    return f"new_year:{school.pk}"
