"""A parent's "no" outlasts the erasure of their child. Whatever adds students calls `restore_refusals`."""

from django.db.models import Max, Q, QuerySet

from screening.privacy.models import RememberedRefusal
from screening.schools.likeness import Identity
from screening.schools.models import Student
from screening.schools.refusal_keys import hashers, new_hasher
from screening.schools.returning import restore_refusals

__all__ = ["remember_refusals", "restore_refusals"]


def remember_refusals(erasing: QuerySet[Student]) -> None:
    """The answer that holds replaces one from an earlier erasure, and a yes to everything leaves nothing."""
    last_no = Max("consent_records__dated", filter=Q(consent_records__training=False))
    answered = list(erasing.exclude(screening_consent=None).select_related("school").annotate(dated=last_no))
    refusing = [each for each in answered if not each.training_consent]
    known = hashers()
    for hasher in known:
        for student in answered:
            RememberedRefusal.objects.filter(**_columns(Identity.of(student, hasher))).delete()
    if refusing:
        hasher = known[0] if known else new_hasher()
        RememberedRefusal.objects.bulk_create(
            RememberedRefusal(
                **_columns(Identity.of(each, hasher)),
                screening=bool(each.screening_consent),
                dated=each.dated or each.school.today(),
            )
            for each in refusing
        )


def _columns(hashed: Identity) -> dict[str, object]:
    return dict(zip(("school_id", "id_hash", "name_hash", "birth_hash"), hashed, strict=True))
