"""How every form looks: an error summary that links to its fields, then label, hint, error and input."""

from datetime import date
from typing import Any

from django import forms
from django.forms.renderers import TemplatesSetting

YEARS = range(1900, 2200)


class PageRenderer(TemplatesSetting):
    form_template_name = "forms/form.html"
    field_template_name = "forms/field.html"


class DateInput(forms.DateInput):
    input_type = "date"

    def __init__(self, attrs: dict[str, Any] | None = None) -> None:
        super().__init__(attrs, format="%Y-%m-%d")


def check_year(day: date) -> None:
    """Browsers send a year typed as 26 as 0026, and date arithmetic overflows at the ends of the calendar."""
    if day.year not in YEARS:
        raise forms.ValidationError(f"Check the year. Give a year from {YEARS[0]} to {YEARS[-1]}.")


class DateField(forms.DateField):
    widget = DateInput
    default_validators = [check_year]


class TickedRecordsField(forms.ModelMultipleChoiceField):
    def clean(self, value: Any) -> Any:
        try:
            return super().clean(value)
        except OverflowError:  # SQLite, asked for an ID that it could not hold.
            raise forms.ValidationError(self.error_messages["invalid_list"]) from None


def student_search_field() -> forms.CharField:
    widget = forms.SearchInput({"autocomplete": "off"})
    return forms.CharField(label="Name or student ID", required=False, max_length=255, widget=widget)


class LongSelect(forms.Select):
    """For every time zone or school. Django's own includes two templates for each option, which shows."""

    template_name = "forms/long_select.html"

    def get_context(self, name: str, value: Any, attrs: dict[str, Any] | None) -> dict[str, Any]:
        context = super().get_context(name, value, attrs)
        return context | {"options": [options[0] for _, options, _ in context["widget"]["optgroups"]]}
