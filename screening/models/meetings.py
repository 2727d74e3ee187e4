"""Team meetings, and the actions that are agreed for a case."""

from django.conf import settings
from django.db import models
from django.db.models import Q
from django.utils import timezone

from screening.models.cases import Case
from screening.models.schools import School, today_at

LONGEST_ACTION = 300


class Meeting(models.Model):
    """Has no words of its own, so that all it says about a child goes when that child is erased."""

    school = models.ForeignKey(School, models.CASCADE, related_name="meetings")
    held_on = models.DateField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["school", "held_on"], name="one_meeting_a_day")]

    def __str__(self) -> str:
        return f"Team meeting of {self.held_on}"


class AgendaItem(models.Model):
    meeting = models.ForeignKey(Meeting, models.CASCADE, related_name="items", db_index=False)
    case = models.ForeignKey(Case, models.CASCADE, related_name="agenda_items")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["meeting", "case"], name="on_the_agenda_once")]


class CaseAction(models.Model):
    """Owned by a member of staff, or else by someone who is only named."""

    case = models.ForeignKey(Case, models.CASCADE, related_name="actions")
    meeting = models.ForeignKey(Meeting, models.SET_NULL, null=True, related_name="actions")
    text = models.CharField("what is to be done", max_length=LONGEST_ACTION)
    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    # Words written for a counsellor are never shown to them as a teacher, should their role change.
    for_teacher = models.BooleanField("shown to its owner as a teacher", default=False)
    outsider = models.CharField("owner outside the system", max_length=100, blank=True)
    due_on = models.DateField()
    done_at = models.DateTimeField(null=True)
    done_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    added_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    added_at = models.DateTimeField(default=timezone.now)
    version = models.PositiveIntegerField(default=0)

    class Meta:
        indexes = [models.Index(fields=["due_on"], condition=Q(done_at=None), name="actions_to_do")]

    @property
    def owner_name(self) -> str:
        return self.owner.name if self.owner else self.outsider

    @property
    def is_overdue(self) -> bool:
        return self.done_at is None and self.due_on < self.case.student.school.today()


def action_overdue_q() -> Q:
    return Q(done_at=None, due_on__lt=today_at("case__student__school"))
