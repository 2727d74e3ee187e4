"""The recovery key: an age identity, of which the server keeps only the public half."""

import re
from types import ModuleType
from typing import Any

from screening.refusal import Refused

PREFIX = "AGE-SECRET-KEY-1"
_LENGTH = 58
# A key never has the first of each pair, so whoever types one has misread the second.
_MISREAD = str.maketrans("OBI1", "08LL")
MISTYPED = "That is not a whole recovery key. Check it against the sheet, one group at a time."


def age() -> ModuleType:
    try:
        import pyrage
    except ModuleNotFoundError as error:
        raise Refused(
            "Encrypted backups do not work with the ARM build of Python for Windows. "
            "Run the site with the x86-64 build, which works on the same computer."
        ) from error
    return pyrage


def new_identity() -> Any:
    return age().x25519.Identity.generate()


def typed_identity(typed: str) -> Any:
    """Case, spaces, dashes and the prefix do not matter. The key's own checksum catches a slip."""
    characters = re.sub(r"[\W_]", "", typed.upper())
    body = re.sub("^AGESECRETKEY.", "", characters).translate(_MISREAD)
    if len(body) != _LENGTH:
        raise Refused(MISTYPED)
    try:
        return age().x25519.Identity.from_str(PREFIX + body)
    except age().IdentityError:
        raise Refused(MISTYPED) from None


def label_of(public_key: str) -> str:
    """On the sheet and in each file's name, to tell which sheet opens which backup."""
    return public_key[-6:]
