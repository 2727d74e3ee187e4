"""The second look's full form, its drafts, and scores from outside the product."""

from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_noop

from rules import full_form
from screening.models.answers import Impact
from screening.models.schools import Student
from screening.models.second_look import RaterInvitation, Reply, YesNoUnsure


class Duration(models.TextChoices):
    UNDER_SIX_MONTHS = "under_6_months", gettext_noop("Under 6 months")
    UP_TO_A_YEAR = "6_to_12_months", gettext_noop("6 to 12 months")
    OVER_A_YEAR = "over_a_year", gettext_noop("Over a year")
    UNSURE = "unsure", gettext_noop("Not sure")
    NONE_SEEN = "none_seen", gettext_noop("No difficulties")


class Onset(models.TextChoices):
    UNDER_7 = "under_7", gettext_noop("Under 7")
    FROM_7 = "7_to_11", gettext_noop("7 to 11")
    FROM_12 = "12_or_older", gettext_noop("12 or older")
    UNSURE = "unsure", gettext_noop("Not sure")
    NONE_SEEN = "none_seen", gettext_noop("No difficulties")


class OtherConcern(models.TextChoices):
    READING = "reading", gettext_noop("Reading")
    WRITING = "writing", gettext_noop("Writing")
    MATHS = "maths", gettext_noop("Maths")
    ANXIETY = "anxiety", gettext_noop("Anxiety")
    MOOD = "mood", gettext_noop("Mood")
    CONDUCT = "conduct", gettext_noop("Conduct")
    SOCIAL = "social_communication", gettext_noop("Social communication")


class FullForm(models.Model):
    """Always finished. The reply holds the comment. Rows are added and never changed."""

    reply = models.OneToOneField(Reply, models.CASCADE, related_name="full_form")
    # Each of the 18 items' keys, with 0 to 3.
    ratings = models.JSONField()
    learning = models.PositiveSmallIntegerField(choices=Impact)
    friendships = models.PositiveSmallIntegerField(choices=Impact)
    # The classroom for a teacher, and home for a parent.
    daily_life = models.PositiveSmallIntegerField(choices=Impact)
    duration = models.CharField(max_length=20, choices=Duration)
    onset = models.CharField("age when it began", max_length=20, choices=Onset)
    medication = models.CharField("on medication", max_length=6, choices=YesNoUnsure)
    # `OtherConcern` values. Empty means that the rater said there were none.
    concerns = models.JSONField("other concerns", default=list, blank=True)
    strengths = models.TextField(blank=True)

    @property
    def counts(self) -> full_form.Counts:
        return full_form.count(self.ratings)

    @property
    def concerns_in_words(self) -> str:
        return ", ".join(each.label for each in OtherConcern if each in self.concerns).capitalize() or "None"


class FormDraft(models.Model):
    """What a rater has entered and not sent. Only they are ever shown it."""

    invitation = models.ForeignKey(RaterInvitation, models.CASCADE, related_name="drafts", db_index=False)
    # The hash of a key that one parent's browser holds. A teacher signs in, and their key is empty.
    holder_hash = models.CharField(max_length=64)
    unsent = models.JSONField(default=dict)
    saved_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["invitation", "holder_hash"], name="one_draft_each")]


class OutsideScore(models.Model):
    """Copied in by a counsellor, and shown as typed. Nothing is worked out from it."""

    class Kind(models.TextChoices):
        SCALE = "scale", gettext_noop("Rating scale")
        ATTAINMENT = "attainment", gettext_noop("Attainment")

    student = models.ForeignKey(Student, models.CASCADE, related_name="outside_scores")
    kind = models.CharField(max_length=20, choices=Kind)
    name = models.CharField("scale or test", max_length=100)
    score = models.CharField(max_length=200)
    completed_by = models.CharField(max_length=100, blank=True)
    dated = models.DateField()
    recorded_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    recorded_at = models.DateTimeField(default=timezone.now)
