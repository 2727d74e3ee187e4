"""The chapters, in order. tests/privacy/test_record_document.py fails if a table or field is in none."""

from typing import NamedTuple

from django.utils.translation import gettext as _

from screening.privacy.record import Record
from screening.web.privacy.presenters import cases, checklists, child, plans, second_look
from screening.web.privacy.presenters.blocks import Block


class Chapter(NamedTuple):
    title: str
    explanation: str
    blocks: list[Block]


def chapters_of(record: Record) -> list[Chapter]:
    """A chapter with nothing held has no blocks."""
    chapters = [
        (_("About your child"), "", child.details),
        (_("Your consent"), "", child.consent),
        (
            _("Checklists"),
            _(
                "A checklist has 13 questions about attention and activity. A teacher's answers give a "
                "result. “Review” asks the counsellor to take a closer look. “Watch” is one yes short "
                "of that."
            ),
            checklists.checklists,
        ),
        (
            _("The counsellor's notes and decisions"),
            _("A case is the counsellor's closer look at one child."),
            cases.cases,
        ),
        (_("Questions to teachers and parents"), "", second_look.questions),
        (_("Help at school"), "", plans.plans),
        (_("Letters and referrals"), "", cases.documents),
        (_("Tests and assessments"), "", cases.assessments),
        (_("Who has used this record"), "", child.readers),
    ]
    return [Chapter(title, words, list(filter(None, blocks(record)))) for title, words, blocks in chapters]
