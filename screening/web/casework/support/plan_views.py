"""Writing, reading, ending and printing a support plan, its versions and its report card."""

from collections.abc import Callable
from functools import partial
from typing import Any

from django.contrib import messages
from django.forms import model_to_dict
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext, gettext_noop

from screening.access import scope
from screening.audit import log
from screening.casework.case_file import CaseFile, StudentFile
from screening.casework.cases import recent_checklist
from screening.casework.progress.chart import charts_of
from screening.casework.support import drafts, plans, sharing
from screening.languages import Customs, customs, language_of
from screening.models.cases import Case
from screening.models.goals import PlanVersion
from screening.models.schools import Student
from screening.models.support import Rhythm, SupportPlan
from screening.web.access.roles import Role, StaffRequest, role_required
from screening.web.casework.case_pages import (
    case_address,
    case_context,
    case_route,
    counselled_case,
    counselled_student,
    next_query,
    render_case_form,
)
from screening.web.casework.support.plan_forms import EndPlanForm, PlanForm
from screening.web.languages.choosing import sheet_language_context
from screening.web.pages.form_page import posted, render_form, showing_refusal

_CARD_ROWS: dict[str, list[str]] = {
    Rhythm.DAILY: [
        gettext_noop("Start of the day"),
        gettext_noop("Before break"),
        gettext_noop("After break"),
        gettext_noop("After lunch"),
        gettext_noop("End of the day"),
    ],
    Rhythm.WEEKLY: [
        gettext_noop("Monday"),
        gettext_noop("Tuesday"),
        gettext_noop("Wednesday"),
        gettext_noop("Thursday"),
        gettext_noop("Friday"),
    ],
}


def _counselled_plan(request: StaffRequest, case_id: int) -> SupportPlan:
    plans = SupportPlan.objects.filter(case__in=scope.cases_counselled(request.user))
    return get_object_or_404(plans.select_related("case__student__school"), case=case_id)


def _taught_plan(request: StaffRequest, plan_id: int) -> SupportPlan:
    plans = sharing.plans_shared_with(request.user)
    return get_object_or_404(plans.select_related("case__student__school"), pk=plan_id)


def _render_plan(request: StaffRequest, plan: SupportPlan, template: str, **context: Any) -> HttpResponse:
    log.record(request.user, log.Action.VIEWED, log.Kind.SUPPORT_PLAN, [plan.case.student_id])
    usual = {"plan": plan, "student": plan.case.student, "goals": plan.goals.filter(ended_on=None)}
    customs.set(Customs.of(plan.case.student.school))
    return render(request, f"casework/support/{template}.html", usual | context)


def _plan_form_page(
    request: StaffRequest,
    student: Student,
    save: Callable[..., SupportPlan],
    plan: SupportPlan,
    earlier: PlanVersion | None = None,
    **page: Any,
) -> HttpResponse:
    """Starts from the `earlier` version, if one is given."""
    initial = model_to_dict(plan, PlanForm.base_fields)
    if plan.ended_on:
        earlier, initial["shared"] = earlier or plan.versions.last(), True
    if earlier:
        initial |= {"text": earlier.text, "rhythm": earlier.rhythm}
    goals = plans.drafts_of(plan, earlier)
    form = PlanForm(posted(request), goals, drafts.suggested_goals(student), initial=initial)
    if form.is_valid():
        with showing_refusal(form):
            saved = save(**form.cleaned_data)
            messages.success(request, "Support plan saved.")
            return redirect(case_route("support:plan", request, saved.case))
    log.record(request.user, log.Action.VIEWED, log.Kind.SUPPORT_PLAN, [student.pk])
    page = {
        "title": "Support plan",
        "caption": student.name,
        "submit": "Start the plan again" if plan.ended_on else "Save plan",
        "plan": plan,
        "aims": (earlier or plan).aims,
        "hides_results": scope.hides_results_from_teachers(student.school),
    } | page
    return render_form(request, form, "casework/support/edit_plan.html", **page)


@role_required(Role.COUNSELLOR)
def start_plan(request: StaffRequest, student_id: int) -> HttpResponse:
    student = counselled_student(request, student_id)
    # A form that was sent goes on, so that what was typed outlives a colleague's earlier save.
    if request.method != "POST" and (present := StudentFile(student).present_plan):
        return redirect(case_route("support:plan", request, present.case))
    save = partial(plans.start_plan, request.user, student)
    back = reverse("casework:student", args=[student.pk]) + next_query(request)
    return _plan_form_page(
        request, student, save, SupportPlan(text=drafts.plan(recent_checklist(student))), back=back
    )


