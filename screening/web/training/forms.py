from decimal import Decimal

from django import forms

from rules.document import MAX_BYTES
from rules.items import ITEMS, pattern_of
from screening.models.training import TrainingSettings


class LimitForm(forms.Form):
    false_flags = forms.DecimalField(
        label="Limit on false flags: of every 100 children without ADHD, flag at most",
        help_text="10 suits most schools. A lower number means fewer cases for counsellors, "
        "and more children missed.",
        min_value=0,
        max_value=50,
        decimal_places=1,
        error_messages={"max_value": "Give the number who may be flagged, up to 50, such as 10."},
    )

    def clean_false_flags(self) -> Decimal:
        percent: Decimal = self.cleaned_data["false_flags"]
        if 0 < percent < 1:
            raise forms.ValidationError("Give a number out of 100, such as 10.")
        return percent

    @property
    def min_specificity(self) -> float:
        return float(1 - self.cleaned_data["false_flags"] / 100)


class SettingsForm(LimitForm):
    every_days = forms.TypedChoiceField(
        label="When to retrain",
        help_text="A scheduled run only makes a new version. It scores nothing until an admin activates it.",
        choices=TrainingSettings.Schedule.choices,
        coerce=int,
        widget=forms.RadioSelect,
    )


class ActivationForm(forms.Form):
    replacing = forms.IntegerField(widget=forms.HiddenInput)


class ImportForm(forms.Form):
    file = forms.FileField(
        label="Rule file",
        help_text=f"A .json file of up to {MAX_BYTES // 1024} KB, exported from Class Checklist "
        "or written by the fit_rules command.",
        widget=forms.FileInput({"accept": ".json,application/json"}),
    )


class TryForm(forms.Form):
    ticks = forms.MultipleChoiceField(
        label="Tick each item that is a yes",
        choices=[(item.key, f"{item.label}: {item.wording[0].lower()}{item.wording[1:]}") for item in ITEMS],
        widget=forms.CheckboxSelectMultiple,
        required=False,
    )

    @property
    def pattern(self) -> int:
        return pattern_of(self.cleaned_data["ticks"])
