from collections.abc import Collection
from datetime import date, timedelta
from typing import Any

from django.conf import settings
from django.db import models
from django.db.models import Q
from django.utils import timezone
from django.utils.formats import date_format
from django.utils.translation import gettext, gettext_noop

from rules.ruleset import Level
from screening.models.checklists import Checklist
from screening.models.event_kinds import Event
from screening.models.schools import School, Student, today_at
from screening.models.verdicts import Setback
from screening.models.windows import Window

OPEN = Q(closed_at=None)
LONGEST_TEXT = 10_000
# A checklist older than this says little about the child now, and a new case leaves it out.
STILL_RELEVANT = timedelta(days=365)


def first_due_date(school: School | None = None) -> date:
    return (school or School()).today() + timedelta(weeks=2)


def overdue_q() -> Q:
    return OPEN & Q(due_on__lt=today_at("student__school"))


class Case(models.Model):
    class State(models.TextChoices):
        NEW = "new", gettext_noop("New")
        GATHERING = "gathering", gettext_noop("Gathering information")
        MONITORING = "monitoring", gettext_noop("Monitoring")
        REFERRED = "referred", gettext_noop("Referred")
        CLOSED = "closed", gettext_noop("Closed")
        WITHDRAWN = "withdrawn", gettext_noop("Withdrawn")

    class Origin(models.TextChoices):
        FLAG = "flag", gettext_noop("Flagged by the rules")
        CONCERN = "concern", gettext_noop("Concern raised")
        SAMPLE = "sample", gettext_noop("Random sample")
        PLAN = "plan", gettext_noop("Support plan started")

    class Priority(models.IntegerChoices):
        HIGH = 1, gettext_noop("High")
        NORMAL = 2, gettext_noop("Normal")
        LOW = 3, gettext_noop("Low")

    student = models.ForeignKey(Student, models.CASCADE, related_name="cases")
    origin = models.CharField(max_length=10, choices=Origin, default=Origin.FLAG)
    # The checklist that the case leads with. Flags that join it later are among its events.
    checklist = models.ForeignKey(Checklist, models.SET_NULL, null=True, related_name="cases")
    sampled_in = models.ForeignKey(Window, models.SET_NULL, null=True, related_name="sampled_cases")
    state = models.CharField(max_length=12, choices=State, default=State.NEW)
    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    priority = models.PositiveSmallIntegerField(choices=Priority, default=Priority.NORMAL)
    # A counsellor chose High or Low. Otherwise a random sample is Low, and every other case Normal.
    priority_set = models.BooleanField("priority set by a counsellor", default=False)
    due_on = models.DateField(default=first_due_date)
    opened_at = models.DateTimeField(default=timezone.now)
    # When it was first monitored, referred or closed.
    decided_at = models.DateTimeField(null=True)
    closed_at = models.DateTimeField(null=True)
    # Once a person has acted on a case, no correction withdraws it.
    touched = models.BooleanField(default=False)
    flag_removed = models.BooleanField(default=False)
    # Answers, a flag or a concern have arrived since a counsellor last acted.
    has_news = models.BooleanField(default=False)
    # Why the student's plan brought it back up the queue, until a counsellor has looked.
    setback = models.CharField(
        "back in the queue because", max_length=10, choices=Setback, blank=True, default="", db_default=""
    )
    progress_seen_on = models.DateField("progress last looked at", null=True)
    # Other explanations that have been looked into: {"sleep": "possible"}.
    explanations = models.JSONField(default=dict)
    # Rises with each change that a counsellor should see before making one of their own.
    version = models.PositiveIntegerField(default=0)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["student"], condition=OPEN, name="one_open_case")]

    @property
    def is_open(self) -> bool:
        return self.closed_at is None

    @property
    def is_overdue(self) -> bool:
        return self.is_open and self.due_on < self.student.school.today()

    @property
    def is_flagged(self) -> bool:
        """Now, whatever opened the case."""
        return self.checklist is not None and self.checklist.level == Level.REVIEW

    def see_progress(self) -> None:
        """Gives the plan some weeks more before it can bring the case back."""
        self.setback, self.progress_seen_on = "", self.student.school.today()

    def promote_sample(self) -> None:
        """A sampled student's low priority holds only until there is a reason to worry about them."""
        if self.origin == self.Origin.SAMPLE and not self.priority_set:
            self.priority = min(self.priority, self.Priority.NORMAL)


