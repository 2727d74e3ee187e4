"""Emailing a link to a family. The message names no child and no subject: the page that it opens does."""

from collections.abc import Sequence

from django.db.models import QuerySet
from django.utils.translation import gettext

from screening.languages import language_of, written_for
from screening.mail import outbox
from screening.mail.server import mail_is_set_up
from screening.models.families import ParentEmail
from screening.models.mail import Topic
from screening.models.schools import School
from screening.refusal import Refused

Kind = ParentEmail.Kind


def queue_links(emails: Sequence[tuple[ParentEmail, str]]) -> None:
    """Takes unsaved records, each with its link. The caller has locked their students."""
    if not mail_is_set_up():
        raise Refused("This site has no mail server, so nothing can be emailed.")
    messages = []
    for email, link in emails:
        email.language = language_of(email.student)
        with written_for(email.student):
            messages.append((email.to, *_message(email.kind, email.student.school, link)))
    records = [email for email, _ in emails]
    is_private = any(each.kind == Kind.SECOND_LOOK for each in records)
    topic = Topic.PRIVATE if is_private else Topic.CONSENT
    outbox.queue_mails(messages, followed_by=records, is_secret=True, topic=topic)
    ParentEmail.objects.bulk_create(records)


def take_back(emails: QuerySet[ParentEmail]) -> None:
    """Those that are still in the outbox."""
    outbox.withdraw(emails.exclude(mail=None))


def _message(kind: str, school: School, link: str) -> tuple[str, str]:
    name = {"school": school.name}
    subject = gettext("A message from %(school)s") % name
    if kind == Kind.REMINDER:
        subject = gettext("A reminder from %(school)s") % name
        request = gettext("%(school)s has not had your answer yet. Please open this link:") % name
    elif kind == Kind.CONSENT:
        request = gettext("%(school)s has a question for you. Please open this link:") % name
    else:
        request = gettext("%(school)s has some questions for you. Please open this link:") % name
    paragraphs = [
        gettext("Dear parent or carer,"),
        f"{request}\n{link}",
        gettext(
            "The page says which child it is about. If you have more than one child at the school, "
            "you may get a message for each. Please open every one."
        ),
        gettext("The link is only for you, so please do not pass it on."),
        gettext("Please do not reply to this email. If you need help, or it is not for you, ask the school."),
        "\n".join(filter(None, (school.name, school.phone))),
    ]
    return subject, "\n\n".join(paragraphs) + "\n"
