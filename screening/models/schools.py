import calendar
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from datetime import date
from functools import cache
from typing import Self
from zoneinfo import ZoneInfo

from django.conf import settings
from django.db import models
from django.db.models import Case, Expression, Q, Value, When
from django.db.models.functions import Lower
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_noop


class School(models.Model):
    class ConsentMode(models.TextChoices):
        OPT_IN = "opt_in", "Opt-in: only students whose parent has said yes"
        OPT_OUT = "opt_out", "Opt-out: every student unless a parent has said no"

    class Paper(models.TextChoices):
        A4 = "a4", "A4"
        LETTER = "letter", "US Letter"

    name = models.CharField(max_length=200)
    roster_id = models.CharField(max_length=255, blank=True)
    # Until the school has chosen, it is treated as opt-in.
    consent_mode = models.CharField(max_length=10, choices=ConsentMode, blank=True)
    teachers_see_results = models.BooleanField(default=True)
    # The oldest children in a year group are born in this month.
    year_starts_month = models.PositiveSmallIntegerField(
        choices=[(month, calendar.month_name[month]) for month in range(1, 13)], default=9
    )
    # Whom the parent notice tells parents to ask.
    parent_contact = models.CharField(max_length=200, blank=True)
    # Whether a consent letter opens only with the child's date of birth.
    asks_birth_date = models.BooleanField(default=False, db_default=False)
    # Until the school has chosen, it keeps the installation's.
    time_zone = models.CharField(max_length=64, blank=True)
    # The letterhead. The logo itself is a SchoolLogo, so that reading a school never loads it.
    address = models.CharField(max_length=200, blank=True, db_default="")
    phone = models.CharField(max_length=40, blank=True, db_default="")
    logo_digest = models.CharField(max_length=32, blank=True, db_default="")
    # For a family or a teacher who has chosen none.
    language = models.CharField(max_length=10, default="en-gb", db_default="en-gb")
    languages_not_offered = models.JSONField(default=list, blank=True, db_default=[])
    month_first = models.BooleanField(default=False, db_default=False)
    # Until the school has chosen, the printer decides.
    paper = models.CharField(max_length=10, choices=Paper, blank=True, default="", db_default="")
    stores_addresses = models.BooleanField(default=False, db_default=False)

    class Meta:
        ordering = ["name", "pk"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("schools:school", args=[self.pk])

    @property
    def is_opt_out(self) -> bool:
        return self.consent_mode == self.ConsentMode.OPT_OUT

    @property
    def languages(self) -> list[str]:
        """Those that its families can choose."""
        return [code for code, _ in settings.LANGUAGES if code not in self.languages_not_offered]

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.time_zone or settings.TIME_ZONE)

    def today(self) -> date:
        return timezone.localdate(timezone=self.zone)


class SchoolLogo(models.Model):
    """A PNG that we encoded ourselves. An earlier one is kept while a disclosure's copy shows it."""

    school = models.ForeignKey(School, models.CASCADE, related_name="logos")
    digest = models.CharField(max_length=32)
    png = models.BinaryField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["school", "digest"], name="one_logo_per_digest")]


def _zones_in_use() -> list[str]:
    return list(School.objects.order_by().values_list("time_zone", flat=True).distinct())


_zones: ContextVar[Callable[[], list[str]]] = ContextVar("zones", default=_zones_in_use)


@contextmanager
def zones_read_once() -> Iterator[None]:
    """For work that changes no school. A page may use `today_at` a dozen times."""
    token = _zones.set(cache(_zones_in_use))
    try:
        yield
    finally:
        _zones.reset(token)


def days_now() -> tuple[date, tuple[tuple[str, date], ...]]:
    """The site's date, and each time zone in use whose date is another."""
    usual = School().today()
    days = {zone: School(time_zone=zone).today() for zone in _zones.get()()}
    return usual, tuple((zone, day) for zone, day in days.items() if day != usual)


