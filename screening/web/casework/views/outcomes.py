"""Recording an outcome, on a case or without one, and removing a mistaken one."""

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.utils.formats import date_format

from screening.access import scope
from screening.audit import log
from screening.casework import outcomes
from screening.models.cases import Outcome
from screening.models.consent import may_train_q
from screening.training.tally import screening_checklists
from screening.web.access.roles import Role, StaffRequest, role_required
from screening.web.casework.case_pages import (
    case_address,
    counselled_case,
    counselled_student,
    next_query,
    render_case_form,
    render_student_form,
)
from screening.web.casework.outcome_forms import OtherFindingsForm, OutcomeForm
from screening.web.pages.form_page import posted, showing_refusal
from screening.web.pages.places import return_address

_INTRO = (
    "Record only what a clinician or a full school assessment found. The rules learn from outcomes, "
    "so a flag, a hunch or a closed case is never one."
)


@role_required(Role.COUNSELLOR)
def record_outcome(request: StaffRequest, case_id: int) -> HttpResponse:
    case = counselled_case(request, case_id)
    form = OutcomeForm(posted(request), case.student, dated=case.student.school.today())
    if form.is_valid():
        with showing_refusal(form):
            outcome = outcomes.record_outcome(request.user, case.student, case=case, **form.cleaned_data)
            messages.success(request, _what_follows(outcome))
            return redirect(case_address(request, case))
    return render_case_form(
        request, case, form, title="Record an outcome", intro=_INTRO, submit="Record outcome"
    )


@role_required(Role.COUNSELLOR)
def record_diagnosis(request: StaffRequest, student_id: int) -> HttpResponse:
    student = counselled_student(request, student_id)
    form = OutcomeForm(posted(request), student)
    back = reverse("casework:student", args=[student.pk]) + next_query(request)
    if form.is_valid():
        with showing_refusal(form):
            outcome = outcomes.record_outcome(request.user, student, **form.cleaned_data)
            messages.success(request, _what_follows(outcome))
            return redirect(back)
    title = "Record an existing diagnosis or assessment"
    return render_student_form(
        request, student, form, title=title, intro=_INTRO, submit="Record outcome", back=back
    )


def _what_follows(outcome: Outcome) -> str:
    latest = outcome.student.outcomes.latest("dated", "pk")
    if latest != outcome:
        holds = f"{latest.finding}, {date_format(latest.dated)}"
        return f"Outcome recorded as history. A later assessment still holds: {holds}."
    if screening_checklists().filter(may_train_q("student__"), student=outcome.student_id).exists():
        return "Outcome recorded. The next retraining uses it."
    return "Outcome recorded. The rules can learn from it only with consent and a finished class checklist."


def _outcome_and_way_back(request: StaffRequest, outcome_id: int) -> tuple[Outcome, str]:
    visible = Outcome.objects.filter(student__in=scope.students_counselled(request.user))
    outcome = get_object_or_404(visible, pk=outcome_id)
    return outcome, return_address(request, reverse("casework:student", args=[outcome.student_id]))


@role_required(Role.COUNSELLOR)
def change_other_findings(request: StaffRequest, outcome_id: int) -> HttpResponse:
    outcome, back = _outcome_and_way_back(request, outcome_id)
    form = OtherFindingsForm(posted(request), outcome)
    if form.is_valid():
        with showing_refusal(form):
            outcomes.change_other_findings(request.user, outcome, **form.cleaned_data)
            messages.success(request, "Other findings saved.")
            return redirect(back)
    return render_student_form(
        request,
        outcome.student,
        form,
        logged_as=log.Kind.OUTCOME,
        title="Other findings",
        intro=f"{outcome.in_words}.",
        submit="Save findings",
        back=back,
    )


@role_required(Role.COUNSELLOR)
def remove_outcome(request: StaffRequest, outcome_id: int) -> HttpResponse:
    outcome, back = _outcome_and_way_back(request, outcome_id)
    form = forms.Form(posted(request))
    if form.is_valid():
        with showing_refusal(form):
            outcomes.remove_outcome(request.user, outcome)
            messages.success(request, "Outcome removed.")
            return redirect(back)
    return render_student_form(
        request,
        outcome.student,
        form,
        logged_as=log.Kind.OUTCOME,
        title="Remove this outcome?",
        intro=f"“{outcome.finding}” will be removed, and left out of later training. Do this only for a "
        "mistake: if a later assessment found something else, record that as a new outcome.",
        submit="Remove outcome",
        danger=True,
        back=back,
    )
