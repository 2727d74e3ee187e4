"""Recording what parents told the school. The caller has checked that the user may."""

import sys
from collections import defaultdict
from collections.abc import Collection, Iterable
from datetime import date

from django.db import transaction
from django.db.models import Q, QuerySet

from screening.audit import log
from screening.consent.standing import is_parents_own_no, record_that_holds
from screening.models.accounts import User
from screening.models.bulk import insert_rows
from screening.models.consent import ConsentRecord
from screening.models.full_form import FormDraft
from screening.models.places import Place, place_again
from screening.models.schools import School, Student
from screening.refusal import Refused
from screening.schools.locks import locked

MOST_STUDENTS = 20_000


def refusing(student_ids: Iterable[int], screening: bool, training: bool) -> QuerySet[Student]:
    """Those whose parent has said no to something that this answer allows."""
    allowed = {"screening_consent": screening, "training_consent": training}
    refused = Q(pk__in=[])
    for field in filter(allowed.get, allowed):
        refused |= Q(**{field: False})
    return Student.objects.filter(refused, pk__in=student_ids)


@transaction.atomic
def record_consent(
    by: User | None,
    student_ids: Iterable[int],
    screening: bool,
    training: bool,
    dated: date | None = None,
    changed_minds: Collection[int] | None = None,
    training_asked: bool = True,
) -> int:
    """Returns how many of the students keep another answer: one of a later date, or a "no".

    A yes replaces a "no" only for the students in `changed_minds`. Without that list, it does so only
    when an admin records it for one student alone, and the "no" did not come by a letter.
    """
    wanted = set(student_ids)
    if training and not screening:
        raise Refused("Answers can be used in training only with consent to screening.")
    if len(wanted) > MOST_STUDENTS:
        raise Refused(f"Record consent for at most {MOST_STUDENTS:,} students at a time.")
    # A teacher's save takes the same lock, so no answer slips in after a withdrawal.
    school_ids = dict(locked(Student.objects.filter(pk__in=wanted)).values_list("pk", "school"))
    schools = School.objects.in_bulk(set(school_ids.values()))
    today = {pk: school.today() for pk, school in schools.items()}
    if dated and any(dated > each for each in today.values()):
        raise Refused("The date cannot be in the future.")
    earlier = defaultdict(list)
    for record in ConsentRecord.objects.filter(student__in=wanted):
        earlier[record.student_id].append(record)
    if changed_minds is None:
        alone = school_ids if len(wanted) == 1 and by and by.is_admin else {}
        changed_minds = [pk for pk, at in alone.items() if not is_parents_own_no(earlier[pk], schools[at])]
    kept = set(refusing(wanted, screening, training).values_list("pk", flat=True)) - set(changed_minds)
    days = {pk: dated or today[at] for pk, at in school_ids.items() if pk not in kept}
    answer = {"screening": screening, "training": training, "training_asked": training_asked}
    insert_rows(ConsentRecord, ["student_id", "dated"], days.items(), recorded_by=by, **answer)

    holding = defaultdict(list)
    for pk, day in days.items():
        held = new = ConsentRecord(pk=sys.maxsize, dated=day, **answer)
        if pk in earlier:
            held = record_that_holds([*earlier[pk], new], schools[school_ids[pk]]) or new
        holding[held.answer].append(pk)
    for held_answer, pks in holding.items():
        apply_answer(pks, *held_answer)
    if not screening:
        delete_drafts(holding[False, False])
    log.record(by, log.Action.CHANGED, log.Kind.CONSENT, days)
    return len(school_ids) - len(holding[screening, training])


def apply_answer(student_ids: list[int], screening: bool | None, training: bool | None) -> None:
    """Acts on the answer that holds. The caller has locked the students."""
    Student.objects.filter(pk__in=student_ids).update(screening_consent=screening, training_consent=training)
    place_again(student_ids)
    if screening is False:
        Place.objects.filter(checklist__student__in=student_ids).delete()


def delete_drafts(student_ids: list[int]) -> None:
    """For any "no" but a slip's, which may be a slip of the finger and be undone."""
    FormDraft.objects.filter(invitation__case__student__in=student_ids).delete()
