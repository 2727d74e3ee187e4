"""Making and finding a parent's link, whatever it is for."""

import secrets
from datetime import timedelta

from django.db.models import QuerySet
from django.utils import timezone

from screening.accounts.links import digest_of
from screening.models.schools import Student
from screening.models.second_look import ParentLink

LINK_LIFE = timedelta(days=14)


def make_link(student: Student) -> tuple[ParentLink, str]:
    """Returns the link and its token, which cannot be had again."""
    token = secrets.token_urlsafe(24)
    link = student.parent_links.create(token_hash=digest_of(token), expires_at=timezone.now() + LINK_LIFE)
    return link, token


def live_links() -> QuerySet[ParentLink]:
    return ParentLink.objects.filter(revoked_at=None, expires_at__gt=timezone.now())


def link_with(token: str) -> QuerySet[ParentLink]:
    """Live or not."""
    return ParentLink.objects.filter(token_hash=digest_of(token))
