from typing import Any

from django import forms
from django.conf import settings

from screening.models.schools import Student


class AddressForm(forms.Form):
    address = forms.EmailField(
        label="Email address",
        max_length=254,
        help_text="Check it letter by letter: whoever has this address will be able to answer for the child.",
        widget=forms.EmailInput({"autocomplete": "off"}),
    )


class LanguageForm(forms.Form):
    def __init__(self, data: Any, student: Student) -> None:
        offered = [each for each in settings.LANGUAGES if each[0] in student.school.languages]
        super().__init__(data, initial={"language": student.language})
        self.fields["language"] = forms.ChoiceField(
            label="Language of their letters, emails and pages",
            help_text="The family can change it on any of their pages. A roster leaves your choice alone.",
            choices=[("", "Not given: use the school's usual language"), *offered],
            widget=forms.RadioSelect,
            required=False,
        )