def today_at(school: str) -> Expression:
    """In a query, the date now at each row's school. `school` is the lookup that leads to it."""
    usual, others = days_now()
    elsewhere = [When(Q(**{f"{school}__time_zone": zone}), then=Value(day)) for zone, day in others]
    return Case(*elsewhere, default=Value(usual)) if elsewhere else Value(usual)


def not_over_q(school: School | str, *ends: str) -> Q:
    """None of these end dates has come. The worker acts on one within a minute, but access must not wait."""
    return not_over_on(school.today() if isinstance(school, School) else today_at(school), *ends)


def not_over_on(today: date | Expression, *ends: str) -> Q:
    return Q(*(Q(**{end: None}) | Q(**{f"{end}__gt": today}) for end in ends))


class ClassQuerySet(models.QuerySet["SchoolClass"]):
    def unclosed(self) -> Self:
        """Running, or still to start."""
        return self.filter(Q(is_active=True) | Q(starts_on__isnull=False))

    def close(self, day: date) -> None:
        closing = self.unclosed()
        Enrolment.objects.filter(school_class__in=closing).end(day)
        PlannedEnrolment.objects.filter(school_class__in=closing).delete()
        PlannedTeaching.objects.filter(school_class__in=closing).delete()
        Teaching.objects.filter(school_class__in=closing).update(ends_on=None)
        closing.update(is_active=False, closed_on=day, starts_on=None, ends_on=None)


class SchoolClass(models.Model):
    """A class of one school year. An inactive one is history or is still to start, and gives no access."""

    school = models.ForeignKey(School, models.PROTECT, related_name="classes")
    name = models.CharField(max_length=200)
    roster_id = models.CharField(max_length=255, blank=True)
    is_active = models.BooleanField(default=True)
    closed_on = models.DateField(null=True, blank=True, editable=False)
    # Days that a roster has set. Each is emptied when it comes, and `ends_on` is the first day without it.
    starts_on = models.DateField(null=True, editable=False)
    ends_on = models.DateField(null=True, editable=False)
    # The IDs of its terms in the school's own system, with commas between them.
    term_ids = models.TextField(default="", editable=False)

    objects = ClassQuerySet.as_manager()

    class Meta:
        ordering = ["name", "pk"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("schools:class", args=[self.pk])


class RosterPlace(models.Model):
    """What a roster says of someone's place in a class."""

    # The first day without it. Emptied when that day comes.
    ends_on = models.DateField("due to end on", null=True, editable=False)
    roster_id = models.CharField("ID in the school's system", max_length=255, default="", editable=False)

    class Meta:
        abstract = True


class Teaching(RosterPlace):
    """All who teach a class share its checklist."""

    class Kind(models.TextChoices):
        CLASS_TEACHER = "class_teacher", "Class teacher"
        CO_TEACHER = "co_teacher", "Co-teacher"
        SUBJECT_TEACHER = "subject_teacher", "Subject teacher"

    teacher = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="teachings")
    school_class = models.ForeignKey(SchoolClass, models.CASCADE, related_name="teachings")
    kind = models.CharField(max_length=20, choices=Kind, default=Kind.CLASS_TEACHER)
    # A roster import takes away only the classes that a roster gave.
    from_roster = models.BooleanField(default=False, editable=False)
    # No rating is asked for from before this.
    given_at = models.DateTimeField(default=timezone.now, editable=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["teacher", "school_class"], name="teaches_once")]


class StudentQuerySet(models.QuerySet["Student"]):
    def leave(self, day: date) -> None:
        """They come off their class lists, and the retention period starts."""
        leaving = self.filter(is_active=True)
        Enrolment.objects.filter(student__in=leaving).end(day)
        PlannedEnrolment.objects.filter(student__in=leaving).delete()
        leaving.update(is_active=False, left_on=day)


