"""Letting staff in, and back in. A new link from an admin cancels the person's earlier ones."""

from functools import partial

from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet
from django.template.loader import render_to_string
from django.utils import timezone
from django.utils.translation import gettext

from screening.access.address import site_address
from screening.access.reach import require_staff_can_reach
from screening.accounts import links, notices, single_sign_on, two_step
from screening.accounts.changes import log_change
from screening.accounts.standing import lock_current
from screening.audit import log
from screening.languages import schools_of, written_for
from screening.mail.outbox import Message
from screening.mail.server import mail_is_set_up
from screening.models.accounts import INVITATION_LASTS, JOINED, SignInLink, User
from screening.models.schools import School
from screening.refusal import Refused

Invitation = tuple[User, str]
# SQLite limits the values in one statement.
_BATCH = 5000


@transaction.atomic
def new_link(by: User | None, person: User, by_email: bool = False) -> str:
    """An invitation or, for someone who has joined, a password reset."""
    _check_mail(by_email)
    # A link for oneself, or from a command, can be opened on the spot.
    if by_email or by not in (None, person):
        require_staff_can_reach()
    person = lock_current(person)
    if person.has_joined:
        links.cancel(person.sign_in_links.all())
        deed = "asked the site to email a password reset to" if by_email else "made a password reset link for"
        notices.tell_about_sign_in(by, person, f"{deed} PERSON")
        [link] = links.make_links([person], links.RESET_LASTS, links.reset_email if by_email else None)
        log_change(by, person, log.Kind.RESET if by_email else log.Kind.RESET_LINK)
    else:
        [(_, link)] = _invite(by, [person], by_email)
        log_change(by, person, log.Kind.INVITATION if by_email else log.Kind.INVITATION_LINK)
    return link


@transaction.atomic
def invite_all(by: User, people: QuerySet[User], by_email: bool) -> list[Invitation]:
    """Invite those of `people` who have not joined."""
    _check_mail(by_email)
    require_staff_can_reach()
    waiting = list(people.filter(is_active=True).exclude(JOINED))
    invitations = []
    for start in range(0, len(waiting), _BATCH):
        invitations += _invite(by, waiting[start : start + _BATCH], by_email)
    if invitations:
        what = log.Kind.INVITATIONS if by_email else log.Kind.INVITATION_LINKS
        log.record(by, log.Action.CHANGED, what, count=len(invitations))
    return invitations


@transaction.atomic
def reset_two_step(by: User | None, person: User) -> None:
    if two_step.is_on(person):
        notices.tell_about_sign_in(by, person, "removed two-step sign-in for PERSON")
    two_step.reset(by, person)


@transaction.atomic
def unlink(by: User, person: User) -> None:
    if providers := " and ".join(single_sign_on.linked_providers(person)):
        notices.tell_about_sign_in(by, person, f"unlinked PERSON from signing in with {providers}")
    single_sign_on.unlink(by, person)


def _invite(by: User | None, people: list[User], by_email: bool) -> list[Invitation]:
    invited = User.objects.filter(pk__in=[person.pk for person in people])
    invited.update(invited_at=timezone.now())
    links.cancel(SignInLink.objects.filter(user__in=invited))
    if not by_email:
        # Whoever is shown the link can become that counsellor.
        for person in invited.exclude(counselled_schools=None):
            colleagues = notices.counsellors_at(person.counselled_schools.all()).filter(JOINED)
            notices.tell(colleagues, by, person, "made an invitation link for PERSON, a counsellor")
    email = partial(_invitation_email, by, schools_of([each.pk for each in people])) if by_email else None
    made = links.make_links(people, INVITATION_LASTS, email)
    return list(zip(people, made, strict=True))


def _invitation_email(by: User | None, schools: dict[int, School], person: User, link: str) -> Message:
    context = {
        "by": by,
        "person": person,
        "link": link,
        "days": INVITATION_LASTS.days,
        "site": site_address(),
        "providers": [app["name"] for app in settings.SOCIALACCOUNT_PROVIDERS["openid_connect"]["APPS"]],
    }
    with written_for(person, schools[person.pk]):
        body = render_to_string("staff/invitation_email.txt", context)
        return person.email, gettext("Your invitation to Class Checklist"), body


def _check_mail(by_email: bool) -> None:
    if by_email and not mail_is_set_up():
        raise Refused("No mail server is set, so nothing can be emailed. Make a link instead.")
