"""The address under which each of a bundle's teachers signs in."""

import re
from collections.abc import Mapping

from screening.imports.rosters.reading import values
from screening.imports.rosters.reading.bundle_files import Bundle
from screening.imports.rosters.reading.bundle_rows import Person, PersonKey
from spreadsheets import Question, TableError

NONE, SECONDARY = "none", "secondary"
_USERNAME = re.compile(r"[\w.'+-]{1,64}")
_DOMAIN = re.compile(r"([a-z0-9-]{1,63}\.){1,8}[a-z0-9-]{2,63}")


def addresses(teachers: Mapping[PersonKey, Person], bundle: Bundle) -> dict[PersonKey, str]:
    """The school's own address. A private one is used only if the admin says so, or there is no user name."""
    found, bare = {}, {}
    for key, person in teachers.items():
        email, username = ("".join(values.emails(cell)[:1]) for cell in (person.email, person.username))
        found[key] = username or email if bundle.signs_in_by_username else email or username
        has_no_domain = _USERNAME.fullmatch(person.username) and not person.entry.has_left
        if has_no_domain and (bundle.signs_in_by_username or not email):
            bare[key] = person.username.lower()
    if not bare:
        return found
    has_private = any(found[key] for key in bare)
    question = Question(
        "domain",
        "Teachers sign in with their school email address, and the file gives only their user names. "
        f"What comes after the @? Answer “{NONE}” to leave these teachers out"
        + (f", or “{SECONDARY}” to use their secondary addresses." if has_private else "."),
        examples=list(bare.values())[:3],
    )
    domain = (bundle.account.ask(question, None if has_private else NONE) or NONE).strip().lower().lstrip("@")
    if domain == SECONDARY:
        return found
    if domain != NONE and (len(domain) > 180 or not _DOMAIN.fullmatch(domain)):
        raise TableError(f'"{domain[:60]}" is not a domain. Write it like school.example.org.')
    return found | {key: "" if domain == NONE else f"{name}@{domain}" for key, name in bare.items()}
