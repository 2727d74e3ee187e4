"""For emails to staff that are useless without their link."""

from screening.access.reach import staff_can_reach
from screening.mail.server import mail_is_set_up


def can_email_links() -> bool:
    return mail_is_set_up() and staff_can_reach()
