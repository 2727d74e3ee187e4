"""How answers reached the record: in which language, and whether someone else typed them in."""

from dataclasses import dataclass
from typing import Any

from django.conf import settings
from django.db import models
from django.utils.translation import get_language, gettext, gettext_noop

from screening.models.accounts import User
from screening.models.event_kinds import Event

# Not one of the product's wordings: an interpreter's own, say.
OTHER_LANGUAGE = "other"
_NAMES = {"en": "English", "es": "Spanish", "hi": "Hindi", OTHER_LANGUAGE: "another language"}


class Way(models.TextChoices):
    PAPER = "paper", gettext_noop("On paper")
    PHONE = "phone", gettext_noop("By phone")
    INTERPRETER = "interpreter", gettext_noop("Through an interpreter")


_TYPED: dict[str, str] = {
    Way.PAPER: gettext_noop("Given on paper, and typed in by %(name)s."),
    Way.PHONE: gettext_noop("Given by phone, and typed in by %(name)s."),
    Way.INTERPRETER: gettext_noop("Given through an interpreter, and typed in by %(name)s."),
}


@dataclass(frozen=True)
class Giving:
    """With no `typed_by`, the rater entered the answers themselves. An empty language is not known."""

    language: str = ""
    given_how: str = ""
    typed_by: User | None = None

    @classmethod
    def on_screen(cls) -> "Giving":
        """In the language of the page that was sent."""
        return cls(get_language())


NOT_SAID = Giving()


class Given(models.Model):
    """The rater is always whoever gave the answers, and never whoever typed them in."""

    language = models.CharField(
        "language of the questions", max_length=10, blank=True, default="", db_default=""
    )
    given_how = models.CharField(max_length=12, choices=Way, blank=True, default="", db_default="")
    typed_by = models.ForeignKey(
        settings.AUTH_USER_MODEL,
        models.PROTECT,
        null=True,
        related_name="+",
        db_index=False,
        verbose_name="typed in by",
    )

    class Meta:
        abstract = True

    def note_giving(self, giving: Giving) -> None:
        self.language, self.given_how, self.typed_by = giving.language, giving.given_how, giving.typed_by

    @property
    def language_in_words(self) -> str:
        return _NAMES.get(self.language.partition("-")[0], "") or self.language

    @property
    def is_translated(self) -> bool:
        return self.language_in_words not in ("", _NAMES["en"], _NAMES[OTHER_LANGUAGE])

    @property
    def who_typed(self) -> str:
        """For a teacher, in their language."""
        return gettext(_TYPED[self.given_how]) % {"name": self.typed_by.name} if self.typed_by else ""

    @property
    def how_given(self) -> str:
        """For a counsellor. Empty for answers that the rater entered in English."""
        typed = _TYPED[self.given_how] % {"name": self.typed_by.name} if self.typed_by else ""
        is_foreign = self.language_in_words not in ("", _NAMES["en"])
        return f"{typed} Answered in {self.language_in_words}.".strip() if is_foreign else typed

    @property
    def event_parameters(self) -> dict[str, Any]:
        """Adds who typed them to a line of a case's history."""
        if not self.typed_by_id:
            return {}
        return {"also": [Event(f"given_{self.given_how}")], "typist": self.typed_by and self.typed_by.name}
