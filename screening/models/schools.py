import calendar
from datetime import date
from typing import Self
from zoneinfo import ZoneInfo

from django.conf import settings
from django.db import models
from django.db.models import Case, Expression, Q, Value, When
from django.db.models.functions import Lower
from django.urls import reverse
from django.utils import timezone


class School(models.Model):
    class ConsentMode(models.TextChoices):
        OPT_IN = "opt_in", "Opt-in: only students whose parent has said yes"
        OPT_OUT = "opt_out", "Opt-out: every student unless a parent has said no"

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
    # Until the school has chosen, it keeps the installation's.
    time_zone = models.CharField(max_length=64, blank=True)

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
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.time_zone or settings.TIME_ZONE)

    def today(self) -> date:
        return timezone.localdate(timezone=self.zone)


def today_at(school: str) -> Expression:
    """In a query, the date now at each row's school. `school` is the lookup that leads to it."""
    usual = School().today()
    zones = School.objects.order_by().values_list("time_zone", flat=True).distinct()
    days = {zone: School(time_zone=zone).today() for zone in zones}
    elsewhere = [
        When(Q(**{f"{school}__time_zone": zone}), then=Value(day))
        for zone, day in days.items()
        if day != usual
    ]
    return Case(*elsewhere, default=Value(usual)) if elsewhere else Value(usual)


class SchoolClass(models.Model):
    """A class of one school year. An inactive class is history, and gives its teachers no access."""

    school = models.ForeignKey(School, models.PROTECT, related_name="classes")
    name = models.CharField(max_length=200)
    roster_id = models.CharField(max_length=255, blank=True)
    is_active = models.BooleanField(default=True)
    closed_on = models.DateField(null=True, blank=True, editable=False)

    class Meta:
        ordering = ["name", "pk"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("schools:class", args=[self.pk])


class Teaching(models.Model):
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

    class Meta:
        constraints = [models.UniqueConstraint(fields=["teacher", "school_class"], name="teaches_once")]


class StudentQuerySet(models.QuerySet["Student"]):
    def leave(self, day: date) -> None:
        """They come off their class lists, and the retention period starts."""
        leaving = self.filter(is_active=True)
        Enrolment.objects.filter(student__in=leaving).end(day)
        leaving.update(is_active=False, left_on=day)


class Student(models.Model):
    """Has no __str__, so that a name cannot slip into a log. A leaver is inactive, with history kept."""

    class Sex(models.TextChoices):
        FEMALE = "F", "Female"
        MALE = "M", "Male"
        OTHER = "X", "Other"

    school = models.ForeignKey(School, models.PROTECT, related_name="students")
    roster_id = models.CharField("student ID", max_length=255, blank=True)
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
    def current(self) -> Self:
        return self.filter(ended_on=None)

    def attended(self) -> Self:
        """Current, with a student who has not left and a class that has not closed."""
        return self.current().filter(student__is_active=True, school_class__is_active=True)

    def end(self, day: date) -> None:
        self.current().update(ended_on=day)


class Enrolment(models.Model):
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
