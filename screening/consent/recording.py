"""Recording what parents said. The caller has checked that the user may."""

import sys
from collections import defaultdict
from collections.abc import Collection, Iterable
from datetime import date

from django.db import transaction
from django.db.models import Q, QuerySet

from screening.audit import log
from screening.consent.standing import record_that_holds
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
) -> int:
    """Returns how many of the students keep another answer: one of a later date, or a "no".

    A yes replaces a "no" only for the students in `changed_minds`. Without that list, it does so only
    when an admin records it for one student alone.
    """
    wanted = set(student_ids)
    if training and not screening:
        raise Refused("Answers can be used in training only with consent to screening.")
    if len(wanted) > MOST_STUDENTS:
        raise Refused(f"Record consent for at most {MOST_STUDENTS:,} students at a time.")
    if changed_minds is None:
        changed_minds = wanted if len(wanted) == 1 and by and by.is_admin else ()
    # A teacher's save takes the same lock, so no answer slips in after a withdrawal.
    school_ids = dict(locked(Student.objects.filter(pk__in=wanted)).values_list("pk", "school"))
    schools = School.objects.in_bulk(set(school_ids.values()))
    today = {pk: school.today() for pk, school in schools.items()}
    if dated and any(dated > each for each in today.values()):
        raise Refused("The date cannot be in the future.")
    kept = set(refusing(wanted, screening, training).values_list("pk", flat=True)) - set(changed_minds)
    earlier = defaultdict(list)
    for record in ConsentRecord.objects.filter(student__in=wanted):
        earlier[record.student_id].append(record)
    days = {pk: dated or today[at] for pk, at in school_ids.items() if pk not in kept}
    answer = {"screening": screening, "training": training}
    insert_rows(ConsentRecord, ["student_id", "dated"], days.items(), recorded_by=by, **answer)

    def holds(pk: int) -> bool:
        new = ConsentRecord(pk=sys.maxsize, dated=days[pk], **answer)
        return record_that_holds([*earlier[pk], new], schools[school_ids[pk]]) is new

    holding = [pk for pk in days if pk not in earlier or holds(pk)]
    Student.objects.filter(pk__in=holding).update(screening_consent=screening, training_consent=training)
    place_again(holding)
    if not screening:
        Place.objects.filter(checklist__student__in=holding).delete()
    if not screening:
        FormDraft.objects.filter(invitation__case__student__in=holding).delete()
    log.record(by, log.Action.CHANGED, log.Kind.CONSENT, days)
    return len(school_ids) - len(holding)
