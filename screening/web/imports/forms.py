from collections.abc import Iterable, Mapping
from typing import Any

from django import forms
from django.core.files.uploadedfile import UploadedFile

from screening.imports.rosters.reading.columns import Field
from screening.imports.rosters.reading.dates import DateOrder
from screening.imports.rosters.reading.sources import Files, unpacked
from spreadsheets import Spreadsheet
from spreadsheets.limits import check_size

COLUMN = "column_"
_SAMPLE_ROWS = 50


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


class ColumnsForm(forms.Form):
    """The mapping step: a menu for each field, showing every column with one of its values."""

    first_row = forms.ChoiceField(
        label="The first row holds", choices=[("header", "Column names"), ("data", "A student")]
    )

    def __init__(self, table: Spreadsheet, fields: Iterable[Field], used: Mapping[str, int]) -> None:
        initial = {COLUMN + key: column for key, column in used.items()}
        super().__init__(initial=initial | {"first_row": "header" if table.header_number else "data"})
        choices: list[tuple[Any, str]] = [("", "Not in the file")]
        for column in range(len(table.header)):
            sample = next(filter(None, (row[column] for row in table.rows[:_SAMPLE_ROWS])), "")
            secret = "password" in table.keys[column]
            example = f": {sample[:24]}" if sample and not secret else ""
            choices.append((column, table.column_name(column)[:60] + example))
        for field in fields:
            self.fields[COLUMN + field.key] = forms.ChoiceField(label=field.label, choices=choices)


def chosen_columns(data: Mapping[str, Any], fields: Iterable[Field]) -> dict[str, int | None]:
    posted = {field.key: data[COLUMN + field.key] for field in fields if COLUMN + field.key in data}
    return {
        key: int(value) if value.isdecimal() and len(value) < 6 else None for key, value in posted.items()
    }


def prefixed(data: Mapping[str, Any], prefix: str) -> dict[str, str]:
    return {name.removeprefix(prefix): str(data[name]) for name in data if name.startswith(prefix)}
