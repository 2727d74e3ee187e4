from typing import Any

from django import forms
from django.conf import settings
from django.utils.html import format_html

from screening.casework.support.fitting import Entry
from screening.models.support import Disclosure
from screening.web.casework.forms import TextArea, VersionedForm
from screening.web.pages.forms import DateField

LONGEST_REASON = 700


class LetterForm(VersionedForm):
    text = TextArea("Letter", 22)
    language = forms.ChoiceField(choices=settings.LANGUAGES, required=False, widget=forms.HiddenInput)


class ReferralForm(VersionedForm):
    text = TextArea(
        "Reason for referral",
        7,
        max_length=LONGEST_REASON,
        help_text=f"Up to {LONGEST_REASON} characters. Say what you would like to know.",
    )
    comments = forms.MultipleChoiceField(
        label="Comments to include",
        help_text="Only those that you tick are printed. The family may read the referral too.",
        widget=forms.CheckboxSelectMultiple,
        required=False,
    )

    def __init__(self, data: Any, comments: dict[str, Entry], **options: Any) -> None:
        super().__init__(data, **options)
        self.fields["comments"].choices = [  # type: ignore[attr-defined]
            (key, format_html('<span class="typed"><b>{}</b> {}</span>', *each))
            for key, each in comments.items()
        ]
        if not comments:
            del self.fields["comments"]


class DisclosureForm(forms.Form):
    version = forms.IntegerField(widget=forms.HiddenInput, min_value=0, required=False)
    recipient = forms.CharField(
        label="Given to", max_length=200, help_text="The person and their organisation."
    )
    purpose = forms.CharField(max_length=200, initial="Assessment")
    basis = forms.ChoiceField(
        label="On what basis?", choices=Disclosure.Basis.choices, widget=forms.RadioSelect
    )
    dated = DateField(label="Date")
