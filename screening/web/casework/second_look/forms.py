from datetime import timedelta
from typing import Any

from django import forms

from rules.items import ITEMS, pattern_of
from screening.casework.delivery import name_with_obstacle
from screening.casework.second_look.answering import Impact
from screening.casework.second_look.asking import teachers_at
from screening.casework.second_look.explanations import EXPLANATIONS, VERDICTS
from screening.models.accounts import User
from screening.models.cases import Case
from screening.models.second_look import RaterInvitation, YesNoUnsure
from screening.web.casework.forms import TextArea, VersionedForm
from screening.web.casework.second_look.home_wording import HOME_EXAMPLES
from screening.web.pages.forms import DateField

_YES_OR_NO = [("yes", "Yes"), ("no", "No")]
_AT_SCHOOL = {
    "learning": "Do difficulties like these hold back their learning?",
    "friendships": "Do they get in the way of friendships?",
    "daily_life": "Do they get in the way of taking part in the classroom?",
    "six_months": "Have they been there for six months or more?",
    "known_six_weeks": "Have you known this student for six weeks or more?",
}
_AT_HOME = {
    "learning": "Do difficulties like these hold back homework or learning?",
    "friendships": _AT_SCHOOL["friendships"],
    "daily_life": "Do they get in the way of everyday life at home?",
    "six_months": _AT_SCHOOL["six_months"],
}


def _question(label: str, choices: Any, hint: str = "", **options: Any) -> forms.ChoiceField:
    return forms.ChoiceField(
        label=label,
        choices=choices,
        help_text=hint,
        widget=forms.RadioSelect,
        error_messages={"required": "Choose an answer."},
        **options,
    )


class AskTeacherForm(forms.Form):
    teacher = forms.TypedChoiceField(coerce=lambda pk: User.objects.get(pk=pk))
    opens_on = DateField(
        label="Re-rating date",
        help_text="The teacher is asked on this day. Give support about six weeks to work.",
    )

    def __init__(self, data: Any, case: Case, kind: str) -> None:
        first_rater = case.checklist.rater_id if case.checklist else None
        wants_another = kind == RaterInvitation.Kind.SECOND_TEACHER
        in_six_weeks = case.student.school.today() + timedelta(weeks=6)
        super().__init__(
            data, initial={"teacher": None if wants_another else first_rater, "opens_on": in_six_weeks}
        )
        own = set(
            case.student.enrolments.attended().values_list("school_class__teachings__teacher", flat=True)
        )
        groups: dict[str, list[tuple[int, str]]] = {"Teaches this student": [], "Other teachers": []}
        for teacher in teachers_at(case.student.school_id):
            if not (wants_another and teacher.pk == first_rater):
                group = groups["Teaches this student" if teacher.pk in own else "Other teachers"]
                group.append((teacher.pk, name_with_obstacle(teacher)))
        choices = [("", "Choose a teacher"), *((label, group) for label, group in groups.items() if group)]
        self.fields["teacher"].choices = choices  # type: ignore[attr-defined]
        if kind != RaterInvitation.Kind.RE_RATING:
            del self.fields["opens_on"]


class ParentLinkForm(forms.Form):
    parent_label = forms.CharField(
        label="Who is it for?",
        help_text="Such as Mother or Grandfather. It heads their column; they do not see it.",
        required=False,
        max_length=60,
    )


class SetAsideForm(forms.Form):
    reason = TextArea("Reason", 2, required=False, help_text="It goes in the case's history.")


class ExplanationsForm(VersionedForm):
    def __init__(self, data: Any, case: Case) -> None:
        super().__init__(
            data, initial={**dict.fromkeys(EXPLANATIONS, ""), **case.explanations, "version": case.version}
        )
        for key, (label, hint) in EXPLANATIONS.items():
            self.fields[key] = _question(label, VERDICTS, hint, required=False)

    @property
    def verdicts(self) -> dict[str, str]:
        return {key: self.cleaned_data[key] for key in EXPLANATIONS}


class ReplyForm(forms.Form):
    """Every question needs an answer of its own, so that one left out is never taken for "no"."""

    def __init__(self, data: Any, kind: str) -> None:
        super().__init__(data)
        at_home = kind == RaterInvitation.Kind.PARENT
        self._items = () if kind == RaterInvitation.Kind.IMPACT else ITEMS
        self._impact = _AT_HOME if at_home else _AT_SCHOOL
        for item in self._items:
            example = HOME_EXAMPLES[item.key] if at_home else item.example
            self.fields[item.key] = _question(item.wording, _YES_OR_NO, example)
        for name, label in self._impact.items():
            self.fields[name] = _question(
                label, _YES_OR_NO if name == "known_six_weeks" else YesNoUnsure.choices
            )
        self.fields["comment"] = TextArea("Anything else, including what they do well", 3, required=False)
        self.not_known = not at_home and "not_known" in self.data
        if self.not_known:
            for field in self.fields.values():
                field.required = False

    @property
    def item_fields(self) -> list[forms.BoundField]:
        return [self[item.key] for item in self._items]

    @property
    def impact_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in self._impact]

    @property
    def reply(self) -> tuple[Impact, int | None]:
        if self.not_known:
            return Impact(comment=self.cleaned_data["comment"], not_known=True), None
        impact = Impact(**{name: self.cleaned_data[name] for name in (*self._impact, "comment")})
        ticked = [item.key for item in self._items if self.cleaned_data[item.key] == "yes"]
        return impact, pattern_of(ticked) if self._items else None
