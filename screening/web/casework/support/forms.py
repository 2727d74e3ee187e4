from django import forms

from screening.models.support import Disclosure
from screening.web.casework.forms import TextArea, VersionedForm
from screening.web.pages.forms import DateField

LONGEST_REASON = 700


class PlanForm(VersionedForm):
    aims = TextArea(
        "What we are aiming for", 2, required=False, help_text="One or two things that you can see change."
    )
    text = TextArea("What to do in class", 8, help_text="One step on each line.")
    shared = forms.BooleanField(label="Show this plan to the student's teachers", required=False)


class LetterForm(VersionedForm):
    text = TextArea("Letter", 22)


class ReferralForm(VersionedForm):
    text = TextArea(
        "Reason for referral",
        7,
        max_length=LONGEST_REASON,
        help_text=f"Up to {LONGEST_REASON} characters, so that the summary stays on one page.",
    )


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
