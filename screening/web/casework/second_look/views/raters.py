"""The pages where a teacher or a parent answers."""

from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext, ngettext
from django.views.decorators.csrf import csrf_exempt

from screening.audit import log
from screening.casework.second_look import answering
from screening.casework.second_look.finishing import TIME_TO_FINISH
from screening.casework.second_look.invitations import addressed_to
from screening.casework.second_look.parent_links import link_with
from screening.models.second_look import RaterInvitation
from screening.web.access.resend import from_script
from screening.web.access.roles import Role, StaffRequest, role_required
from screening.web.casework.second_look import draft_keys
from screening.web.casework.second_look.inbox import waiting_for
from screening.web.casework.second_look.sitting import Sitting
from screening.web.languages.choosing import speak_to_family


@role_required(Role.TEACHER)
def teacher_questions(request: StaffRequest, invitation_id: int) -> HttpResponse:
    asked = get_object_or_404(RaterInvitation.objects.filter(addressed_to(request.user)), pk=invitation_id)
    sitting = Sitting(request, asked)
    if impact := sitting.send():
        messages.success(request, _thanks_for(impact))
        return _on_to_the_next(request, asked)
    if not sitting.is_open():
        return render(request, "casework/second_look/not_needed.html", status=410)
    if response := sitting.keep_draft():
        return response
    log.record(request.user, log.Action.VIEWED, log.Kind.SECOND_LOOK_QUESTIONS, [asked.case.student_id])
    return render(request, "casework/second_look/teacher.html", {"asked": asked, **sitting.context()})


def _on_to_the_next(request: StaffRequest, done: RaterInvitation) -> HttpResponse:
    """Down the teacher's list from where they are, so a form that they put off comes last."""
    waiting = waiting_for(request.user)
    long = [each for each in waiting if each.kind != RaterInvitation.Kind.IMPACT]
    if not long:
        return redirect("second_look:all_questions" if waiting else "home")
    following = min(long, key=lambda each: (_place(each) < _place(done), _place(each)))
    left = ngettext(
        "This is the next student. You have %(count)s form left.",
        "This is the next student. You have %(count)s forms left.",
        len(long),
    )
    messages.info(request, left % {"count": len(long)})
    return redirect("second_look:teacher", following.pk)


def _place(asked: RaterInvitation) -> tuple[str, str, int]:
    return asked.case.student.family_name, asked.case.student.given_name, asked.pk


def _thanks_for(impact: answering.Impact) -> str:
    if not impact.not_known:
        return gettext("Thank you. Your answers have gone to the counsellor.")
    if impact.comment:
        return gettext(
            "Thank you. The counsellor can see that you don't know this student well enough, "
            "and can read your comment."
        )
    return gettext("Thank you. The counsellor can see that you don't know this student well enough.")


# The link itself is the credential, and another site's post does not carry the draft's cookie.
@csrf_exempt
@login_not_required
def parent_questions(request: HttpRequest, token: str) -> HttpResponse:
    """Only sending answers uses a link up: mail scanners open links before people do."""
    asked = RaterInvitation.objects.filter(link__in=link_with(token)).first()
    sitting = Sitting(request, asked) if asked else None
    if sitting and sitting.is_open():
        speak_to_family(request, sitting.asked.case.student.school, sitting.asked.case.student)
    if sitting and sitting.send():
        return redirect("second_look:thanks")
    if sitting is None or not sitting.is_open():
        if sitting and sitting.keep_for_next_link():
            return _used_by_someone_else(request, sitting.asked)
        # One page for every other cause, so that it tells a stranger nothing.
        return render(request, "casework/second_look/link_ended.html", status=410)
    if response := sitting.keep_draft():
        return response
    student = sitting.asked.case.student
    log.record(None, log.Action.VIEWED, log.Kind.PARENT_LINK, [student.pk])
    if sitting.asked.asks_full_form:
        sitting.take_up_draft()
    context = {"child": student.given_name, "school": student.school.name, **sitting.context()}
    response = render(request, "casework/second_look/parent.html", context)
    if sitting.holder != draft_keys.key_in(request):
        draft_keys.give_key(request, response, sitting.holder)
    return response


def _used_by_someone_else(request: HttpRequest, asked: RaterInvitation) -> HttpResponse:
    school = asked.case.student.school
    speak_to_family(request, school, asked.case.student)
    if from_script(request):
        advice = gettext(
            "Someone has used this link. Your answers are kept: ask the school for your own link."
        )
        response: HttpResponse = JsonResponse({"error": advice}, status=409)
    else:
        assert asked.link
        context = {"school": school, "kept_until": asked.link.expires_at + TIME_TO_FINISH}
        response = render(request, "casework/second_look/link_used.html", context, status=410)
    draft_keys.pass_key_to_next_link(request, response)
    return response


@login_not_required
def thanks(request: HttpRequest) -> HttpResponse:
    return render(request, "casework/second_look/thanks.html")
