"""Text here is English. Whoever shows it to a family or a teacher translates it, or passes a `Translate`."""

from collections.abc import Callable, Sequence

Translate = Callable[[str], str]


def gettext_noop(text: str) -> str:
    """Only puts the text in the catalogues."""
    return text


AND = gettext_noop("%(others)s and %(last)s")
OR = gettext_noop("%(others)s or %(last)s")


def listed(words: Sequence[str], joint: str, translate: Translate) -> str:
    if len(words) < 2:
        return "".join(words)
    return translate(joint) % {"others": ", ".join(words[:-1]), "last": words[-1]}
