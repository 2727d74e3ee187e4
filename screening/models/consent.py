from django.conf import settings
from django.db import models
from django.db.models import BooleanField, ExpressionWrapper, Q, QuerySet
from django.utils import timezone

from screening.models.schools import School, Student


class ConsentRecord(models.Model):
    """What a parent said on a date. Records are added and never changed; `standing` says which holds."""

    student = models.ForeignKey(Student, models.CASCADE, related_name="consent_records")
    dated = models.DateField()
    screening = models.BooleanField()
    training = models.BooleanField()
    recorded_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    recorded_at = models.DateTimeField(default=timezone.now)


def _permitted(field: str, prefix: str) -> Q:
    """`prefix` leads to the student from another model."""
    unasked_in_opt_out_school = Q(
        **{f"{prefix}{field}__isnull": True, f"{prefix}school__consent_mode": School.ConsentMode.OPT_OUT}
    )
    return Q(**{f"{prefix}{field}": True}) | unasked_in_opt_out_school


def may_screen_q(prefix: str = "") -> Q:
    return _permitted("screening_consent", prefix)


def may_train_q(prefix: str = "") -> Q:
    return may_screen_q(prefix) & _permitted("training_consent", prefix)


def with_consent(students: QuerySet[Student]) -> QuerySet[Student]:
    """Gives each student `may_screen`."""
    return students.annotate(may_screen=ExpressionWrapper(may_screen_q(), BooleanField()))
