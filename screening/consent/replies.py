"""Answers that come by a letter: from the parent online, or on its slip."""

import re

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from screening.audit import log
from screening.consent.opening import working_letters
from screening.consent.recording import apply_answer, delete_drafts
from screening.consent.standing import Source, is_same_parent, overruled, record_that_holds, voices
from screening.models.accounts import User
from screening.models.consent import ANSWERS, ConsentLetter, ConsentRecord, Wording
from screening.models.schools import BY_FAMILY_NAME, School, Student
from screening.refusal import Refused
from screening.schools.locks import locked

# Far more than any family changes its mind, and an end to what the holder of a letter can store.
MOST_ANSWERS_A_LETTER = 50


@transaction.atomic
def answer_online(letter: ConsentLetter, answer: str, name: str, relationship: str, wording: Wording) -> None:
    student = _lock(letter.student_id)
    used = ConsentRecord.objects.filter(student=student, letter=letter).count()
    if used >= MOST_ANSWERS_A_LETTER or not working_letters().filter(pk=letter.pk).exists():
        raise Refused(_("This letter no longer works, so your answer was not saved. Please tell the school."))
    said = {"parent_name": name, "relationship": relationship, "letter": letter, "wording": wording}
    _add(student, answer, source=Source.ONLINE, **said)
    if answer == "no":
        delete_drafts([student.pk])


@transaction.atomic
def enter_slip(
    by: User, student_id: int, answer: str, letter: ConsentLetter | None = None
) -> ConsentRecord | None:
    """None if that slip is in already. Without its letter, it is taken to be of the last one printed."""
    student = _lock(student_id)
    printed = student.consent_letters.exclude(wording=None).order_by("pk")
    letter = letter or printed.filter(school=student.school).last()
    said = {"recorded_by": by, "letter": letter, "wording": letter and letter.wording}
    return _add(student, answer, source=Source.SLIP, **said)


@transaction.atomic
def undo_slip(by: User, slip: ConsentRecord) -> None:
    student = _lock(slip.student_id)
    if student.consent_records.filter(pk=slip.pk, source=Source.SLIP, undone_at=None).update(
        undone_at=timezone.now()
    ):
        _settle(by, student)


def slip_number(letter: ConsentLetter, answer: str) -> str:
    """For the barcode beside one box. Digits are the same on every keyboard, and these open nothing."""
    return f"{letter.pk:07}{list(ANSWERS).index(answer) + 1}{int(letter.token_hash[:8], 16) % 10_000:04}"


def read_slip_number(school: School, scanned: str) -> tuple[ConsentLetter, str]:
    number = scanned.strip()
    found = re.fullmatch(r"([0-9]{7,12})[0-9]{5}", number)
    letter = found and ConsentLetter.objects.select_related("student").filter(pk=found[1]).first()
    answers = [each for each in ANSWERS if letter and slip_number(letter, each) == number]
    if not (letter and answers):
        raise Refused("That is not a slip's barcode. Scan the one beside the box that is ticked.")
    if letter.student.school_id != school.pk:
        raise Refused("That slip is for a student at another school. Nothing was recorded.")
    if letter.cancelled_at:
        raise Refused("That letter was cancelled. If the slip is genuine, enter it by the student's name.")
    return letter, answers[0]


def disagreements(among: QuerySet[Student]) -> list[tuple[Student, list[ConsentRecord]]]:
    """Students with a yes that meets a "no" and that the office has yet to look at, each with every voice."""
    # The queries only narrow the search, and `overruled` decides.
    same = {field: OuterRef(field) for field in ("student", "letter", "parent_name", "relationship")}
    changed_mind = ConsentRecord.objects.filter(pk__gt=OuterRef("pk"), source=Source.ONLINE, **same)
    yeses = ConsentRecord.objects.filter(
        Q(training=True) | Q(screening__gt=OuterRef("screening_consent")),
        ~Exists(changed_mind),
        student=OuterRef("pk"),
        screening=True,
        reviewed_at=None,
        undone_at=None,
    ).exclude(source=Source.SCHOOL)
    students = among.filter(Exists(yeses), training_consent=False, is_active=True).select_related("school")
    return [
        (each, voices(each.consent_records.all(), each.school))
        for each in students.prefetch_related("consent_records").order_by(*BY_FAMILY_NAME)
        if any(not yes.reviewed_at for yes in overruled(each.consent_records.all(), each.school))
    ]


@transaction.atomic
def keep_the_no(by: User, student_id: int, last_seen: int) -> None:
    """Ends a disagreement's place on the list. An answer later than the record `last_seen` keeps it there."""
    student = _lock(student_id)
    seen = [
        each.pk for each in overruled(student.consent_records.all(), student.school) if each.pk <= last_seen
    ]
    if student.consent_records.filter(pk__in=seen, reviewed_at=None).update(reviewed_at=timezone.now()):
        log.record(by, log.Action.CHANGED, log.Kind.CONSENT, [student_id])


def _lock(student_id: int) -> Student:
    return locked(Student.objects.select_related("school")).get(pk=student_id)


def _add(student: Student, answer: str, **said: object) -> ConsentRecord | None:
    screening, training = ANSWERS[answer]
    new = ConsentRecord(
        student=student, dated=student.school.today(), screening=screening, training=training, **said
    )
    if any(_repeats(new, each) for each in voices(student.consent_records.all(), student.school)):
        return None
    new.save()
    _settle(new.recorded_by, student)
    return new


def _repeats(new: ConsentRecord, old: ConsentRecord) -> bool:
    is_alike = (new.answer, new.letter_id, new.wording_id) == (old.answer, old.letter_id, old.wording_id)
    return is_alike and (is_same_parent(new, old) or new.source == old.source == Source.SLIP)


def _settle(by: User | None, student: Student) -> None:
    held = record_that_holds(student.consent_records.all(), student.school)
    apply_answer([student.pk], *(held.answer if held else (None, None)))
    log.record(by, log.Action.CHANGED, log.Kind.CONSENT, [student.pk])
