from celery import shared_task

from screening.casework.digest import send_digests
from screening.casework.progress import setbacks
from screening.casework.progress.reminders import send_reminders
from screening.casework.second_look import drafts
from screening.casework.second_look.asking import email_teachers
from screening.casework.second_look.invitations import answerable


@shared_task
def bring_back_cases() -> None:
    setbacks.bring_back_cases()


@shared_task
def delete_stranded_drafts() -> None:
    drafts.delete_stranded()


@shared_task
def send_casework_mail() -> None:
    """Counsellors' digests, and word to teachers whose re-rating date has come or whose ratings are due."""
    send_digests()
    email_teachers(answerable())
    send_reminders()
