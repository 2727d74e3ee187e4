from collections.abc import Iterable, Mapping
from typing import Any

from django import forms
from django.core.files.uploadedfile import UploadedFile

from screening.imports.rosters.reading.columns import Chosen, Field
from screening.imports.rosters.reading.dates import DateOrder
from screening.imports.rosters.reading.sources import Files, unpacked
from spreadsheets.limits import check_size


class SeveralFilesInput(forms.FileInput):
    allow_multiple_selected = True


class UploadForm(forms.Form):
    upload = forms.Field(label="Choose a file", required=False, widget=SeveralFilesInput)
    pasted = forms.CharField(
        label="Or paste from a spreadsheet",
        help_text="Select the cells, with their column names if they have any, and paste them here.",
        required=False,
        strip=False,
        widget=forms.Textarea({"rows": 4, "spellcheck": "false", "autocomplete": "off"}),
    )

    def clean(self) -> None:
        chosen, pasted = self.cleaned_data.get("upload"), self.cleaned_data.get("pasted", "").strip()
        if bool(chosen) == bool(pasted) and not self.errors:
            self.add_error("upload", f"Choose a file or paste a list{', not both' if chosen else ''}.")

    def uploaded(self) -> Files:
        uploads: list[UploadedFile] = self.cleaned_data["upload"] or []
        check_size(sum(upload.size or 0 for upload in uploads))
        files = {upload.name or "": upload.read() for upload in uploads}
        return unpacked(files or {"pasted": self.cleaned_data["pasted"].encode()})


class OptionsForm(forms.Form):
    """How to read the file. Subclasses add what is particular to their import."""

    date_order = forms.TypedChoiceField(
        label="Order of day and month",
        help_text="Only needed when the file's own dates do not settle it.",
        choices=[
            (DateOrder.DAY_FIRST.value, "Day first: 02/04/2018 is 2 April"),
            (DateOrder.MONTH_FIRST.value, "Month first: 02/04/2018 is 4 February"),
        ],
        coerce=DateOrder,
        empty_value=None,
        required=False,
        widget=forms.RadioSelect,
    )


def chosen_columns(data: Mapping[str, Any], fields: Iterable[Field], remembered: Chosen) -> Chosen:
    """Earlier corrections are `column_<field>`. A new one, `use:<column>`, is a field or `not:<field>`."""
    keys = {field.key for field in fields}
    earlier = {key: _position(column) for key, column in prefixed(data, "column_").items() if key in keys}
    chosen, changes = {**remembered, **earlier}, prefixed(data, "use:")
    chosen |= {key: None for key in keys if f"not:{key}" in changes.values()}
    for column, key in changes.items():
        if key in keys and (at := _position(column)) is not None:
            chosen = {other: its for other, its in chosen.items() if its != at} | {key: at}
    return chosen


def _position(text: str) -> int | None:
    return int(text) if text.isdecimal() and len(text) < 6 else None


def prefixed(data: Mapping[str, Any], prefix: str) -> dict[str, str]:
    """The fields that were filled in."""
    values = {name.removeprefix(prefix): str(data[name]).strip() for name in data if name.startswith(prefix)}
    return {key: value for key, value in values.items() if value}
