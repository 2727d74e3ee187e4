"""Making one record out of two of the same child. The caller has checked that the user is an admin.

Nothing that an admin is shown or told here depends on whether either record has a checklist or a case.
"""

from copy import copy

from django.db import IntegrityError, transaction

from screening.audit import log
from screening.consent.standing import Source, voices
from screening.models.accounts import User
from screening.models.consent import ANSWERS, ConsentRecord
from screening.models.full_form import FormDraft
from screening.models.places import place_again
from screening.models.privacy import MergedRecord
from screening.models.schools import Student
from screening.privacy import clashes
from screening.privacy.tables import links_to, move_rows
from screening.refusal import Refused
from screening.schools import parent_addresses
from screening.schools.locks import lock_roster
from screening.schools.students import DETAILS, free_roster_id

_NOTED = ["school_id", "name", "roster_id", "birth_date", "sex", "year_group", "left_on"]


def merged_entry(kept: Student, other: Student) -> Student:
    """The roster entry that a merge would leave. Nothing is saved."""
    merged = copy(kept)
    for field in (*DETAILS, "student_number"):
        setattr(merged, field, getattr(kept, field) or getattr(other, field))
    # Where the child is now: a current record before a leaver's, and a later leaving before an earlier.
    latest = max(kept, other, key=lambda each: (each.is_active, str(each.left_on or "")))
    merged.school, merged.is_active, merged.left_on = latest.school, latest.is_active, latest.left_on
    merged.year_group = latest.year_group or merged.year_group
    merged.language = kept.language or other.language
    merged.roster_language = (kept if kept.language else other).roster_language
    merged.on_hold = kept.on_hold or other.on_hold
    merged.screening_consent = _stricter(kept.screening_consent, other.screening_consent)
    merged.training_consent = _stricter(kept.training_consent, other.training_consent)
    return merged


@transaction.atomic
def merge_students(by: User, kept_id: int, other_id: int) -> None:
    lock_roster()
    # As for an erasure, no new row may come to refer to them meanwhile.
    both = Student.objects.select_for_update().order_by("pk").in_bulk([kept_id, other_id])
    if len(both) < 2:
        raise Refused("Choose two different records. One may have just been merged or erased.")
    kept, other = both[kept_id], both[other_id]
    merged = merged_entry(kept, other)
    heard = [voice for each in (kept, other) for voice in voices(each.consent_records.all(), each.school)]
    noted = {field: getattr(other, field) for field in _NOTED}
    MergedRecord.objects.create(student=kept, former_number=other.pk, merged_by=by, **noted)
    try:
        clashes.settle(by, kept, other)
        for link in links_to(Student):
            move_rows(link, other, kept)
        other.delete()
        free_roster_id(merged)
        merged.save()
    except IntegrityError:
        raise Refused("These records cannot be merged. Check that no third student has this ID.") from None
    elsewhere = merged.enrolments.exclude(school_class__school=merged.school)
    elsewhere.end(merged.school.today())
    merged.planned_enrolments.exclude(school_class__school=merged.school).delete()
    _restate_consent(by, merged, heard)
    if merged.screening_consent is False:
        FormDraft.objects.filter(invitation__case__student=merged).delete()
    parent_addresses.delete_where_not_stored([kept_id])
    parent_addresses.take_back_from_former_addresses()
    place_again([kept_id])
    log.record(by, log.Action.CHANGED, log.Kind.ROSTER_ENTRY, [kept_id])
    log.record(by, log.Action.CHANGED, log.Kind.MERGED, former=other_id, kept=kept_id)


def _stricter(one: bool | None, other: bool | None) -> bool | None:
    return min((each for each in (one, other) if each is not None), default=None)


def _restate_consent(by: User, merged: Student, before: list[ConsentRecord]) -> None:
    """Where one record's later yes would replace the other's "no", the "no" is recorded again."""
    records = list(merged.consent_records.all())
    after = voices(records, merged.school)
    entered = next((each.answer for each in after if each.source == Source.SCHOOL), ANSWERS["both"])
    if any(each not in after and each.answer < entered for each in before):
        screening, training = min(each.answer for each in before)
        latest = max(each.dated for each in records)
        ConsentRecord.objects.create(
            student=merged, dated=latest, screening=screening, training=training, recorded_by=by
        )
        log.record(by, log.Action.CHANGED, log.Kind.CONSENT, [merged.pk])
