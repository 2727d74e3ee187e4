"""Unsent answers to the full form. They open only on an invitation that can be finished."""

from collections.abc import Mapping

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext

from screening.accounts.links import digest_of
from screening.casework.second_look.finishing import (
    finishable,
    finishable_given_consent,
    lately_used_links,
    lately_used_links_given_consent,
)
from screening.checklists.rateable import lock_student
from screening.models.cases import LONGEST_TEXT
from screening.models.full_form import FormDraft
from screening.models.schools import Student
from screening.models.second_look import RaterInvitation
from screening.refusal import Refused

MOST_BROWSERS = 10
# More than can be sent, so that a text which is too long is still there to be shortened.
_MOST_CHARACTERS = 10 * LONGEST_TEXT


def held_by(invitation: RaterInvitation, holder: str) -> QuerySet[FormDraft]:
    """`holder` is the key in a parent's browser, so that the link alone shows nobody their answers."""
    return invitation.drafts.filter(holder_hash=digest_of(holder))


def save(invitation: RaterInvitation, holder: str, entered: Mapping[str, list[str]]) -> None:
    """Questions that `entered` leaves out keep their answers, so an older tab undoes nothing."""
    _save_among(finishable(), invitation, holder, entered)


def keep_for_next_link(used: RaterInvitation, holder: str, entered: Mapping[str, list[str]]) -> None:
    """For a parent who had begun when someone else sent answers through the same link."""
    _save_among(lately_used_links(), used, holder, entered)


@transaction.atomic
def bring_from_used_link(invitation: RaterInvitation, holder: str, earlier_holder: str) -> None:
    """Moves a kept draft about the same student, unless `holder` has begun again."""
    student = invitation.case.student_id
    lock_student(Student.objects.all(), student)
    used = lately_used_links().filter(case__student=student)
    kept = FormDraft.objects.filter(invitation__in=used, holder_hash=digest_of(earlier_holder))
    draft = kept.order_by("saved_at").last()
    if draft and not held_by(invitation, holder).exists():
        draft.invitation, draft.holder_hash = invitation, digest_of(holder)
        draft.save()


@transaction.atomic
def _save_among(
    allowed: QuerySet[RaterInvitation],
    invitation: RaterInvitation,
    holder: str,
    entered: Mapping[str, list[str]],
) -> None:
    lock_student(Student.objects.all(), invitation.case.student_id)
    if not allowed.filter(pk=invitation.pk).exists():
        raise Refused(gettext("These questions are closed. Nothing was saved."))
    if len(str(entered)) > _MOST_CHARACTERS:
        raise Refused(gettext("Keep each text to %(most)s characters.") % {"most": f"{LONGEST_TEXT:,}"})
    draft = held_by(invitation, holder).first()
    if draft is None and invitation.drafts.count() >= MOST_BROWSERS:
        raise Refused(
            gettext("Answers cannot be saved for later on this device. You can still send them now.")
        )
    draft = draft or FormDraft(invitation=invitation, holder_hash=digest_of(holder))
    draft.unsent, draft.saved_at = draft.unsent | dict(entered), timezone.now()
    draft.save()


def delete_stranded() -> None:
    """Once the time to finish has run out, or the student has moved or left."""
    # A withdrawal deletes drafts itself, unless it came on a slip, which can be undone.
    ended = FormDraft.objects.exclude(invitation__in=finishable_given_consent())
    ended.exclude(invitation__in=lately_used_links_given_consent()).delete()
