"""Parents' email addresses, at the schools that choose to store them, and what was emailed to them."""

from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_noop

from screening.models.consent import ConsentLetter
from screening.models.mail import Emailed
from screening.models.schools import Student
from screening.models.second_look import RaterInvitation


class ParentAddress(models.Model):
    class State(models.TextChoices):
        """Weakest first. A roster adds and removes only its own."""

        ROSTER = "roster", gettext_noop("From a roster")
        TYPED = "typed", gettext_noop("Typed in")
        # Kept so that the next roster does not bring it back.
        STOPPED = "stopped", gettext_noop("Not used")

    student = models.ForeignKey(Student, models.CASCADE, related_name="parent_addresses", db_index=False)
    address = models.EmailField()
    state = models.CharField(max_length=10, choices=State)

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint(fields=["student", "address"], name="one_row_per_address")]


class ParentEmail(Emailed):
    class Kind(models.TextChoices):
        CONSENT = "consent", gettext_noop("Consent link")
        REMINDER = "reminder", gettext_noop("Reminder")
        # That one was sent shows that there is a case, so admins are never told of it.
        SECOND_LOOK = "second_look", gettext_noop("Second-look link")

    student = models.ForeignKey(Student, models.CASCADE, related_name="parent_emails")
    kind = models.CharField(max_length=12, choices=Kind)
    to = models.EmailField()
    language = models.CharField(max_length=10)
    letter = models.OneToOneField(ConsentLetter, models.CASCADE, null=True, related_name="email")
    invitation = models.OneToOneField(RaterInvitation, models.CASCADE, null=True, related_name="email")
    by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+", db_index=False)
    queued_at = models.DateTimeField(default=timezone.now)
