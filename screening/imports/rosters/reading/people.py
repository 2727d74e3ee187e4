"""The columns that say who a student is and where, shared by class lists, bundles and past records."""

import re
from collections.abc import Iterable

from screening.imports.rosters.reading import values
from screening.imports.rosters.reading.cells import Cells
from screening.imports.rosters.reading.choices import ChoiceNeeded
from screening.imports.rosters.reading.fields import FAMILY_NAME_FIRST
from screening.imports.rosters.reading.names import split_name
from screening.imports.rosters.reading.roster import Links, Options, count_of
from screening.schools.names import place_key
from spreadsheets import Spreadsheet, name_key
from spreadsheets.cells import bare_key

_FAMILY_FIRST_HEADINGS = tuple(map(name_key, FAMILY_NAME_FIRST.split(",")))
_INSTRUCTION = re.compile(
    r"(required|optional|mandatory)\b|e\.g\.|[(\[].*[)\]]$|(dd|mm|yyyy)[/.-](dd|mm)", re.I
)
_SUMMARY = re.compile(
    r"(((grand |sub)?totals?|count|(number|no\.?) of \w+|(fe)?males|boys|girls)"
    r"( (students|pupils|rows|records))?\s*[:=]?[\s\d,;]*)+|page \d+( of \d+)?",
    re.I,
)
# What a gradebook or a register puts where a student's name would be.
_LABEL = re.compile(
    r"date|points( possible)?|class average|average|(class teacher|principal|head ?teacher)('?s signature)?"
    r"|signature( of .*)?|(prepared|checked) by.*",
    re.I,
)


def note_sheets(table: Spreadsheet, notes: list[str]) -> None:
    if table.sheets:
        titles = ", ".join(dict.fromkeys(table.sheets))
        notes.append(f"These sheets are read: {titles}. To leave one out, hide it or delete it.")
    if table.unread_sheets:
        notes.append(f"These sheets have other columns, and are not read: {', '.join(table.unread_sheets)}.")


def without_furniture(table: Spreadsheet, notes: list[str]) -> Spreadsheet:
    """Leaves out a template's row of instructions, and a report's totals, labels and ruled lines."""
    firsts = [next(filter(None, row), "") for row in table.rows]
    summaries = {first for first in set(firsts) if len(first) < 50 and _SUMMARY.fullmatch(first)}
    dropped = {index for index, first in enumerate(firsts) if first in summaries and _sums(table.rows[index])}
    labels = {first for first in set(firsts) if _LABEL.fullmatch(first)}
    dropped |= {i for i, first in enumerate(firsts) if first in labels and _names_nobody(table.rows[i])}
    ruled = {first for first in set(firsts) if not first.strip("-=_* ")}
    dropped |= {
        i for i, first in enumerate(firsts) if first in ruled and not name_key("".join(table.rows[i]))
    }
    if table.rows:
        filled = list(filter(None, table.rows[0]))
        if 2 * sum(bool(_INSTRUCTION.match(cell)) for cell in filled) > len(filled):
            dropped.add(0)
    if not dropped:
        return table
    numbers = ", ".join(str(table.row_numbers[index]) for index in sorted(dropped)[:10])
    notes.append(f"Skipped {count_of(len(dropped), 'row')} of instructions or totals (row {numbers}).")
    return table.keeping([index for index in range(len(table.rows)) if index not in dropped])


def _sums(row: Iterable[str]) -> bool:
    return sum(any(map(str.isalpha, cell)) for cell in row) == 1


def _names_nobody(row: Iterable[str]) -> bool:
    """Date is also a family name, so the rest of the row has to be labels, marks or dates."""
    return all(_LABEL.fullmatch(cell) or any(map(str.isdigit, cell)) for cell in row if cell)


def read_names(cells: Cells) -> list[tuple[str, str]]:
    """Each row's given and family name."""
    present = cells.columns.keys()
    if "full_name" in present and not {"given_name", "family_name"} <= present:
        heading = cells.table.header[cells.columns["full_name"]]
        family_first = any(key(heading).endswith(_FAMILY_FIRST_HEADINGS) for key in (name_key, bare_key))
        if "family_name" not in present:
            return cells.read("full_name", lambda cell: split_name(values.name(cell), family_first))
        # Beside "Surname", a column called "Name" holds either the first name or the whole of it.
        pairs = zip(cells.read("full_name", values.name), cells.read("family_name", values.name), strict=True)
        return [
            (whole.removeprefix(f"{family},").removesuffix(f" {family}").strip(), family)
            for whole, family in pairs
        ]
    return list(
        zip(cells.read("given_name", values.name), cells.read("family_name", values.name), strict=True)
    )


def read_sexes(cells: Cells, notes: list[str]) -> list[str]:
    sexes = cells.read("sex", values.sex)
    if None in sexes:
        first = cells.table.cell_name(sexes.index(None), cells.columns["sex"])
        notes.append(
            f"Sex is not recorded from {count_of(sexes.count(None), 'row')} where it is not F, M, X "
            f"or a word for one of them. The first is at {first}."
        )
    return [sex or "" for sex in sexes]


def settle_schools(named: Iterable[str], options: Options, links: Links, notes: list[str]) -> dict[str, str]:
    """The school to use for each name in the file, and for a blank."""
    schools = {name: name for name in named}
    own = {place_key(name): name for name in schools if name}
    existing = set(map(place_key, links.school_names))
    if options.school and len(own) == 1 and existing.isdisjoint(own):
        # The file's one school is often a code, and the user knows its name.
        if place_key(options.school) not in own:
            notes.append(f'The file\'s school "{next(iter(own.values()))}" is taken to be {options.school}.')
        return dict.fromkeys(schools, options.school)
    if options.school and own.keys() - {place_key(options.school)}:
        notes.append(f"Rows that name a school go to that school, and not to {options.school}.")
    only_school = links.school_names[0] if len(links.school_names) == 1 and not own else ""
    schools[""] = options.school or only_school or (next(iter(own.values())) if len(own) == 1 else "")
    if not own and not schools[""]:
        raise ChoiceNeeded(
            "school", "The file does not name a school. Say which school these students belong to."
        )
    return schools
