from datetime import date
from typing import ClassVar

from django.conf import settings
from django.db import models
from django.db.models import F, Q
from django.urls import reverse
from django.utils import timezone

from screening.models.mail import Emailed
from screening.models.prepared import Slot
from screening.models.schools import School, SchoolClass, today_at


class WindowManager(models.Manager["Window"]):
    def get_queryset(self) -> models.QuerySet["Window"]:
        # Whether a window is open depends on the day at its school.
        return super().get_queryset().select_related("school")

    def open(self) -> models.QuerySet["Window"]:
        today = today_at("school")
        return self.filter(opens_on__lte=today, closes_on__gte=today, was_to_close_on=None)

    def covering(self, school_class: SchoolClass) -> models.QuerySet["Window"]:
        return self.covering_ids(school_class.pk, school_class.school_id)

    def covering_ids(self, class_id: int | Slot, school_id: int | Slot) -> models.QuerySet["Window"]:
        chosen_in = Window.chosen_classes.through.objects.filter(schoolclass=class_id).values("window_id")  # type: ignore[misc]
        return self.filter(Q(every_class=True) | Q(pk__in=chosen_in), school=school_id)  # type: ignore[misc]


class Window(models.Model):
    class Mode(models.TextChoices):
        WHOLE_CLASS = "whole_class", "Whole class"
        CONCERN_ONLY = "concern_only", "Only students of concern"

    school = models.ForeignKey(School, models.PROTECT, related_name="windows")
    name = models.CharField(max_length=100)
    opens_on = models.DateField()
    closes_on = models.DateField()
    # Set only while it is closed by hand. `closes_on` is then the day on which that was done.
    was_to_close_on = models.DateField(null=True, editable=False)
    mode = models.CharField(max_length=20, choices=Mode, default=Mode.WHOLE_CLASS)
    # Every class includes those that are added while the window is open.
    every_class = models.BooleanField(default=True)
    chosen_classes = models.ManyToManyField(SchoolClass, related_name="+", blank=True)
    reminds_before_closing = models.BooleanField(default=True)

    objects: ClassVar[WindowManager] = WindowManager()

    class Meta:
        ordering = ["-opens_on", "-pk"]
        constraints = [
            models.CheckConstraint(condition=Q(closes_on__gte=F("opens_on")), name="window_dates_in_order")
        ]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("windows:window", args=[self.pk])

    @property
    def is_open(self) -> bool:
        return not (self.is_upcoming or self.has_closed)

    @property
    def is_upcoming(self) -> bool:
        return self.school.today() < self.opens_on

    @property
    def has_closed(self) -> bool:
        return self.was_to_close_on is not None or self.closes_on < self.school.today()

    @property
    def reopens_until(self) -> date:
        """The last day that was planned, or today if that has passed."""
        return max(self.was_to_close_on or self.closes_on, self.school.today())


class Reminder(Emailed):
    """An email to a teacher who had not finished. Nobody gets two about one window in a day."""

    window = models.ForeignKey(Window, models.CASCADE, related_name="reminders", db_index=False)
    teacher = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    # The day on which it was queued. `delivery` says whether it went.
    sent_on = models.DateField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["window", "teacher", "sent_on"], name="reminded_once")]


class SignOff(models.Model):
    """Where only students of concern are rated, a teacher's word that the class is finished."""

    window = models.ForeignKey(Window, models.CASCADE, related_name="sign_offs")
    school_class = models.ForeignKey(SchoolClass, models.CASCADE, related_name="+")
    by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["window", "school_class"], name="signed_off_once")]


class YearStart(models.Model):
    """Kept so that a school year is not started twice."""

    school = models.ForeignKey(School, models.CASCADE, related_name="+")
    by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    day = models.DateField()

    class Meta:
        ordering = ["-day"]
