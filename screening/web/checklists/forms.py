from typing import Any, Self

from django import forms
from django.utils.translation import gettext_lazy

from rules.items import ITEMS, pattern_of
from screening.access.scope import known_to_admins
from screening.models.answers import Answers, Impact, State
from screening.models.schools import School, Student
from screening.web.pages.forms import DateField
from screening.web.schools.forms import SexField


class RowForm(forms.Form):
    """One student's row. The page draws rows in a template loop, which is far quicker than widgets."""

    version = forms.IntegerField(min_value=0)
    state = forms.ChoiceField(choices=[(state.value, state.value) for state in State])
    yes = forms.MultipleChoiceField(choices=[(item.key, item.label) for item in ITEMS], required=False)
    impact = forms.TypedChoiceField(choices=Impact.choices, coerce=int, required=False, empty_value=None)
    tentative = forms.BooleanField(required=False)

    @property
    def ticks(self) -> int:
        return pattern_of(self.cleaned_data["yes"])

    @property
    def answers(self) -> Answers:
        return Answers.ticked(self.ticks, State(self.cleaned_data["state"]), self.cleaned_data["impact"])


class _SharedFields(dict[str, forms.Field]):
    """Django copies a form's fields for each use, at more cost than checking a row. These never change."""

    def __deepcopy__(self, memo: Any) -> Self:
        return self


RowForm.base_fields = _SharedFields(RowForm.base_fields)


class NewStudentForm(forms.ModelForm):
    sex = SexField()
    joined_on = DateField(
        label=gettext_lazy("Joined the class on"),
        required=False,
        help_text=gettext_lazy("Helps the counsellor to see how long you have known them."),
    )
    parent_agreed = forms.BooleanField(
        label=gettext_lazy("A parent has agreed to screening"),
        required=False,
        help_text=gettext_lazy(
            "The student is rated only with a parent's yes. You can also record it later."
        ),
    )
    different_child = forms.BooleanField(
        label=gettext_lazy("This is a different child with the same name"),
        required=False,
        widget=forms.HiddenInput,
    )

    class Meta:
        model = Student
        fields = ["given_name", "family_name", "roster_id", "birth_date", "sex"]
        labels = {
            "given_name": gettext_lazy("First name"),
            "family_name": gettext_lazy("Last name"),
            "roster_id": gettext_lazy("Student ID"),
            "birth_date": gettext_lazy("Date of birth"),
        }
        field_classes = {"birth_date": DateField}

    def __init__(self, data: Any, school: School) -> None:
        super().__init__(data, instance=Student(school=school))
        if school.is_opt_out:
            del self.fields["parent_agreed"]

    def clean_roster_id(self) -> str:
        roster_id: str = self.cleaned_data["roster_id"]
        if roster_id and known_to_admins().filter(school=self.instance.school, roster_id=roster_id).exists():
            raise forms.ValidationError(
                gettext_lazy("This ID is in use. Ask your admin to add that student to your class.")
            )
        return roster_id

    def ask_if_different_child(self, reason: str) -> None:
        self.fields["different_child"].widget = forms.CheckboxInput()
        self.add_error("given_name", reason)
