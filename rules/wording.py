"""Text here is always English. Whoever shows it to a family or a teacher translates it."""


def gettext_noop(text: str) -> str:
    """Only puts the text in the catalogues."""
    return text
