"""Knowing a child who is added again after an erasure or a merge, so that their parent's "no" holds."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import product
from typing import Any

from django.db import transaction
from django.db.models import Max, Q, QuerySet

from screening.audit import log
from screening.models.consent import ConsentRecord
from screening.models.privacy import MergedRecord, RememberedRefusal
from screening.models.schools import Student
from screening.schools.likeness import Identity
from screening.schools.refusal_keys import Hasher, hashers


def with_date_of_no(students: QuerySet[Student]) -> QuerySet[Any]:
    """Gives each `said_no_on`."""
    refusals = Q(consent_records__training=False, consent_records__undone_at=None)
    return students.annotate(said_no_on=Max("consent_records__dated", filter=refusals))


@transaction.atomic
def restore_refusals(students: Iterable[Student]) -> int:
    """Gives a remembered "no" to each of these saved students who has no answer. Returns how many.

    The "no" stays remembered: the student may be only a namesake, with the erased child still to come.
    """
    found = remembered_for(each for each in students if each.screening_consent is None)
    if not found:
        return 0
    ConsentRecord.objects.bulk_create(
        ConsentRecord(student=student, dated=no.dated, screening=no.screening, training=False)
        for student, no in found.items()
    )
    for student, no in found.items():
        student.screening_consent, student.training_consent = no.screening, False
    Student.objects.bulk_update(found, ["screening_consent", "training_consent"])
    log.record(None, log.Action.CHANGED, log.Kind.CONSENT, [each.pk for each in found])
    return len(found)


def refusal_of(student: Any, identity: Identity) -> RememberedRefusal:
    """Unsaved. The student comes from `with_date_of_no`."""
    return RememberedRefusal(
        school_id=identity.school_id,
        id_hash=identity.roster_id,
        name_hash=identity.name,
        birth_hash=identity.born,
        screening=student.screening_consent,
        dated=student.said_no_on or student.school.today(),
    )


def identities_of(student: Student, disguise: Hasher) -> list[Identity]:
    """A roster may still list them with the details of a record that was merged into theirs."""
    merged = [Identity.of(each, disguise) for each in student.merged_records.all()]
    return [Identity.of(student, disguise), *merged]


def remembered_for(students: Iterable[Student]) -> dict[Student, RememberedRefusal]:
    """Where several fit, a "no" to screening comes before one to training, and then the latest."""
    merged = Student.objects.filter(pk__in=MergedRecord.objects.values("student"), training_consent=False)
    refusals = [
        refusal_of(student, identity)
        for student in with_date_of_no(merged).prefetch_related("merged_records")
        for identity in identities_of(student, str)
    ]
    disguises: list[Hasher] = [str] if refusals else []
    if of_erased := list(RememberedRefusal.objects.all()):
        refusals += of_erased
        disguises += hashers()
    if not refusals:
        return {}
    by_detail = defaultdict(list)
    for no in refusals:
        for detail in filter(None, (no.id_hash, no.name_hash)):
            by_detail[detail].append(no)
    fitting = defaultdict(list)
    for student, disguise in product(students, disguises):
        new = Identity.of(student, disguise)
        for no in by_detail.get(new.roster_id, []) + by_detail.get(new.name, []):
            if new.is_same_child(Identity(no.school_id, no.id_hash, no.name_hash, no.birth_hash)):
                fitting[student].append(no)
    return {each: max(nos, key=lambda no: (not no.screening, no.dated)) for each, nos in fitting.items()}
