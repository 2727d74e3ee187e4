"""The case page, and the forms that change a case."""

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render

from screening.audit import log
from screening.casework import cases
from screening.casework.case_file import CaseFile
from screening.casework.context import cautions_for
from screening.casework.progress import setbacks
from screening.casework.second_look.comparison import SecondLook
from screening.web.access.roles import Role, StaffRequest, role_required
from screening.web.casework.case_pages import (
    came_from_queue,
    case_address,
    counselled_case,
    render_case_form,
    way_back,
)
from screening.web.casework.case_summary import impact_in_words, next_step
from screening.web.casework.forms import DecisionForm, HandlingForm, NoteForm
from screening.web.pages.form_page import posted, showing_refusal

_PLAN_RUNS_ON = (
    "The support plan is still running, and teachers are still asked to rate it. The case will reopen if "
    "the plan is not helping or nobody rates it. To stop that, end the plan."
)


@role_required(Role.COUNSELLOR)
def case_page(request: StaffRequest, case_id: int) -> HttpResponse:
    case = counselled_case(request, case_id)
    log.record(request.user, log.Action.VIEWED, log.Kind.CASE, [case.student_id])
    file = CaseFile(case)
    look = SecondLook(file)
    context = {
        "case": case,
        "file": file,
        "look": look,
        "impact": impact_in_words(case),
        "next_step": next_step(look),
        "from_queue": came_from_queue(request),
        "cautions": cautions_for(file, look.replies),
        "note_form": NoteForm(),
        "decision_form": DecisionForm(None, case),
    }
    return render(request, "casework/case.html", context | way_back(request, "casework:queue"))


@role_required(Role.COUNSELLOR)
def add_note(request: StaffRequest, case_id: int) -> HttpResponse:
    case, form = counselled_case(request, case_id), NoteForm(posted(request))
    if form.is_valid():
        with showing_refusal(form):
            cases.add_note(request.user, case, **form.cleaned_data)
            messages.success(request, "Note added.")
            return redirect(case_address(request, case))
    return render_case_form(request, case, form, title="Note", submit="Add note")


@role_required(Role.COUNSELLOR)
def decide(request: StaffRequest, case_id: int) -> HttpResponse:
    case = counselled_case(request, case_id)
    form = DecisionForm(posted(request), case)
    if form.is_valid():
        with showing_refusal(form):
            cases.decide(request.user, case, **form.cleaned_data)
            messages.success(request, "Decision saved.")
            if not case.is_open and setbacks.could_reopen([case]):
                messages.warning(request, _PLAN_RUNS_ON)
            return redirect(case_address(request, case))
    return render_case_form(request, case, form, title="Decision", submit="Save decision")


@role_required(Role.COUNSELLOR)
def change_handling(request: StaffRequest, case_id: int) -> HttpResponse:
    case = counselled_case(request, case_id)
    form = HandlingForm(posted(request), case)
    if form.is_valid():
        with showing_refusal(form):
            cases.update_case(request.user, case, **form.cleaned_data)
            messages.success(request, "Case updated.")
            return redirect(case_address(request, case))
    return render_case_form(request, case, form, title="Owner, priority and due date", submit="Save")


@role_required(Role.COUNSELLOR)
def reopen(request: StaffRequest, case_id: int) -> HttpResponse:
    case, form = counselled_case(request, case_id), forms.Form(posted(request))
    if form.is_valid():
        with showing_refusal(form):
            cases.reopen(request.user, case)
            messages.success(request, "Case reopened.")
            return redirect(case_address(request, case))
    return render_case_form(request, case, form, title="Reopen this case", submit="Reopen case")


@role_required(Role.COUNSELLOR)
def carry_on(request: StaffRequest, case_id: int) -> HttpResponse:
    case, form = counselled_case(request, case_id), forms.Form(posted(request))
    if form.is_valid():
        with showing_refusal(form):
            setbacks.carry_on(request.user, case)
            messages.success(request, "Noted. The case comes back in some weeks if the plan is not helping.")
            return redirect(case_address(request, case))
    return render_case_form(request, case, form, title="Carry on with the plan", submit="Carry on")
