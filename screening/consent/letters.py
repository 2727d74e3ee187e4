"""Making and cancelling the letters and links by which parents answer.

A letter has two keys. Its token, in the QR code, is too long to guess. Its code is short enough to type, so
`opening` limits wrong ones.
"""

import hashlib
import secrets
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from django.db import transaction
from django.urls import reverse
from django.utils import timezone

from screening.access.address import site_address
from screening.access.reach import require_families_can_reach
from screening.audit import log
from screening.consent.notice import wording_now
from screening.languages import language_of
from screening.mail.families import take_back
from screening.models.accounts import User
from screening.models.consent import ConsentLetter, Wording
from screening.models.families import ParentEmail
from screening.models.schools import School, Student
from screening.refusal import Refused
from screening.schools.locks import locked

# No vowels, so no words; and nothing that is read as 0 or 1.
CODE_ALPHABET = "23456789BCDFGHJKMNPQRSTVWXYZ"
CODE_LENGTH = 12
MOST_LETTERS = 5_000


@dataclass(frozen=True)
class NewLetter:
    """The only place where a letter's keys are ever in the clear."""

    row: ConsentLetter
    token: str
    code: str

    @property
    def link(self) -> str:
        return site_address() + reverse("parents:question", args=[self.token])


def token_hash(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()


def code_hash(code: str) -> str:
    """Slow, against someone with a backup; and with no key of the site's, so letters outlast a new one."""
    return hashlib.pbkdf2_hmac("sha256", code.encode(), b"consent letter", 2_000).hex()


def letters_to_print(by: User, school: School, students: Sequence[Student]) -> list[NewLetter]:
    """Each in its family's language."""
    if len(students) > MOST_LETTERS:
        raise Refused(f"Print at most {MOST_LETTERS:,} letters at a time. Print them a class at a time.")
    wordings = {each: wording_now(school, each) for each in set(map(language_of, students))}
    return make_letters(by, [(each, wordings[language_of(each)]) for each in students])


@transaction.atomic
def make_letters(by: User | None, wanted: Iterable[tuple[Student, Wording | None]]) -> list[NewLetter]:
    """One with a wording is for printing, and has a code too."""
    made = []
    for student, wording in wanted:
        token = secrets.token_hex(16)
        code = "".join(secrets.choice(CODE_ALPHABET) for _ in range(CODE_LENGTH)) if wording else ""
        row = ConsentLetter(
            student=student,
            school_id=student.school_id,
            token_hash=token_hash(token),
            code_hash=code_hash(code) if code else None,
            wording=wording,
            made_by=by,
        )
        made.append(NewLetter(row, token, code))
    if not all(each.code for each in made):
        # A printed letter has its slip, whoever can reach the site.
        require_families_can_reach()
    ConsentLetter.objects.bulk_create(each.row for each in made)
    log.record(by, log.Action.EXPORTED, log.Kind.CONSENT_LETTER, [each.row.student_id for each in made])
    return made


@transaction.atomic
def cancel_letter(by: User, letter: ConsentLetter) -> None:
    """Answers that were given by it stay."""
    locked(Student.objects.filter(pk=letter.student_id)).first()
    if ConsentLetter.objects.filter(pk=letter.pk, cancelled_at=None).update(cancelled_at=timezone.now()):
        take_back(ParentEmail.objects.filter(letter=letter))
        log.record(by, log.Action.CHANGED, log.Kind.CONSENT_LETTER, [letter.student_id])
