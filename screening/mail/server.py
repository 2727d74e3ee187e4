"""Which mail server the site uses."""

from django.conf import settings


def mail_is_set_up() -> bool:
    return settings.MAIL_CONFIGURED  # noqa: TID251
