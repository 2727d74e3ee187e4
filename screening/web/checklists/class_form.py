"""Saving a whole class from one plain form post, as the page does without JavaScript."""

import re
from dataclasses import dataclass

from django.http import QueryDict
from django.utils.translation import gettext

from screening.access import scope
from screening.checklists.saving import Conflict, save_class_row
from screening.models.accounts import User
from screening.models.answers import Answers, Impact, State
from screening.models.checklists import Revision
from screening.models.giving import Giving
from screening.models.schools import SchoolClass
from screening.models.windows import Window
from screening.refusal import Refused
from screening.web.checklists.forms import RowForm

# Fields are named by student and never by position, so a changed list cannot shift an answer.
_ROW_FIELD = re.compile(r"s(\d{1,18})-version")
_WIPED = {"not_known": Answers(not_known=True), "clear": Answers()}
_IMPACTS = {str(each): each for each in Impact}


@dataclass(frozen=True)
class Unsaved:
    """What the teacher entered, to be shown again with the reason."""

    answers: Answers
    version: int
    reason: str
    conflict: bool = False


def fingerprint(answers: Answers) -> str:
    """Sent back with each row, so that only rows which the teacher touched are saved."""
    return f"{answers.state}:{answers.yes}" + ("" if answers.impact is None else f":{answers.impact}")


def pressed_student(post: QueryDict) -> int | None:
    return next((student_id for student_id in _student_ids(post) if f"s{student_id}-press" in post), None)


def save_class(
    teacher: User, school_class: SchoolClass, window: Window, post: QueryDict
) -> tuple[dict[int, Unsaved], list[int]]:
    """Gives the rows that were refused, and the students whose change should be offered an undo.

    Each row stands alone: one that is refused does not hold the others back.
    """
    unsaved, undoable = {}, []
    history = Revision.objects.filter(checklist__in=scope.class_checklists(teacher, school_class, window))
    for student_id in _student_ids(post):
        form = RowForm(post, prefix=f"s{student_id}")
        if not form.is_valid():
            unsaved[student_id] = Unsaved(
                Answers(), 0, gettext("This row could not be read. Fill it in again.")
            )
            continue
        press, _, number = post.get(form.add_prefix("press"), "").partition(":")
        named_version = int(number[:9]) if number.isdecimal() else 0
        answers, shown = _intended(form, press, number), post.get(form.add_prefix("shown"), "")
        if press == "discard" or (not press and fingerprint(answers) == shown):
            continue
        if press == "restore":
            earlier = history.filter(checklist__student=student_id, version=named_version).first()
            answers = earlier.answers if earlier else answers
        version = named_version if press == "keep" else form.cleaned_data["version"]
        wipes = press in _WIPED
        try:
            saved = save_class_row(
                teacher, school_class, window, student_id, answers, version, wipes, giving=Giving.on_screen()
            )
        except Refused as refusal:
            unsaved[student_id] = Unsaved(answers, version, str(refusal), isinstance(refusal, Conflict))
        else:
            if 0 < version < saved.version and (wipes or not shown.startswith(State.UNFINISHED)):
                undoable.append(student_id)
    return unsaved, undoable


def _student_ids(post: QueryDict) -> list[int]:
    return [int(match[1]) for name in post if (match := _ROW_FIELD.fullmatch(name))]


def _intended(form: RowForm, press: str, number: str) -> Answers:
    if press == "finish":
        return Answers.ticked(form.ticks, State.FINISHED, _IMPACTS.get(number, form.cleaned_data["impact"]))
    if press in _WIPED:
        return _WIPED[press]
    if form.answers.not_known and form.ticks:
        return Answers.ticked(form.ticks, State.UNFINISHED)
    return form.answers
