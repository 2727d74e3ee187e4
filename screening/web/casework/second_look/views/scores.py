"""A counsellor enters a score from outside, or removes a mistaken one."""

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse

from screening.access import scope
from screening.casework.second_look import outside_scores
from screening.models.full_form import OutsideScore
from screening.web.access.roles import Role, StaffRequest, role_required
from screening.web.casework.case_pages import counselled_student, render_student_form
from screening.web.casework.second_look.forms import OutsideScoreForm
from screening.web.pages.form_page import posted, showing_refusal
from screening.web.pages.places import return_address


def _back(request: StaffRequest, student_id: int) -> str:
    return return_address(request, reverse("casework:student", args=[student_id]))


@role_required(Role.COUNSELLOR)
def add_score(request: StaffRequest, student_id: int) -> HttpResponse:
    student, back = counselled_student(request, student_id), _back(request, student_id)
    form = OutsideScoreForm(posted(request))
    if form.is_valid():
        with showing_refusal(form):
            outside_scores.add_score(request.user, student, **form.cleaned_data)
            messages.success(request, "Score saved.")
            return redirect(back)
    intro = "It is shown as you type it, to counsellors and in a referral. It changes no level."
    return render_student_form(
        request, student, form, title="Add a score", intro=intro, submit="Save score", back=back
    )


@role_required(Role.COUNSELLOR)
def remove_score(request: StaffRequest, score_id: int) -> HttpResponse:
    visible = OutsideScore.objects.filter(student__in=scope.students_counselled(request.user))
    score, form = get_object_or_404(visible, pk=score_id), forms.Form(posted(request))
    back = _back(request, score.student_id)
    if form.is_valid():
        with showing_refusal(form):
            outside_scores.remove_score(request.user, score)
            messages.success(request, "Score removed.")
            return redirect(back)
    intro = f"{score.name}: {score.score}. Remove it only if it is a mistake: it is deleted for good."
    page = {"title": "Remove this score?", "intro": intro, "submit": "Remove score", "danger": True}
    return render_student_form(request, score.student, form, back=back, **page)  # type: ignore[arg-type]