class Student(models.Model):
    """Has no __str__, so that a name cannot slip into a log. A leaver is inactive, with history kept."""

    class Sex(models.TextChoices):
        FEMALE = "F", gettext_noop("Female")
        MALE = "M", gettext_noop("Male")
        OTHER = "X", gettext_noop("Other")

    school = models.ForeignKey(School, models.PROTECT, related_name="students")
    roster_id = models.CharField("student ID", max_length=255, blank=True)
    # The number that the school goes by, where its system exports students under another ID.
    student_number = models.CharField(max_length=255, default="", editable=False)
    given_name = models.CharField("first name", max_length=200)
    family_name = models.CharField("last name", max_length=200, blank=True)
    birth_date = models.DateField("date of birth", null=True, blank=True)
    sex = models.CharField(max_length=1, choices=Sex, blank=True)
    year_group = models.CharField(max_length=30, blank=True)
    is_active = models.BooleanField(default=True)
    left_on = models.DateField(null=True, blank=True)
    # What the consent record that holds says; None without one. Written only along with a record.
    screening_consent = models.BooleanField(null=True, editable=False)
    training_consent = models.BooleanField(null=True, editable=False)
    on_hold = models.BooleanField(default=False)
    language = models.CharField("family's language", max_length=10, blank=True, default="", db_default="")
    # A roster changes `language` only while it is still what the last roster gave.
    roster_language = models.CharField(
        "family's language in the last roster",
        max_length=10,
        blank=True,
        default="",
        db_default="",
        editable=False,
    )

    objects = StudentQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["school", "roster_id"], condition=~Q(roster_id=""), name="one_student_per_roster_id"
            )
        ]

    @property
    def name(self) -> str:
        return f"{self.given_name} {self.family_name}".strip()


BY_FAMILY_NAME = (Lower("family_name"), Lower("given_name"), "pk")


class EnrolmentQuerySet(models.QuerySet["Enrolment"]):
    def unended(self) -> Self:
        """Those in a class that is still to start, too."""
        return self.filter(ended_on=None)

    def current(self) -> Self:
        return self.unended().filter(school_class__starts_on=None)

    def attended(self) -> Self:
        """Current, with a student who has not left and a class that has not closed."""
        return self.unended().filter(student__is_active=True, school_class__is_active=True)

    def class_names(self, student_ids: Iterable[int]) -> defaultdict[int, list[str]]:
        """By student, in alphabetical order."""
        names = defaultdict(list)
        own = self.filter(student__in=student_ids).order_by("school_class__name")
        for student, name in own.values_list("student", "school_class__name"):
            names[student].append(name)
        return names

    def end(self, day: date) -> None:
        self.unended().update(ended_on=day, ends_on=None)


class Enrolment(RosterPlace):
    student = models.ForeignKey(Student, models.CASCADE, related_name="enrolments")
    school_class = models.ForeignKey(SchoolClass, models.CASCADE, related_name="enrolments")
    # None when it is not known: the day of an import says nothing about when a child joined.
    started_on = models.DateField(null=True, blank=True)
    ended_on = models.DateField(null=True, blank=True)

    objects = EnrolmentQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["school_class", "student"], condition=Q(ended_on=None), name="enrolled_once"
            )
        ]
        indexes = [
            models.Index(fields=["ends_on"], condition=Q(ends_on__isnull=False), name="enrolments_due")
        ]


class PlannedEnrolment(RosterPlace):
    """Becomes an enrolment on its day. Until then nothing but the schedule knows of it."""

    student = models.ForeignKey(Student, models.CASCADE, related_name="planned_enrolments")
    school_class = models.ForeignKey(SchoolClass, models.CASCADE, related_name="planned_enrolments")
    starts_on = models.DateField(db_index=True)


class PlannedTeaching(RosterPlace):
    """Becomes a teaching on its day."""

    teacher = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="planned_teachings")
    school_class = models.ForeignKey(SchoolClass, models.CASCADE, related_name="planned_teachings")
    starts_on = models.DateField()


class Term(models.Model):
    """A term in the school's own system, which a file of changes may give by its ID alone."""

    roster_id = models.CharField(max_length=255, unique=True)
    starts_on = models.DateField(null=True)
    ends_on = models.DateField(null=True)
