"""A class's replies, where each returned slip takes one key, one button or one scan."""

from typing import Any

from django import forms
from django.contrib import messages
from django.db.models import OuterRef, QuerySet, Subquery
from django.http import HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.template.loader import render_to_string

from screening.access import scope
from screening.audit import log
from screening.consent import replies
from screening.models.consent import ANSWERS, ConsentRecord, with_consent
from screening.models.schools import BY_FAMILY_NAME, SchoolClass, Student
from screening.refusal import Refused
from screening.schools.listing import marking_namesakes
from screening.web.access.resend import from_script
from screening.web.access.roles import Role, StaffRequest, role_required
from screening.web.consent.views.letters import AUDIENCES
from screening.web.schools.views.classes import current_class

_SLIPS = ConsentRecord.objects.filter(source=ConsentRecord.Source.SLIP, undone_at=None)
_SAID = {"both": "yes", "screening": "screening only", "no": "no"}


@role_required(Role.ADMIN)
def class_slips(request: StaffRequest, class_id: int) -> HttpResponse:
    school_class = current_class(class_id)
    if request.method == "POST":
        return _take(request, school_class)
    students = marking_namesakes(_rows(scope.students_in(school_class)).order_by(*BY_FAMILY_NAME))
    log.record(request.user, log.Action.VIEWED, log.Kind.CONSENT, [each.pk for each in students])
    context = {
        "school_class": school_class,
        "students": students,
        "waiting": sum(each.screening_consent is None for each in students),
    }
    return render(request, "consent/class.html", context)


def _rows(students: QuerySet[Student]) -> QuerySet[Any]:
    last_slip = Subquery(_SLIPS.filter(student=OuterRef("pk")).order_by("-pk").values("pk")[:1])
    return with_consent(students).annotate(last_slip=last_slip, has_no_letter=AUDIENCES["no_letter"])


def _take(request: StaffRequest, school_class: SchoolClass) -> HttpResponse:
    try:
        student, slip, said, tone = _carry_out(request, school_class)
    except Refused as refusal:
        student, slip, said, tone = None, None, str(refusal), "error"
    if not from_script(request):
        # A message is kept in a cookie, so it names no child.
        getattr(messages, tone)(request, said)
        return redirect(request.path)
    return JsonResponse(
        {
            "message": f"{student.name}: {said}" if student else said,
            "tone": tone,
            "student": student and student.pk,
            "state": student and render_to_string("consent/slip_state.html", {"student": student}),
            "slip": slip and slip.pk,
            "waiting": scope.students_in(school_class).filter(AUDIENCES["no_reply"]).count(),
        }
    )


def _carry_out(
    request: StaffRequest, school_class: SchoolClass
) -> tuple[Any, ConsentRecord | None, str, str]:
    sent, school = request.POST, school_class.school
    if "undo" in sent:
        undone = _one_of(_SLIPS.filter(student__school=school), sent["undo"], "That slip was already undone.")
        replies.undo_slip(request.user, undone)
        return _rows(Student.objects.all()).get(pk=undone.student_id), None, "The slip is undone.", "success"
    if answer := next((each for each in ANSWERS if each in sent), None):
        gone = "That student has left this class, so nothing was recorded."
        student_id, letter = _one_of(scope.students_in(school_class), sent[answer], gone).pk, None
    else:
        letter, answer = replies.read_slip_number(school, sent.get("scanned", ""))
        student_id = letter.student_id
    slip = replies.enter_slip(request.user, student_id, answer, letter)
    student = _rows(Student.objects.all()).get(pk=student_id)
    if (student.screening_consent, student.training_consent) != ANSWERS[answer]:
        return student, slip, f"The slip says {_SAID[answer]}, but an earlier “no” stands.", "warning"
    said = f"Recorded as {_SAID[answer]}." if slip else "That slip was already recorded."
    return student, slip, said, "success"


def _one_of(rows: QuerySet[Any], pk: str, otherwise: str) -> Any:
    try:
        return forms.ModelChoiceField(rows).clean(pk)
    except forms.ValidationError:
        raise Refused(otherwise) from None
