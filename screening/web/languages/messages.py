from django.contrib.messages.storage.fallback import FallbackStorage
from django.utils.translation import get_language


class MessagesWithLanguage(FallbackStorage):
    """A message may be shown on a page in another language, so its tag says which it is in."""

    def add(self, level: int, message: str, extra_tags: str | None = "") -> None:
        super().add(level, message, get_language())
