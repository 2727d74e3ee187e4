"""Searching by name, for students, staff and classes alike."""

from functools import reduce
from operator import or_

from django.db.models import Q
from django.db.models.lookups import Contains

from screening.access.folding import Folded, fold

MOST_WORDS = 6


def every_word_q(text: str, *fields: str) -> Q:
    """Every word is in one of the fields, in any order, with or without its capitals and accents."""
    every_word = Q()
    for word in text.replace(",", " ").split()[:MOST_WORDS]:
        every_word &= reduce(or_, (Q(Contains(Folded(field), fold(word))) for field in fields))
    return every_word


def named_q(text: str, prefix: str = "") -> Q:
    """Every word is in one of the names, in any order; or the whole text is the student's ID or number."""
    if not text.strip():
        return Q()
    by_name = every_word_q(text, f"{prefix}given_name", f"{prefix}family_name")
    return (
        by_name | Q(**{f"{prefix}roster_id": text.strip()}) | Q(**{f"{prefix}student_number": text.strip()})
    )
