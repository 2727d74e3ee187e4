from datetime import date
from typing import Any

from django import forms

from screening.casework import outcomes
from screening.models.cases import OtherFinding, Outcome
from screening.models.schools import Student
from screening.web.pages.forms import DateField

_NOTHING = "nothing"


class OtherFindingsField(forms.MultipleChoiceField):
    """No tick means "not recorded", so "nothing else" has a box of its own."""

    def __init__(self) -> None:
        super().__init__(
            label="What else did it find?",
            help_text="A child without ADHD may still need support. If you do not know, tick nothing.",
            choices=[*OtherFinding.choices, (_NOTHING, "Nothing else was found")],
            widget=forms.CheckboxSelectMultiple,
            required=False,
        )

    def clean(self, value: Any) -> list[str] | None:
        ticked = set(super().clean(value))
        if _NOTHING in ticked and len(ticked) > 1:
            raise forms.ValidationError("Tick what was found, or “Nothing else was found”, but not both.")
        return OtherFinding.in_order(ticked or None)


class OutcomeForm(forms.Form):
    version = forms.IntegerField(widget=forms.HiddenInput, min_value=0, required=False)
    confirmed = forms.TypedChoiceField(
        label="Did the assessment confirm ADHD?",
        choices=[("yes", "ADHD confirmed"), ("no", "ADHD not confirmed")],
        coerce=lambda answer: answer == "yes",
        widget=forms.RadioSelect,
    )
    other_findings = OtherFindingsField()
    source = forms.ChoiceField(label="Who made it?", choices=Outcome.Source.choices, widget=forms.RadioSelect)
    dated = DateField(label="Date of the assessment", help_text="The nearest date that you know.")

    def __init__(self, data: Any, student: Student, dated: date | None = None) -> None:
        super().__init__(data, initial={"dated": dated, "version": outcomes.newest_outcome_id(student)})


class OtherFindingsForm(forms.Form):
    found = OtherFindingsField()
    replacing = OtherFindingsField()

    def __init__(self, data: Any, outcome: Outcome) -> None:
        ticked = [_NOTHING] if outcome.other_findings == [] else outcome.other_findings
        super().__init__(data, initial={"found": ticked, "replacing": ticked})
        self.fields["replacing"].widget = forms.MultipleHiddenInput()
