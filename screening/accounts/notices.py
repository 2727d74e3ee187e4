"""Telling counsellors when an admin opens a way to their students' records, or changes who has one."""

from collections.abc import Iterable
from datetime import timedelta

from django.db.models import QuerySet
from django.urls import reverse
from django.utils import timezone

from screening.access.address import site_address
from screening.access.reach import staff_can_reach
from screening.mail.outbox import queue_mails
from screening.models.accounts import Notice, User
from screening.models.mail import Topic
from screening.models.schools import School

_SHOWN_AGAIN_FOR = timedelta(days=30)


def counsellors_at(schools: Iterable[School]) -> QuerySet[User]:
    counselling = User.counselled_schools.through.objects.filter(school__in=schools)
    return User.objects.filter(pk__in=counselling.values("user"), is_active=True)


def tell_about_sign_in(by: User | None, person: User, deed: str) -> None:
    """If `person` is a counsellor, tells them and those who share a school with them."""
    if by != person:
        tell(counsellors_at(person.counselled_schools.all()), by, person, deed)


def tell(readers: QuerySet[User], by: User | None, person: User, deed: str) -> None:
    """`deed` has PERSON where their name goes, as in "made PERSON a counsellor"."""
    doer = _named(by) if by else "Someone with access to the server"

    def text_for(reader: User) -> str:
        whom = "you" if reader == person else "themselves" if by == person else _named(person)
        return f"{doer} {deed.replace('PERSON', whom, 1)}."

    texts = {reader: text_for(reader) for reader in readers if reader != by}
    Notice.objects.bulk_create(Notice(reader=reader, text=text) for reader, text in texts.items())
    advice = "If you did not expect this, tell whoever answers for data protection at your school."
    if staff_can_reach():
        advice += f"\n\nAll such changes: {site_address()}{reverse('staff:notices')}"
    if invited := User.objects.invited().filter(pk__in=[reader.pk for reader in texts]):
        queue_mails(
            (
                (each.email, "Class Checklist: a change of access", f"{texts[each]}\n\n{advice}")
                for each in invited
            ),
            topic=Topic.ACCESS,
        )


def show_again(reader: User) -> None:
    """For someone who takes their account back: whoever had it may have marked their notices as read."""
    reader.notices.filter(at__gte=timezone.now() - _SHOWN_AGAIN_FOR).update(is_read=False)


def _named(person: User) -> str:
    """An admin can change any name, so the address goes with it."""
    return f"{person.name} ({person.email})"