class CaseEvent(models.Model):
    """A line of a case's history, seen by counsellors alone. Rows are added and never changed."""

    class Kind(models.TextChoices):
        NOTE = "note", "Note"
        DECISION = "decision", "Decision"
        CONCERN = "concern", "Concern"
        FLAG = "flag", "Flag"
        CORRECTION = "correction", "Correction"
        UPDATE = "update", "Update"

    case = models.ForeignKey(Case, models.CASCADE, related_name="events")
    kind = models.CharField(max_length=10, choices=Kind)
    # An `Event`, and what its sentence leaves open.
    what = models.CharField(max_length=400)
    parameters = models.JSONField(null=True)
    text = models.TextField(blank=True)
    checklist = models.ForeignKey(Checklist, models.SET_NULL, null=True, related_name="+")
    by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    at = models.DateTimeField(default=timezone.now)

    @classmethod
    def of(cls, what: Event, parameters: dict[str, Any] | None = None, **fields: Any) -> "CaseEvent":
        """Unsaved."""
        return cls(kind=what.filed_under, what=what, parameters=parameters or None, **fields)

    @property
    def summary(self) -> str:
        return Event(self.what).in_words(self.parameters or {})


class OtherFinding(models.TextChoices):
    """What an assessment can find besides ADHD."""

    LEARNING = "learning", gettext_noop("A learning difficulty")
    LANGUAGE = "language", gettext_noop("Language")
    HEARING_VISION = "hearing_vision", gettext_noop("Hearing or vision")
    ANXIETY = "anxiety", gettext_noop("Anxiety")
    AUTISM = "autism", gettext_noop("Autism")
    OTHER = "other", gettext_noop("Another need")

    @classmethod
    def in_order(cls, found: Collection[str] | None) -> list[str] | None:
        return None if found is None else [each for each in cls.values if each in found]

    @classmethod
    def in_words(cls, found: Collection[str] | None) -> str:
        if found is None:
            return gettext("Other findings were not recorded.")
        if not found:
            return gettext("Nothing else was found.")
        names = ", ".join(gettext(cls(each).label).lower() for each in found)
        return gettext("Other findings: %(names)s.") % {"names": names}


class Outcome(models.Model):
    """What an assessment found: never a flag or its dismissal. A student's latest outcome holds."""

    class Source(models.TextChoices):
        CLINICIAN = "clinician", gettext_noop("A clinician")
        SCHOOL_ASSESSMENT = "school_assessment", gettext_noop("A full school assessment")

    student = models.ForeignKey(Student, models.CASCADE, related_name="outcomes")
    case = models.ForeignKey(Case, models.SET_NULL, null=True, related_name="outcomes")
    confirmed = models.BooleanField()
    # `OtherFinding` values, in order. Empty if nothing else was found, and null if that is not recorded.
    other_findings = models.JSONField(null=True)
    # Whether a training run has shown totals of other findings that include this one.
    counted_in_totals = models.BooleanField(default=False, db_default=False)
    source = models.CharField(max_length=20, choices=Source)
    dated = models.DateField()
    recorded_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    recorded_at = models.DateTimeField(default=timezone.now)

    @property
    def finding(self) -> str:
        return "ADHD confirmed" if self.confirmed else "ADHD not confirmed"

    @property
    def other_findings_in_words(self) -> str:
        return OtherFinding.in_words(self.other_findings)

    @property
    def in_words(self) -> str:
        return f"{self.finding}: {self.get_source_display().lower()}, {date_format(self.dated)}"


class Digest(models.Model):
    """Whether a counsellor wants the daily email, and when they last had it."""

    counsellor = models.OneToOneField(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    wanted = models.BooleanField(default=True)
    sent_on = models.DateField(null=True)
