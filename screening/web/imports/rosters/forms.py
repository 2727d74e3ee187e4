from collections.abc import Iterable

from django import forms

from screening.imports.rosters.reading.roster import Coverage
from screening.web.imports.forms import OptionsForm


class RosterOptionsForm(OptionsForm):
    school = forms.CharField(
        label="School",
        help_text="If the file does not name it. It can be a new one.",
        max_length=200,
        required=False,
        widget=forms.TextInput({"list": "school-names", "autocomplete": "off"}),
    )
    school_class = forms.CharField(
        label="Class",
        help_text="If the file is one class and does not name it.",
        max_length=200,
        required=False,
    )
    coverage = forms.TypedChoiceField(
        label="Students who are not in the file",
        choices=[
            ("", "Go by the file: its classes if it names any, otherwise its schools"),
            (Coverage.SCHOOLS.value, "Have left, if they are in one of the file's schools"),
            (Coverage.CLASSES.value, "Have left, if they are in one of the file's classes"),
            (Coverage.NOTHING.value, "Stay as they are: only add and update"),
        ],
        coerce=Coverage,
        empty_value=None,
        required=False,
    )

    school_names: Iterable[str] = ()
    field_order = ["school", "school_class", "date_order", "coverage"]
