"""Knowing an erased child who comes back, so that their parent's "no" comes back with them."""

from collections import defaultdict
from collections.abc import Collection, Iterable

from django.db import transaction

from screening.audit import kinds, log
from screening.consent.models import ConsentRecord
from screening.privacy.models import RememberedRefusal
from screening.schools.likeness import Identity
from screening.schools.models import Student
from screening.schools.refusal_keys import hashers


@transaction.atomic
def restore_refusals(students: Iterable[Student]) -> int:
    """Gives a remembered "no" to each of these saved students who has no answer. Returns how many.

    The "no" stays remembered: the student may be only a namesake, with the erased child still to come.
    """
    found = _remembered_for([each for each in students if each.screening_consent is None])
    if not found:
        return 0
    ConsentRecord.objects.bulk_create(
        ConsentRecord(student=student, dated=no.dated, screening=no.screening, training=False)
        for student, no in found.items()
    )
    for student, no in found.items():
        student.screening_consent, student.training_consent = no.screening, False
    Student.objects.bulk_update(found, ["screening_consent", "training_consent"])
    log.record(None, log.Action.CHANGED, kinds.CONSENT, [each.pk for each in found])
    return len(found)


def _remembered_for(students: Collection[Student]) -> dict[Student, RememberedRefusal]:
    """Where several fit, a "no" to screening comes before one to training, and then the latest."""
    by_hash = defaultdict(list)
    for no in RememberedRefusal.objects.all():
        for each in filter(None, (no.id_hash, no.name_hash)):
            by_hash[each].append(no)
    fitting = defaultdict(list)
    for hasher in hashers() if by_hash else ():
        for student in students:
            new = Identity.of(student, hasher)
            for no in by_hash.get(new.roster_id, []) + by_hash.get(new.name, []):
                if new.is_same_child(Identity(no.school_id, no.id_hash, no.name_hash, no.birth_hash)):
                    fitting[student].append(no)
    return {each: max(nos, key=lambda no: (not no.screening, no.dated)) for each, nos in fitting.items()}
