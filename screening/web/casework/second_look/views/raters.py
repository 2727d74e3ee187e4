"""The pages where a teacher or a parent answers."""

from contextlib import suppress

from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.csrf import csrf_exempt

from rules.items import YES_MEANS
from screening.audit import log
from screening.casework.second_look import answering
from screening.casework.second_look.invitations import addressed_to, answerable
from screening.casework.second_look.parent_links import link_with
from screening.models.second_look import RaterInvitation
from screening.refusal import Refused
from screening.web.access.roles import Role, StaffRequest, role_required
from screening.web.casework.second_look.forms import ReplyForm
from screening.web.pages.form_page import posted


@role_required(Role.TEACHER)
def teacher_questions(request: StaffRequest, invitation_id: int) -> HttpResponse:
    asked = get_object_or_404(RaterInvitation.objects.filter(addressed_to(request.user)), pk=invitation_id)
    form = ReplyForm(posted(request), asked.kind)
    # A refusal means that the invitation has ended, which the next page says.
    with suppress(Refused):
        if form.is_valid():
            impact, pattern = form.reply
            answering.answer(asked, impact, pattern)
            messages.success(request, f"Thank you. {_what_went(impact)}")
            return redirect("checklists:classes")
    if not answerable().filter(pk=asked.pk).exists():
        return render(request, "casework/second_look/not_needed.html", status=410)
    log.record(request.user, log.Action.VIEWED, log.Kind.SECOND_LOOK_QUESTIONS, [asked.case.student_id])
    return render(
        request, "casework/second_look/teacher.html", {"form": form, "asked": asked, "yes_means": YES_MEANS}
    )


def _what_went(impact: answering.Impact) -> str:
    if not impact.not_known:
        return "Your answers have gone to the counsellor."
    told = "The counsellor can see that you don't know this student well enough"
    return f"{told}, and can read your comment." if impact.comment else f"{told}."


# The link itself is the credential, so there is no cookie to forge with, and none is needed.
@csrf_exempt
@login_not_required
def parent_questions(request: HttpRequest, token: str) -> HttpResponse:
    """Only sending answers uses a link up: mail scanners open links before people do."""
    asked = RaterInvitation.objects.filter(link__in=link_with(token)).first()
    form = ReplyForm(posted(request), RaterInvitation.Kind.PARENT)
    with suppress(Refused):
        if asked and form.is_valid():
            answering.answer(asked, *form.reply)
            return redirect("second_look:thanks")
    if asked is None or not answerable().filter(pk=asked.pk).exists():
        # One page for every cause, so that it tells a stranger nothing.
        return render(request, "casework/second_look/link_ended.html", status=410)
    student = asked.case.student
    log.record(None, log.Action.VIEWED, log.Kind.PARENT_LINK, [student.pk])
    context = {
        "form": form,
        "child": student.given_name,
        "school": student.school.name,
        "yes_means": YES_MEANS,
    }
    return render(request, "casework/second_look/parent.html", context)


@login_not_required
def thanks(request: HttpRequest) -> HttpResponse:
    return render(request, "casework/second_look/thanks.html")
