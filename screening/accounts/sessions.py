from django.contrib.auth import SESSION_KEY
from django.contrib.sessions.models import Session

from screening.models.accounts import User


def end_sessions(person: User, but: str | None = None) -> None:
    """Sign a person out everywhere, for a change to how they sign in that leaves their password alone."""
    others = Session.objects.exclude(pk=but).iterator()
    theirs = [each.pk for each in others if each.get_decoded().get(SESSION_KEY) == str(person.pk)]
    Session.objects.filter(pk__in=theirs).delete()
