from collections.abc import Iterable
from datetime import date, timedelta
from typing import Any

from django import forms

from screening.casework.delivery import name_with_obstacle
from screening.models.accounts import User
from screening.models.cases import Case, first_due_date
from screening.models.meetings import LONGEST_ACTION, CaseAction
from screening.models.schools import School
from screening.web.casework.forms import SomeoneElseField, TextArea
from screening.web.pages.forms import DateField

_SOMEONE_ELSE = 0
_FURTHEST = timedelta(days=2 * 365)


def _check_near(day: date) -> None:
    if abs(day - School().today()) > _FURTHEST:
        raise forms.ValidationError("Check the year. Give a date within two years of today.")


class MeetingForm(forms.Form):
    held_on = DateField(label="Day of the meeting", validators=[_check_near])


class ActionForm(forms.Form):
    text = TextArea("What is to be done?", 2, LONGEST_ACTION)
    owner = forms.TypedChoiceField(
        label="Who will do it?",
        coerce=int,
        help_text="A teacher is shown these words, the date and the student's name, and no more.",
    )
    outsider = SomeoneElseField(
        max_length=100,
        help_text="Such as a parent or the school nurse. They are shown nothing, so tell them yourself.",
    )
    due_on = DateField(label="By when?", validators=[_check_near])
    version = forms.IntegerField(widget=forms.HiddenInput, min_value=0, initial=0)

    def __init__(
        self,
        data: Any,
        case: Case,
        counsellors: Iterable[User],
        teachers: Iterable[User],
        action: CaseAction | None = None,
    ) -> None:
        initial: dict[str, Any] = {"due_on": first_due_date(case.student.school)}
        if action:
            initial = {name: action.serializable_value(name) for name in self.base_fields}
            initial["owner"] = action.owner_id or _SOMEONE_ELSE
        super().__init__(data, initial=initial)
        counsellors = list(counsellors)
        teachers = [each for each in teachers if each not in counsellors]
        former = [action.owner] if action and action.owner not in (None, *counsellors, *teachers) else []
        groups: dict[str, Any] = {"Counsellors": counsellors, "Teachers": teachers, "Owner until now": former}
        self._people = {each.pk: each for people in groups.values() for each in people}
        self.fields["owner"].choices = [  # type: ignore[attr-defined]
            ("", "Choose"),
            *(
                (name, [(each.pk, name_with_obstacle(each)) for each in people])
                for name, people in groups.items()
                if people
            ),
            (_SOMEONE_ELSE, "Someone else"),
        ]

    def clean(self) -> dict[str, Any]:
        entered = self.cleaned_data
        if "owner" in entered and "outsider" in entered:
            entered["owner"] = self._people.get(entered["owner"])
            if bool(entered["owner"]) == bool(entered["outsider"]):
                advice = (
                    "Leave this empty, or choose “Someone else”." if entered["owner"] else "Type their name."
                )
                self.add_error("outsider", advice)
        return entered
