"""Whether a member of staff can sign in, is waiting to, or has left."""

from django.db.models import Q
from django.utils import timezone

from screening.models.accounts import INVITATION_LASTS, JOINED, SignInLink, Standing, User
from screening.models.mail import UNDELIVERED, Delivery
from screening.refusal import Refused


def lock_current(person: User) -> User:
    """The person as they are now, held until the transaction ends. Refuses a leaver."""
    current = User.objects.select_for_update(no_key=True).filter(pk=person.pk, is_active=True).first()
    if current is None:
        raise Refused("This person has left. Bring them back first.")
    return current


def standing_q(standing: str) -> Q:
    """The query form of `User.standing`. With none given, everyone who has not left."""
    current = Q(is_active=True)
    waiting = current & ~JOINED
    oldest_live = timezone.now() - INVITATION_LASTS
    by_standing: dict[str, Q] = {
        Standing.ACTIVE: current & JOINED,
        Standing.INVITED: waiting & Q(invited_at__gt=oldest_live),
        Standing.EXPIRED: waiting & Q(invited_at__lte=oldest_live),
        Standing.NOT_INVITED: waiting & Q(invited_at=None),
        Standing.LEFT: ~current,
    }
    return by_standing.get(standing, current)


def uninvited_q() -> Q:
    """Those who have no way in."""
    return standing_q(Standing.NOT_INVITED) | standing_q(Standing.EXPIRED) | _invitation_q(UNDELIVERED)


def awaiting_email_q() -> Q:
    return _invitation_q(Q(delivery=Delivery.WAITING))


def _invitation_q(delivery: Q) -> Q:
    links = SignInLink.objects.filter(delivery, user__isnull=False)
    return standing_q(Standing.INVITED) & Q(pk__in=links.values("user"))
