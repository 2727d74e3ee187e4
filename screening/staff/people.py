"""Adding staff, changing their roles, and closing a leaver's account."""

from collections.abc import Iterable

from allauth.mfa.models import Authenticator
from allauth.socialaccount.models import SocialAccount
from django.db import IntegrityError, transaction

from screening.accounts import notices
from screening.accounts.changes import log_change
from screening.accounts.standing import lock_current
from screening.casework.second_look.asking import revoke_for_leaver
from screening.mail import outbox
from screening.models.accounts import User
from screening.models.log_kinds import Kind
from screening.models.mail import QueuedMail
from screening.models.schools import School, SchoolClass
from screening.refusal import Refused

_EMAIL_TAKEN = "Another member of staff, or one who has left, has that email address."


@transaction.atomic
def add(
    by: User,
    name: str,
    email: str,
    is_admin: bool,
    schools: Iterable[School],
    led_schools: Iterable[School] = (),
) -> User:
    try:
        person = User.objects.create_user(email, name)
    except IntegrityError:
        raise Refused(_EMAIL_TAKEN) from None
    log_change(by, person, Kind.ADDED)
    _set_roles(by, person, is_admin, schools)
    _set_led_schools(by, person, led_schools)
    return person


@transaction.atomic
def change(
    by: User,
    person: User,
    name: str,
    email: str,
    is_admin: bool,
    schools: Iterable[School],
    led_schools: Iterable[School] = (),
) -> None:
    person = _lock_with_admins(person, stays_admin=is_admin)
    if name != person.name:
        person.name = name
        log_change(by, person, Kind.RENAMED)
    if email != person.email:
        log_change(by, person, Kind.NEW_EMAIL, new_email=email)
        _forget_address(person)
        # Before the change is saved, so that the old address is the one that hears of it.
        notices.tell_about_sign_in(by, person, f"changed the email address for PERSON to {email}")
        person.email = email
    try:
        person.save()
    except IntegrityError:
        raise Refused(_EMAIL_TAKEN) from None
    _set_roles(by, person, is_admin, schools)
    _set_led_schools(by, person, led_schools)


@transaction.atomic
def mark_as_left(by: User, person: User) -> None:
    """Their work stays, under their name. Every way in goes, so that none returns if they do."""
    person = _lock_with_admins(person, stays_admin=False)
    _set_roles(by, person, is_admin=False, schools=[])
    _set_led_schools(by, person, [])
    person.teachings.filter(school_class__in=SchoolClass.objects.unclosed()).delete()
    person.planned_teachings.all().delete()
    revoke_for_leaver(person)
    _forget_address(person)
    Authenticator.objects.filter(user=person).delete()
    person.api_tokens.all().delete()
    # Sessions are tied to the password, even an unusable one.
    person.set_unusable_password()
    person.is_active, person.last_login = False, None
    person.save()
    log_change(by, person, Kind.LEFT)


@transaction.atomic
def bring_back(by: User, person: User) -> None:
    if User.objects.filter(pk=person.pk, is_active=False).update(is_active=True):
        log_change(by, person, Kind.BROUGHT_BACK)


def _lock_with_admins(person: User, stays_admin: bool) -> User:
    """With every admin locked, two who remove each other at once cannot both succeed."""
    admins = list(
        User.objects.filter(is_admin=True, is_active=True).select_for_update(no_key=True).order_by("pk")
    )
    person = lock_current(person)
    if person.is_admin and not stays_admin and not any(each != person and each.has_joined for each in admins):
        raise Refused("This is the only admin who can sign in. First make someone else an admin.")
    return person


def _set_roles(by: User, person: User, is_admin: bool, schools: Iterable[School]) -> None:
    if is_admin != person.is_admin:
        person.is_admin = is_admin
        person.save(update_fields=["is_admin"])
        log_change(by, person, Kind.ADMIN if is_admin else Kind.NOT_ADMIN)
    before, after = set(person.counselled_schools.all()), set(schools)
    for schools_changed, deed in [(after - before, "made PERSON a"), (before - after, "removed PERSON as")]:
        if schools_changed:
            names = ", ".join(sorted(school.name for school in schools_changed))
            notices.tell(notices.counsellors_at(schools_changed), by, person, f"{deed} counsellor at {names}")
    person.counselled_schools.set(after)
    for school in after - before:
        log_change(by, person, Kind.COUNSELLOR, school=school.name)
    for school in before - after:
        log_change(by, person, Kind.NOT_COUNSELLOR, school=school.name)


def _set_led_schools(by: User, person: User, schools: Iterable[School]) -> None:
    before, after = set(person.led_schools.all()), set(schools)
    person.led_schools.set(after)
    for school in before ^ after:
        log_change(by, person, Kind.LEADER if school in after else Kind.NOT_LEADER, school=school.name)


def _forget_address(person: User) -> None:
    """Whoever holds the person's present address gets no way in from it."""
    person.sign_in_links.all().delete()
    person.invited_at = None
    outbox.remove(QueuedMail.objects.filter(to=person.email))
    SocialAccount.objects.filter(user=person).delete()
