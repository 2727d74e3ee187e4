from typing import Any

from django import forms

from screening.models.schools import Student


class RetentionForm(forms.Form):
    years = forms.IntegerField(
        label="Years to keep a record after the student leaves",
        help_text="Leave it blank to keep records until someone erases them.",
        required=False,
        min_value=1,
        max_value=50,
    )


class EraseForm(forms.Form):
    name = forms.CharField(
        label="Type the student's full name to confirm", widget=forms.TextInput({"autocomplete": "off"})
    )

    def __init__(self, *args: Any, student: Student) -> None:
        super().__init__(*args)
        self._student = student

    def clean_name(self) -> None:
        if self.cleaned_data["name"].casefold().split() != self._student.name.casefold().split():
            raise forms.ValidationError("This is not the name at the top of the page.")
