"""A class checklist on paper: the short code for each row, and a counsellor typing a teacher's rows in.

The items are lettered as printed. "ADM2" is items A, D and M, which get in the way quite a lot.
"""

import re
from string import ascii_uppercase

from django.db import transaction

from rules.items import ITEMS
from screening.access import scope
from screening.checklists.rateable import lock_student_in
from screening.checklists.saving import save_class_row
from screening.models.accounts import User
from screening.models.answers import Answers, State
from screening.models.checklists import Checklist
from screening.models.giving import Giving
from screening.models.schools import SchoolClass
from screening.models.windows import Window
from screening.refusal import Refused

LETTERED = dict(zip(ascii_uppercase, ITEMS, strict=False))
NONE_OF_THESE, NOT_KNOWN = "X", "?"
_CODE = re.compile(f"([{''.join(LETTERED)}]+)([0-3]?)")


def answers_from(code: str) -> Answers:
    """An empty code is a row left blank, which is never "none of these"."""
    code = re.sub(r"[\s,]", "", code).upper()
    plain = {
        "": Answers(),
        NOT_KNOWN: Answers(not_known=True),
        NONE_OF_THESE: Answers.ticked(0, State.FINISHED),
    }
    if code in plain:
        return plain[code]
    if not (found := _CODE.fullmatch(code)):
        raise Refused(
            f"Type the ticked letters from A to {max(LETTERED)}, then one number from 0 to 3. "
            f"Or type only {NONE_OF_THESE}, or only {NOT_KNOWN}."
        )
    yes = sum(LETTERED[letter].bit for letter in set(found[1]))
    return Answers.ticked(yes, State.FINISHED, int(found[2]) if found[2] else None)


def code_of(answers: Answers) -> str:
    if answers.state is not State.FINISHED:
        return NOT_KNOWN if answers.not_known else ""
    letters = "".join(letter for letter, item in LETTERED.items() if answers.yes & item.bit)
    return (letters or NONE_OF_THESE) + ("" if answers.impact is None else str(answers.impact.value))


def is_teachers_own(checklist: Checklist) -> bool:
    """What a teacher finished on screen is theirs to change."""
    return not checklist.typed_by_id and checklist.answers.state is not State.UNFINISHED


@transaction.atomic
def type_class_row(
    giving: Giving,
    teacher: User,
    school_class: SchoolClass,
    window: Window,
    student_id: int,
    answers: Answers,
    version: int,
) -> Checklist:
    """The caller takes the class and window from `scope.class_to_type`."""
    lock_student_in(school_class, student_id)
    if not scope.classes_taught(teacher).filter(pk=school_class.pk).exists():
        raise Refused(f"{teacher.name} does not teach this class.")
    saved = Checklist.objects.filter(window=window, school_class=school_class, student=student_id).first()
    if saved and is_teachers_own(saved) and saved.answers != answers:
        raise Refused("A teacher has answered for this student on screen, and only they can change that.")
    return save_class_row(teacher, school_class, window, student_id, answers, version, giving=giving)
