"""The columns that say who a student is and where, shared by class lists, bundles and past records."""

import re
from collections.abc import Iterable

from screening.imports.rosters.reading import values
from screening.imports.rosters.reading.cells import Cells
from screening.imports.rosters.reading.choices import ChoiceNeeded
from screening.imports.rosters.reading.name_order import is_family_first, with_initials_last
from screening.imports.rosters.reading.names import split_name, without_marks
from screening.imports.rosters.reading.roster import Links, Options, count_of
from screening.schools.names import place_key

# "Na" is a name, so case matters.
_NO_SUCH_NAME = re.compile(r"[\W_0]*|NA|na|N\.A\.?|N/A|NIL|Nil|nil|[FLN]NU|NLN|NFN")


def read_names(cells: Cells, as_written: bool = False) -> list[tuple[str, str]]:
    """Each row's given and family name."""

    def name(cell: str) -> str:
        if as_written:
            return values.name(cell)
        return "" if _NO_SUCH_NAME.fullmatch(cell) else values.name(without_marks(values.text(cell)) or cell)

    present = cells.columns.keys()
    if "full_name" not in present or {"given_name", "family_name"} <= present:
        return list(zip(cells.read("given_name", name), cells.read("family_name", name), strict=True))
    wholes = cells.read("full_name", name)
    if "family_name" not in present:
        wholes = with_initials_last(cells, wholes)
        family_first = is_family_first(cells, wholes)
        return [split_name(whole, family_first) for whole in wholes]
    # Beside "Surname", a column called "Name" holds either the first name or the whole of it.
    return [
        (whole.removeprefix(f"{family},").removesuffix(f" {family}").strip(), family)
        for whole, family in zip(wholes, cells.read("family_name", name), strict=True)
    ]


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
