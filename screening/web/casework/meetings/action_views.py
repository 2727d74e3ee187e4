"""Adding, changing and ticking off a case's actions."""

from typing import Any

from django.contrib import messages
from django.db.models import Q
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.utils.translation import gettext
from django.views.decorators.http import require_POST

from screening.access import scope
from screening.casework.cases import possible_owners
from screening.casework.meetings import actions
from screening.models.cases import Case
from screening.models.meetings import CaseAction
from screening.web.access.roles import Role, StaffRequest, role_required
from screening.web.casework.case_pages import counselled_case, next_query, render_case_form
from screening.web.casework.meetings.forms import ActionForm
from screening.web.casework.meetings.views import counselled_meeting
from screening.web.pages.form_page import announcing_refusal, posted, showing_refusal
from screening.web.pages.places import return_address


@role_required(Role.COUNSELLOR)
def add_action(request: StaffRequest, case_id: int, meeting_id: int | None = None) -> HttpResponse:
    case = counselled_case(request, case_id)
    meeting = None if meeting_id is None else counselled_meeting(request, meeting_id)
    back = (
        f"{reverse('meetings:meeting', args=[meeting.pk])}#case-{case.pk}"
        if meeting
        else _back(request, case)
    )
    form = _form(request, case)
    if form.is_valid():
        with showing_refusal(form):
            entered = {name: value for name, value in form.cleaned_data.items() if name != "version"}
            actions.add(request.user, case, meeting=meeting, **entered)
            messages.success(request, "Action added.")
            return redirect(back)
    return render_case_form(request, case, form, title="Add an action", submit="Add action", back=back)


@role_required(Role.COUNSELLOR)
def change_action(request: StaffRequest, action_id: int) -> HttpResponse:
    action = get_object_or_404(actions.actions_counselled(request.user), pk=action_id)
    form, back = _form(request, action.case, action), _back(request, action.case)
    if form.is_valid():
        with showing_refusal(form):
            actions.change(request.user, action, **form.cleaned_data)
            messages.success(request, "Action saved.")
            return redirect(back)
    page: dict[str, Any] = {"title": "Change an action", "submit": "Save action", "back": back}
    page |= {"action": action, "next_query": next_query(request)}
    return render_case_form(request, action.case, form, "casework/meetings/change_action.html", **page)


@role_required(Role.COUNSELLOR, Role.TEACHER)
@require_POST
def mark_action(request: StaffRequest, action_id: int) -> HttpResponse:
    reached = Q(case__in=scope.cases_counselled(request.user)) | Q(pk__in=actions.given_to(request.user))
    action, done = get_object_or_404(CaseAction, reached, pk=action_id), "done" in request.POST
    with announcing_refusal(request):
        actions.mark(request.user, action, done)
        messages.success(request, gettext("Marked as done.") if done else gettext("Marked as not done."))
    return redirect(return_address(request, reverse("home")))


@role_required(Role.COUNSELLOR)
@require_POST
def remove_action(request: StaffRequest, action_id: int) -> HttpResponse:
    action = get_object_or_404(actions.actions_counselled(request.user), pk=action_id)
    with announcing_refusal(request):
        actions.remove(request.user, action)
        messages.success(request, "Action removed. The case's history keeps its words.")
    return redirect(_back(request, action.case))


def _back(request: StaffRequest, case: Case) -> str:
    return return_address(request, reverse("casework:case", args=[case.pk]))


def _form(request: StaffRequest, case: Case, action: CaseAction | None = None) -> ActionForm:
    teachers = actions.teachers_of([case.student_id])[case.student_id]
    return ActionForm(posted(request), case, possible_owners(case.student.school_id), teachers, action)
