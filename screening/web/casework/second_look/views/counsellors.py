"""The counsellor's side of the second look."""

from django import forms
from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.formats import date_format
from django.views.decorators.http import require_POST

from screening.access import scope
from screening.access.address import site_address
from screening.access.reach import site_reach
from screening.casework.case_file import CaseFile
from screening.casework.delivery import name_with_obstacle, why_unreachable
from screening.casework.second_look import asking, set_aside
from screening.casework.second_look.comparison import SecondLook
from screening.casework.second_look.emailing import email_parent_link
from screening.casework.second_look.explanations import save_explanations
from screening.casework.second_look.parent_links import LINK_LIFE
from screening.casework.second_look.rater import Rater
from screening.models.accounts import User
from screening.models.cases import Case
from screening.models.second_look import RaterInvitation
from screening.web.access.roles import Role, StaffRequest, role_required
from screening.web.casework.case_pages import case_address, counselled_case, next_query, render_case_form
from screening.web.casework.second_look.forms import (
    AskAllTeachersForm,
    AskTeacherForm,
    ExplanationsForm,
    ParentLinkForm,
    SetAsideForm,
    WhichParentForm,
)
from screening.web.pages.form_page import announcing_refusal, posted, showing_refusal

Kind = RaterInvitation.Kind
_SEES_NOTHING = "They see the student's name and the questions: no result, reason or note."
_FULL_FORM = f"The full form: 18 items, impairment and history, in about five minutes. {_SEES_NOTHING}"
_ASKING_PAGES: dict[str, dict[str, str]] = {
    Kind.IMPACT: {
        "title": "Ask about impact and duration",
        "intro": f"Five questions on learning, friendships, the classroom and how long. {_SEES_NOTHING}",
        "submit": "Ask teacher",
    },
    Kind.SECOND_TEACHER: {
        "title": "Ask one teacher",
        "intro": _FULL_FORM,
        "submit": "Ask teacher",
    },
    Kind.RE_RATING: {
        "title": "Book a re-rating",
        "intro": "It shows whether support has helped. A teacher who has filled in only the 13 items "
        "gets those again, so that you can compare. Any other gets the full form.",
        "submit": "Book re-rating",
    },
}


@role_required(Role.COUNSELLOR)
def ask_teacher(request: StaffRequest, case_id: int, kind: str) -> HttpResponse:
    case = counselled_case(request, case_id)
    form = AskTeacherForm(posted(request), case, kind)
    if form.is_valid():
        with showing_refusal(form):
            asking.ask_teacher(request.user, case, kind, **form.cleaned_data)
            done = (
                "Re-rating booked."
                if kind == Kind.RE_RATING
                else "The questions are on the teacher's Home page."
            )
            _say_who_was_reached(request, [form.cleaned_data["teacher"]], done)
            return redirect(case_address(request, case))
    return render_case_form(request, case, form, **_ASKING_PAGES[kind])


@role_required(Role.COUNSELLOR)
def ask_all_teachers(request: StaffRequest, case_id: int) -> HttpResponse:
    case = counselled_case(request, case_id)
    form = AskAllTeachersForm(posted(request), case)
    if not form.choices:
        messages.warning(request, "No class of this student has a teacher now. Choose one from the school.")
        return redirect(reverse("second_look:second_teacher", args=[case.pk]) + next_query(request))
    if form.is_valid():
        with showing_refusal(form):
            teachers = form.cleaned_data["teachers"]
            asking.ask_for_full_forms(request.user, case, teachers)
            _say_who_was_reached(request, teachers, "The form is on each teacher's Home page.")
            return redirect(case_address(request, case))
    return render_case_form(
        request, case, form, title="Ask all teachers", intro=_FULL_FORM, submit="Ask teachers"
    )


def _say_who_was_reached(request: StaffRequest, teachers: list[User], if_all: str) -> None:
    if unreachable := [name_with_obstacle(each) for each in teachers if why_unreachable(each)]:
        messages.warning(
            request,
            f"Saved, but {', '.join(unreachable)} cannot see the questions until they sign in. "
            "Ask your admin to send them an invitation, or ask another teacher.",
        )
    else:
        messages.success(request, if_all)


