"""A parent's "no" outlasts the erasure of their child. Whatever adds students calls `restore_refusals`."""

from itertools import product

from django.db.models import QuerySet

from screening.models.privacy import RememberedRefusal
from screening.models.schools import Student
from screening.schools.refusal_keys import hashers, new_hasher
from screening.schools.returning import identities_of, refusal_of, restore_refusals, with_date_of_no

__all__ = ["remember_refusals", "restore_refusals"]


def remember_refusals(erasing: QuerySet[Student]) -> None:
    """The answer that holds replaces one from an earlier erasure, and a yes to everything leaves nothing."""
    answered = with_date_of_no(erasing.exclude(screening_consent=None)).prefetch_related("merged_records")
    known = hashers()
    for student, hasher in product(answered, known):
        for each in identities_of(student, hasher):
            RememberedRefusal.objects.filter(
                school=each.school_id, id_hash=each.roster_id, name_hash=each.name, birth_hash=each.born
            ).delete()
    if refusing := [each for each in answered if not each.training_consent]:
        hasher = known[0] if known else new_hasher()
        RememberedRefusal.objects.bulk_create(
            refusal_of(student, each) for student in refusing for each in identities_of(student, hasher)
        )
