from django.conf import settings
from django.db import models
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext_noop

from screening.models.cases import Case
from screening.models.checklists import Checklist
from screening.models.giving import Given
from screening.models.schools import School, Student

UNANSWERED = Q(reply__isnull=True, revoked_at=None)
UNNAMED_PARENT = "Parent or carer"


class ParentLink(models.Model):
    """Lets its holder answer about one student without an account. Only the token's hash is kept."""

    student = models.ForeignKey(Student, models.CASCADE, related_name="parent_links")
    token_hash = models.CharField(max_length=64, unique=True)
    expires_at = models.DateTimeField()
    revoked_at = models.DateTimeField(null=True)

    @property
    def has_expired(self) -> bool:
        return self.expires_at <= timezone.now()


class RaterInvitation(models.Model):
    """A counsellor asks one teacher, or the holder of one link, to answer about a case."""

    class Kind(models.TextChoices):
        IMPACT = "impact", gettext_noop("Impact and duration")
        SECOND_TEACHER = "second_teacher", gettext_noop("Teacher's ratings")
        RE_RATING = "re_rating", gettext_noop("Re-rating")
        PARENT = "parent", gettext_noop("Parent's ratings")

    case = models.ForeignKey(Case, models.CASCADE, related_name="invitations")
    kind = models.CharField(max_length=20, choices=Kind)
    # Otherwise the 13 items, or for the kind "impact" none.
    asks_full_form = models.BooleanField(default=False)
    teacher = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    # The teacher's classes with the student when they were asked. Next year's roster does not change it.
    subject = models.TextField("teaches the student in", blank=True, default="")
    asked_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    # It does not follow a student who moves: a parent's page would name their new school.
    school = models.ForeignKey(School, models.SET_NULL, null=True, related_name="+", db_index=False)
    asked_at = models.DateTimeField(default=timezone.now)
    # A re-rating is booked ahead, and reaches the teacher on this day.
    opens_on = models.DateField()
    teacher_told = models.BooleanField(default=False)
    parent_label = models.CharField(max_length=60, blank=True)
    link = models.OneToOneField(ParentLink, models.RESTRICT, null=True, related_name="invitation")
    revoked_at = models.DateTimeField(null=True)

    @property
    def asked_of(self) -> str:
        return self.teacher.name if self.teacher else self.parent_label or UNNAMED_PARENT

    @property
    def person(self) -> int | str:
        """A parent has no account. On one case, the same name is the same parent."""
        return self.teacher_id or self.asked_of.lower()

    @property
    def asked_for(self) -> str:
        if self.kind in (self.Kind.IMPACT, self.Kind.RE_RATING):
            return self.get_kind_display()
        return gettext_noop("Full form") if self.asks_full_form else gettext_noop("13-item checklist")


class YesNoUnsure(models.TextChoices):
    YES = "yes", gettext_noop("Yes")
    NO = "no", gettext_noop("No")
    UNSURE = "unsure", gettext_noop("Not sure")


class Reply(Given):
    """What an invited rater sent. Rows are added and never changed."""

    invitation = models.OneToOneField(RaterInvitation, models.CASCADE, related_name="reply")
    answered_at = models.DateTimeField()
    checklist = models.OneToOneField(Checklist, models.SET_NULL, null=True, related_name="reply")
    not_known = models.BooleanField(default=False)
    learning = models.CharField(max_length=6, choices=YesNoUnsure, blank=True)
    friendships = models.CharField(max_length=6, choices=YesNoUnsure, blank=True)
    # The classroom for a teacher, and home for a parent.
    daily_life = models.CharField(max_length=6, choices=YesNoUnsure, blank=True)
    six_months = models.CharField(max_length=6, choices=YesNoUnsure, blank=True)
    known_six_weeks = models.CharField(max_length=6, choices=YesNoUnsure, blank=True)
    comment = models.TextField(blank=True)


class SetAside(models.Model):
    """Mistaken answers, which are kept but do not count: a reply with its checklist, or an imported one."""

    student = models.ForeignKey(Student, models.CASCADE, related_name="answers_set_aside")
    reply = models.OneToOneField(Reply, models.CASCADE, null=True, related_name="set_aside")
    checklist = models.OneToOneField(Checklist, models.CASCADE, null=True, related_name="set_aside")
    by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    at = models.DateTimeField(default=timezone.now)
