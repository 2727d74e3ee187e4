from datetime import timedelta
from enum import StrEnum
from functools import cached_property
from typing import Any, ClassVar

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.contrib.auth.hashers import UNUSABLE_PASSWORD_PREFIX
from django.db import models
from django.db.models import Q
from django.db.models.functions import Lower
from django.utils import timezone

from screening.models.mail import Emailed
from screening.models.prepared import Prepared, Slot
from screening.models.schools import Teaching

INVITATION_LASTS = timedelta(days=14)
# The query form of `User.has_joined`.
JOINED = Q(last_login__isnull=False) | ~Q(password__startswith=UNUSABLE_PASSWORD_PREFIX)


class Role(StrEnum):
    TEACHER = "teacher"
    COUNSELLOR = "counsellor"
    ADMIN = "admin"
    LEADER = "leader"


class Standing(models.TextChoices):
    ACTIVE = "active", "Active"
    INVITED = "invited", "Invited"
    EXPIRED = "expired", "Invitation expired"
    NOT_INVITED = "not_invited", "Not invited"
    LEFT = "left", "Left"


@Prepared
def _a_teaching(teacher_id: Slot) -> models.QuerySet[Teaching]:
    return Teaching.objects.filter(teacher=teacher_id, school_class__is_active=True)[:1]


class UserManager(BaseUserManager["User"]):
    def create_user(self, email: str, name: str, password: str | None = None, **fields: Any) -> "User":
        """Without a password, the person cannot sign in until they accept an invitation."""
        user = self.model(email=email.strip().lower(), name=name, **fields)
        user.set_password(password)
        user.save()
        return user

    def invited(self) -> models.QuerySet["User"]:
        """Those who may sign in. Being named in a roster is not enough: an admin must have asked them in."""
        return self.filter(JOINED | Q(invited_at__isnull=False), is_active=True)


class User(AbstractBaseUser):
    """A member of staff. A class makes them a teacher, and a school a counsellor or a leader."""

    email = models.EmailField(unique=True)
    name = models.CharField(max_length=200)
    is_active = models.BooleanField(default=True)
    is_admin = models.BooleanField(default=False)
    invited_at = models.DateTimeField(null=True, editable=False)
    language = models.CharField(max_length=10, blank=True, default="", db_default="")
    counselled_schools = models.ManyToManyField("screening.School", related_name="counsellors", blank=True)
    led_schools = models.ManyToManyField("screening.School", related_name="leaders", blank=True)

    USERNAME_FIELD = "email"
    REQUIRED_FIELDS = ["name"]
    objects: ClassVar[UserManager] = UserManager()

    class Meta:
        ordering = ["name", "pk"]
        indexes = [models.Index(Lower("name"), "id", name="staff_by_name")]

    def __str__(self) -> str:
        return self.name

    @property
    def roles(self) -> frozenset[Role]:
        return frozenset(filter(self.holds, Role))

    def holds(self, role: Role) -> bool:
        """Asks the database about this role alone, and only once."""
        if not self.is_active:
            return False
        if role is Role.ADMIN:
            return self.is_admin
        if role is Role.LEADER:
            return self._leads
        return self._teaches if role is Role.TEACHER else self._counsels

    @cached_property
    def _teaches(self) -> bool:
        return bool(_a_teaching.all(self.pk))

    @cached_property
    def _counsels(self) -> bool:
        return self.counselled_schools.exists()

    @cached_property
    def _leads(self) -> bool:
        return self.led_schools.exists()

    @property
    def has_joined(self) -> bool:
        """Someone who signs in with Google or Microsoft may never choose a password."""
        return self.last_login is not None or self.has_usable_password()

    @property
    def standing(self) -> Standing:
        if not self.is_active:
            return Standing.LEFT
        if self.has_joined:
            return Standing.ACTIVE
        if self.invited_at is None:
            return Standing.NOT_INVITED
        return Standing.INVITED if timezone.now() < self.invited_at + INVITATION_LASTS else Standing.EXPIRED

    def unread_notices(self) -> list["Notice"]:
        return list(self.notices.filter(is_read=False))


class Notice(models.Model):
    """Tells a counsellor of a change to who can reach their students' records."""

    reader = models.ForeignKey(User, models.CASCADE, related_name="notices")
    text = models.TextField()
    at = models.DateTimeField(default=timezone.now)
    is_read = models.BooleanField(default=False)

    class Meta:
        ordering = ["-pk"]


class SignInLink(Emailed):
    """Lets its holder choose a password, once. Only the token's hash is kept."""

    # None for a link that creates the first admin.
    user = models.ForeignKey(User, models.CASCADE, null=True, related_name="sign_in_links")
    digest = models.CharField(max_length=64, unique=True)
    expires_at = models.DateTimeField()


class FailedSignIn(models.Model):
    network = models.CharField(max_length=50)
    at = models.DateTimeField(default=timezone.now)

    class Meta:
        indexes = [models.Index(fields=["network", "at"])]
