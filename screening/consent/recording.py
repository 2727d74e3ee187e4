"""Recording what parents said. The caller has checked that the user may."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from datetime import date

from django.db import transaction
from django.db.models import Q, QuerySet

from screening.audit import log
from screening.consent.standing import record_that_holds
from screening.models.accounts import User
from screening.models.consent import ConsentRecord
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
    added = ConsentRecord.objects.bulk_create(
        ConsentRecord(
            student_id=pk, dated=dated or today[at], screening=screening, training=training, recorded_by=by
        )
        for pk, at in school_ids.items()
        if pk not in kept
    )
    holding = [
        new.student_id
        for new in added
        if record_that_holds([*earlier[new.student_id], new], schools[school_ids[new.student_id]]) is new
    ]
    Student.objects.filter(pk__in=holding).update(screening_consent=screening, training_consent=training)
    log.record(by, log.Action.CHANGED, log.Kind.CONSENT, [each.student_id for each in added])
    return len(school_ids) - len(holding)
