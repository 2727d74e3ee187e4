from django.utils.translation import gettext_noop

from config.formats.shared import *  # noqa: F403

# Django's Hindi misspells these. Marking them puts them in our catalogue, which is read first.
_RESPELT = gettext_noop("September"), gettext_noop("November"), gettext_noop("December")
