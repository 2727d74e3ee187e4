"""Matching a table's columns to the fields that an import can use."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property

from screening.imports.rosters.reading.choices import ChoiceNeeded
from spreadsheets import Spreadsheet, TableError, name_key
from spreadsheets.cells import bare_key

_BEFORE_A_NAME = (
    *("student", "students", "pupil", "pupils", "child", "childs", "learner", "scholar", "stu"),
    *("current", "present", ""),
)
NAME_KEYS = ("full_name", "given_name", "family_name")
# Microsoft Forms puts the response's number and its author under these names.
_FORMS_OWN = frozenset({"id", "name", "email"})

# A field's column, or None to leave the field out, where a person has overruled the matching.
Chosen = Mapping[str, int | None]


@dataclass(frozen=True)
class Field:
    key: str
    label: str
    # Comma-separated, best first. Each also matches after "Student", "Child's", "Current" and the like.
    names: str

    @cached_property
    def name_keys(self) -> tuple[str, ...]:
        return tuple(word + name_key(name) for name in self.names.split(",") for word in _BEFORE_A_NAME)


def expected_names(fields: Iterable[Field]) -> set[str]:
    return {key for field in fields for key in field.name_keys}


def is_microsoft_form(table: Spreadsheet) -> bool:
    return {"starttime", "completiontime"} <= set(table.keys)


def match_columns(
    table: Spreadsheet, fields: Iterable[Field], chosen: Chosen, ruled_out: Iterable[int] = ()
) -> dict[str, int]:
    taken = {*chosen.values(), *ruled_out}
    free = [column for column in range(len(table.header)) if column not in taken]
    if is_microsoft_form(table):
        free = [column for column in free if table.keys[column] not in _FORMS_OWN]
    by_key: dict[str, int] = {}
    numbered = tuple(name_key(name.replace("#", "number")) for name in table.header)
    for spelling in (numbered, table.keys, tuple(map(bare_key, table.header))):
        for column in free:
            by_key.setdefault(spelling[column], column)

    found: dict[str, int] = {}
    for field in fields:
        if field.key in chosen:
            match = chosen[field.key]
        else:
            named = [by_key[key] for key in field.name_keys if key in by_key]
            named = [column for column in named if column not in found.values()]
            # Exports often carry a column, such as "Student ID", that the school never fills in.
            filled = (column for column in named if any(row[column] for row in table.rows))
            match = next(filled, named[0] if named else None)
        if match is not None and 0 <= match < len(table.header):
            found[field.key] = match
    return found


def refuse_twin_columns(table: Spreadsheet, columns: Mapping[str, int], chosen: Chosen) -> None:
    """Two columns called "Surname" are usually a child's and a parent's, in either order."""
    for key in sorted(columns.keys() - chosen.keys(), key=lambda key: (key not in NAME_KEYS, key)):
        try:
            table.find(table.header[columns[key]])
        except TableError as error:
            stack = " If these are lists side by side, put one under the other instead." * (key in NAME_KEYS)
            raise ChoiceNeeded("columns", f"{error} Or choose the one to use.{stack}") from error