@role_required(Role.COUNSELLOR)
def edit_plan(request: StaffRequest, case_id: int) -> HttpResponse:
    case = counselled_case(request, case_id)
    save = partial(plans.save_plan, request.user, case)
    if hasattr(case, "plan"):
        plan, back = case.plan, case_route("support:plan", request, case)
    else:
        plan, back = SupportPlan(text=drafts.plan(case.checklist)), case_address(request, case)
    return _plan_form_page(request, case.student, save, plan, back=back, replaces=_other_shared_plan(case))


@role_required(Role.COUNSELLOR)
def bring_back(request: StaffRequest, case_id: int, number: int) -> HttpResponse:
    plan = _counselled_plan(request, case_id)
    return _plan_form_page(
        request,
        plan.case.student,
        partial(plans.save_plan, request.user, plan.case),
        plan,
        get_object_or_404(plan.versions, number=number),
        title=f"Bring back version {number}",
        back=case_route("support:plan", request, plan.case),
        replaces=_other_shared_plan(plan.case),
    )


def _other_shared_plan(case: Case) -> SupportPlan | None:
    return SupportPlan.objects.filter(case__student=case.student_id, shared=True).exclude(case=case).first()


@role_required(Role.COUNSELLOR)
def plan(request: StaffRequest, case_id: int) -> HttpResponse:
    case = counselled_case(request, case_id)
    if not hasattr(case, "plan"):
        # A plan that is still running from an earlier case carries on, with its goals and ratings.
        if running := CaseFile(case).charted_plan:
            return redirect(case_route("support:plan", request, running.case))
        return redirect(case_route("support:edit_plan", request, case))
    history = {
        "versions": list(case.plan.versions.select_related("saved_by").reverse()),
        "progress": charts_of(case.plan, earlier_goals=True),
    }
    return _render_plan(request, case.plan, "plan", **case_context(request, case), **history)


@role_required(Role.COUNSELLOR)
def plan_version(request: StaffRequest, case_id: int, number: int) -> HttpResponse:
    plan = _counselled_plan(request, case_id)
    version = get_object_or_404(plan.versions, number=number)
    following = plan.versions.filter(number=number + 1).first()
    context = case_context(request, plan.case) | {"version": version, "following": following}
    return _render_plan(request, plan, "plan_version", **context)


@role_required(Role.COUNSELLOR)
def end_plan(request: StaffRequest, case_id: int) -> HttpResponse:
    plan = _counselled_plan(request, case_id)
    back = case_route("support:plan", request, plan.case)
    if plan.ended_on:
        return redirect(back)
    form = EndPlanForm(posted(request), initial={"version": plan.version})
    if form.is_valid():
        with showing_refusal(form):
            plans.end_plan(request.user, plan.case, **form.cleaned_data)
            messages.success(request, "Support plan ended.")
            return redirect(back)
    intro = (
        "Teachers will no longer see it or rate its goals. "
        "Its versions and ratings are kept, and you can start it again."
    )
    return render_case_form(
        request, plan.case, form, title="End the support plan", intro=intro, submit="End plan", back=back
    )


@role_required(Role.TEACHER)
def shared_plan(request: StaffRequest, plan_id: int) -> HttpResponse:
    plan = _taught_plan(request, plan_id)
    return _render_plan(request, plan, "plan", progress=charts_of(plan, request.user))


@role_required(Role.COUNSELLOR)
def card(request: StaffRequest, case_id: int) -> HttpResponse:
    plan = _counselled_plan(request, case_id)
    return _render_card(request, plan, case_route("support:plan", request, plan.case))


@role_required(Role.TEACHER)
def shared_card(request: StaffRequest, plan_id: int) -> HttpResponse:
    return _render_card(
        request, _taught_plan(request, plan_id), reverse("support:shared_plan", args=[plan_id])
    )


def _render_card(request: StaffRequest, plan: SupportPlan, back: str) -> HttpResponse:
    if not plan.goals.filter(ended_on=None).exists():
        messages.info(request, gettext("This plan has no goals now, so it has no report card."))
        return redirect(back)
    rhythm = request.GET["rows"] if request.GET.get("rows") in _CARD_ROWS else plan.rhythm
    sheet = sheet_language_context(request, language_of(plan.case.student))
    return _render_plan(request, plan, "card", back=back, rhythm=rhythm, rows=_CARD_ROWS[rhythm], **sheet)
