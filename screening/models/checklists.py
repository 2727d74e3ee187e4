from django.conf import settings
from django.db import models
from django.db.models import Exists, OuterRef, Q
from django.utils import timezone
from django.utils.translation import gettext_noop

from rules import store
from rules.items import ALL_ITEMS
from rules.models import StoredRuleSet
from rules.ruleset import Level, Rule, explain_level
from screening.models.accounts import User
from screening.models.answers import Answers, Impact
from screening.models.giving import Given
from screening.models.schools import SchoolClass, Student
from screening.models.windows import Window

FINISHED = Q(answered=ALL_ITEMS)
ANSWERED = FINISHED | Q(not_known=True)
# The same as ~FINISHED, by the constraint level_iff_finished.
UNSCORED = Q(level="")
NOT_OF_A_CLASS = ~Q(source="class")
BEING_CORRECTED = Q(corrected_from__isnull=False)


class ScoredAnswers(Given):
    """Answers, and for finished ones the result with the rule set that gave it."""

    yes = models.PositiveSmallIntegerField(default=0)
    answered = models.PositiveSmallIntegerField(default=0)
    not_known = models.BooleanField(default=False)
    impact = models.PositiveSmallIntegerField("impact on learning or friendships", choices=Impact, null=True)
    level = models.CharField(max_length=10, choices=[(each.value, each.label) for each in Level], blank=True)
    rule_id = models.CharField(max_length=16, blank=True)
    rule_set = models.ForeignKey(StoredRuleSet, models.PROTECT, null=True, related_name="+", db_index=False)
    version = models.PositiveIntegerField(default=0)
    saved_at = models.DateTimeField(default=timezone.now)

    class Meta:
        abstract = True

    @property
    def answers(self) -> Answers:
        impact = None if self.impact is None else Impact(self.impact)
        return Answers(self.yes, self.answered, self.not_known, impact)

    @property
    def rule(self) -> Rule | None:
        return store.load(self.rule_set_id).rule(self.rule_id) if self.rule_set_id and self.rule_id else None

    @property
    def explanation(self) -> str:
        return explain_level(self.level, self.rule)


class Checklist(ScoredAnswers):
    """The current answers. Write them through screening.checklists.saving, which keeps the history."""

    class Source(models.TextChoices):
        CLASS = "class", gettext_noop("Class checklist")
        SECOND_TEACHER = "second_teacher", gettext_noop("Second teacher")
        RE_RATING = "re_rating", gettext_noop("Re-rating")
        PARENT = "parent", gettext_noop("Parent")
        IMPORTED = "imported", gettext_noop("Imported")

    student = models.ForeignKey(Student, models.CASCADE, related_name="checklists")
    source = models.CharField(max_length=20, choices=Source, default=Source.CLASS)
    window = models.ForeignKey(Window, models.PROTECT, null=True, related_name="checklists", db_index=False)
    school_class = models.ForeignKey(SchoolClass, models.PROTECT, null=True, related_name="checklists")
    rater = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="checklists")
    rated_on = models.DateField(default=timezone.localdate)
    # While a correction is under way, the version that the student's case still follows.
    corrected_from = models.PositiveIntegerField("being corrected from version", null=True)

    class Meta:
        indexes = [
            models.Index(fields=["student", "rated_on", "id"], name="checklists_by_date"),
            models.Index(fields=["saved_at"], condition=BEING_CORRECTED, name="checklists_being_corrected"),
            # For the API's filters that match few checklists. The first also finds a case's other teachers.
            models.Index(fields=["student", "window", "saved_at"], name="checklists_by_window"),
            models.Index(fields=["student"], condition=UNSCORED, name="checklists_unscored"),
            models.Index(fields=["student"], condition=NOT_OF_A_CLASS, name="checklists_not_of_a_class"),
        ]
        constraints = [
            models.UniqueConstraint(fields=["window", "school_class", "student"], name="one_row_per_student"),
            models.CheckConstraint(
                condition=(FINISHED & ~Q(level="")) | (~FINISHED & Q(level="")), name="level_iff_finished"
            ),
        ]

    @property
    def shows_level(self) -> bool:
        """The rules are made for teachers' answers, so what they give a parent's means nothing."""
        return self.source != self.Source.PARENT


class Revision(ScoredAnswers):
    """One saved version of a checklist. Rows are added and never changed."""

    checklist = models.ForeignKey(Checklist, models.CASCADE, related_name="revisions", db_index=False)
    by = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+", db_index=False
    )

    class Meta:
        constraints = [models.UniqueConstraint(fields=["checklist", "version"], name="one_row_per_version")]


def ever_rated_by(teacher: User) -> Q:
    """A colleague's correction makes them the rater, but the checklist stays the first rater's too."""
    return Q(rater=teacher) | Q(Exists(Revision.objects.filter(checklist=OuterRef("pk"), by=teacher)))