@role_required(Role.COUNSELLOR)
def make_parent_link(request: StaffRequest, case_id: int) -> HttpResponse:
    case = counselled_case(request, case_id)
    form = ParentLinkForm(posted(request), case)
    if site_reach().family_obstacle:
        return render_case_form(request, case, form, "casework/second_look/no_link.html", case_id=case.pk)
    if form.is_valid():
        with showing_refusal(form):
            if address := form.cleaned_data.pop("address", ""):
                email_parent_link(request.user, case, address, **form.cleaned_data)
                messages.success(request, "The email is queued. Second look, below, says when it has gone.")
                return redirect(case_address(request, case))
            invitation, token = asking.make_parent_link(request.user, case, **form.cleaned_data)
            path = reverse("second_look:parent", args=[token])
            context = {
                "student": case.student,
                "link": invitation.link,
                "address": site_address() + path,
                "back": case_address(request, case),
            }
            # A redirect would have to store the token. With 201, a reload makes no second link.
            return render(request, "casework/second_look/link.html", context, status=201)
    intro = (
        f"The link needs no account, takes one set of answers, lasts "
        f"{LINK_LIFE.days} days, and shows only the child's first name, the school's, and "
        f"examples that suit their age. {form.why_no_email}"
    )
    return render_case_form(request, case, form, title="Ask a parent", intro=intro, submit="Make link")


@role_required(Role.COUNSELLOR)
def revoke(request: StaffRequest, invitation_id: int) -> HttpResponse:
    visible = RaterInvitation.objects.filter(case__in=scope.cases_counselled(request.user))
    invitation, form = get_object_or_404(visible, pk=invitation_id), forms.Form(posted(request))
    if form.is_valid():
        with showing_refusal(form):
            asking.revoke(request.user, invitation)
            can_finish = " If they have begun, they have a week to finish." if invitation.teacher_id else ""
            messages.success(request, f"Request revoked.{can_finish}")
            return redirect(case_address(request, invitation.case))
    return render_case_form(request, invitation.case, form, title="Revoke this request", submit="Revoke")


def _respondent(case: Case, key: str) -> Rater:
    for respondent in SecondLook(CaseFile(case)).respondents:
        if respondent.key == key:
            return respondent
    raise Http404


@role_required(Role.COUNSELLOR)
def set_answers_aside(request: StaffRequest, case_id: int, key: str) -> HttpResponse:
    case, form = counselled_case(request, case_id), SetAsideForm(posted(request))
    rater = _respondent(case, key)
    if form.is_valid():
        with showing_refusal(form):
            set_aside.set_aside(request.user, case, rater, **form.cleaned_data)
            messages.success(request, f"The answers from {rater.name} are set aside.")
            return redirect(case_address(request, case))
    intro = (
        "Do this for a mistake, such as answers about another child. They will be left out of the findings "
        "and the referral summary. They stay in the student's record, and you can put them back."
    )
    if case.disclosures.exists():
        intro += " A summary has already been given out: tell whoever has it if it holds these answers."
    title = f"Set aside the answers from {rater.name}?"
    return render_case_form(request, case, form, title=title, intro=intro, submit="Set aside")


@role_required(Role.COUNSELLOR)
@require_POST
def put_answers_back(request: StaffRequest, case_id: int, key: str) -> HttpResponse:
    case = counselled_case(request, case_id)
    rater = _respondent(case, key)
    with announcing_refusal(request):
        set_aside.put_back(request.user, case, rater)
        messages.success(request, f"The answers from {rater.name} count again.")
    return redirect(case_address(request, case))


@role_required(Role.COUNSELLOR)
def rename_parent(request: StaffRequest, case_id: int, key: str) -> HttpResponse:
    case = counselled_case(request, case_id)
    rater = _respondent(case, key)
    if rater.reply is None or rater.kind != Kind.PARENT:
        raise Http404
    form = WhichParentForm(posted(request), case)
    if form.is_valid():
        with showing_refusal(form):
            set_aside.rename_parent(request.user, case, rater.reply.invitation, **form.cleaned_data)
            messages.success(request, f"Those answers are under {rater.reply.invitation.asked_of}.")
            return redirect(case_address(request, case))
    day = date_format(rater.answered_on(case.student.school.zone))
    intro = f"The answers of {day} are under {rater.name} now."
    return render_case_form(request, case, form, title="Change who answered", intro=intro, submit="Save")


@role_required(Role.COUNSELLOR)
def other_explanations(request: StaffRequest, case_id: int) -> HttpResponse:
    case = counselled_case(request, case_id)
    form = ExplanationsForm(posted(request), case)
    if form.is_valid():
        with showing_refusal(form):
            save_explanations(request.user, case, form.verdicts, form.cleaned_data["version"])
            messages.success(request, "Other explanations saved.")
            return redirect(case_address(request, case))
    intro = "Each of these can look like inattention or restlessness, and each can also go with ADHD."
    page = {"title": "Other explanations", "intro": intro, "submit": "Save"}
    return render_case_form(request, case, form, "casework/second_look/explanations.html", **page)
