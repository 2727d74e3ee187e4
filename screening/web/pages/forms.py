"""How every form looks: an error summary that links to its fields, then label, hint, error and input."""

from collections.abc import Collection, Iterable
from datetime import date
from html import escape
from typing import Any

from django import forms
from django.forms.renderers import TemplatesSetting
from django.forms.utils import flatatt
from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import gettext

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
        raise forms.ValidationError(
            gettext("Check the year. Give a year from %(first)s to %(last)s.")
            % {"first": YEARS[0], "last": YEARS[-1]}
        )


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


def written_options(choices: Iterable[tuple[Any, Any]], chosen: Collection[str]) -> SafeString:
    """A template's own loop is slow to write hundreds."""
    options = (
        f'<option value="{escape(str(key))}"{" selected" if str(key) in chosen else ""}>'
        f"{escape(str(label))}</option>"
        for key, label in choices
    )
    return mark_safe("".join(options))


class LongSelect(forms.Select):
    """For hundreds of options in no groups. Django's own renders templates for each, which shows."""

    def render(self, name: str, value: Any, attrs: Any = None, renderer: Any = None) -> SafeString:
        return format_html(
            '<select name="{}"{}>{}</select>',
            name,
            flatatt(self.build_attrs(self.attrs, attrs)),
            written_options(self.choices, self.format_value(value) or [""]),
        )
