"""One-time links: an invitation, a password reset and the first admin's all end in choosing a password."""

import hashlib
import secrets
from collections.abc import Callable, Sequence
from datetime import timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext

from screening.access.address import site_address
from screening.access.reach import require_staff_can_reach
from screening.accounts import notices
from screening.accounts.changes import log_change
from screening.languages import written_for
from screening.mail.outbox import Message, queue_mails, withdraw
from screening.models.accounts import JOINED, SignInLink, User
from screening.models.log_kinds import Kind
from screening.models.mail import Topic
from screening.refusal import Refused

RESET_LASTS = timedelta(hours=24)
_SPENT = "This link has just been used or replaced."


def make_links(
    people: Sequence[User | None], lasts: timedelta, email: Callable[[User, str], Message] | None = None
) -> list[str]:
    """With `email`, which words the message for a person and their link, each is also mailed."""
    tokens = [secrets.token_urlsafe(24) for _ in people]
    links = [site_address() + reverse("sign_in_link", args=[token]) for token in tokens]
    expires_at = timezone.now() + lasts
    records = [
        SignInLink(user=person, digest=digest_of(token), expires_at=expires_at)
        for person, token in zip(people, tokens, strict=True)
    ]
    if email:
        queue_mails(
            map(email, filter(None, people), links),
            followed_by=records,
            useful_for=lasts,
            is_secret=True,
            topic=Topic.SIGN_IN,
        )
    SignInLink.objects.bulk_create(records)
    return links


def cancel(links: QuerySet[SignInLink]) -> None:
    withdraw(links)
    links.delete()


def find_link(token: str) -> SignInLink | None:
    live = SignInLink.objects.filter(digest=digest_of(token), expires_at__gt=timezone.now())
    link = live.select_related("user").first()
    if link is None:
        return None
    return link if (link.user.is_active if link.user else not _has_admin()) else None


def first_admin_link() -> str | None:
    """A new link for as long as no admin can sign in."""
    return None if _has_admin() else make_links([None], RESET_LASTS)[0]


def reset_email(person: User, link: str) -> Message:
    with written_for(person):
        body = render_to_string("accounts/reset_email.txt", {"person": person, "link": link})
        return person.email, gettext("Choose a new password for Class Checklist"), body


@transaction.atomic
def request_reset(email: str) -> None:
    """Anyone may ask, so this cancels no earlier link and says nothing of whether the address is known."""
    require_staff_can_reach()
    if person := User.objects.invited().filter(email=email).first():
        [link] = make_links([person], RESET_LASTS)
        queue_mails([reset_email(person, link)], useful_for=RESET_LASTS, is_secret=True, topic=Topic.SIGN_IN)


@transaction.atomic
def choose_password(link: SignInLink, person: User, password: str) -> None:
    _spend(link)
    set_password(person, password)
    notices.show_again(person)


@transaction.atomic
def set_password(person: User, password: str) -> None:
    """A session is tied to the password that it began under, so this also ends the person's sessions."""
    person.set_password(password)
    person.save(update_fields=["password"])
    cancel(person.sign_in_links.all())
    person.api_tokens.all().delete()
    log_change(person, person, Kind.PASSWORD)


@transaction.atomic
def create_first_admin(link: SignInLink, name: str, email: str, password: str) -> User:
    _spend(link)
    # A roster imported by command may already have named them as a teacher.
    fields = {"name": name, "is_admin": True, "is_active": True}
    admin, _ = User.objects.update_or_create(email=email, defaults=fields)
    log_change(None, admin, Kind.FIRST_ADMIN)
    notices.tell_about_sign_in(None, admin, "chose a new password for PERSON")
    set_password(admin, password)
    return admin


def _spend(link: SignInLink) -> None:
    """Use up a link and its holder's others. Of two requests at once, the second finds them gone."""
    held = SignInLink.objects.filter(user=link.user)
    if link not in list(held.select_for_update().order_by("pk")):
        raise Refused(_SPENT)
    cancel(held)


def _has_admin() -> bool:
    return User.objects.filter(JOINED, is_admin=True, is_active=True).exists()


def digest_of(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()
