import datetime as dt
from typing import Any

from django import forms

from screening.access import scope
from screening.imports.rosters.stored import latest_day
from screening.models.accounts import User
from screening.models.cases import Outcome
from screening.models.windows import Window
from screening.web.imports.forms import OptionsForm
from screening.web.pages.forms import DateField, LongSelect


class RecordOptionsForm(OptionsForm):
    dated = DateField(label="Date for rows that have none", required=False)
    outcome_source = forms.ChoiceField(
        label="Source of outcomes, where the file does not say",
        help_text="A flag, or a decision not to follow one up, is not an outcome.",
        choices=Outcome.Source.choices,
        required=False,
        widget=forms.RadioSelect,
    )

    def __init__(self, counsellor: User, data: Any) -> None:
        super().__init__(data)
        self.today = latest_day(scope.schools_counselled(counsellor))

    def clean_dated(self) -> dt.date | None:
        dated: dt.date | None = self.cleaned_data["dated"]
        if dated and dated > self.today:
            raise forms.ValidationError("This date is in the future.")
        return dated


class WindowField(forms.ModelChoiceField):
    def label_from_instance(self, obj: Any) -> str:
        return f"{obj.name}, {obj.school.name} (opened {obj.opens_on:%b %Y})"


class ExportForm(forms.Form):
    full_forms = forms.BooleanField(
        label="Export the full forms instead",
        help_text="A row for each 18-item form from a teacher or a parent, without their comments.",
        required=False,
    )
    window = WindowField(Window.objects.none(), empty_label="All results", required=False, widget=LongSelect)
    format = forms.ChoiceField(
        choices=[("xlsx", "Excel workbook"), ("csv", "CSV file")], initial="xlsx", widget=forms.RadioSelect
    )

    def __init__(self, counsellor: User, data: Any) -> None:
        super().__init__(data)
        windows = Window.objects.filter(school__in=scope.schools_counselled(counsellor))
        self.fields["window"].queryset = windows.select_related("school")  # type: ignore[attr-defined]
