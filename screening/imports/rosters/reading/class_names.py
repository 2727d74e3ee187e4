"""Each row's class, from its columns and headings, with a question where the result is unlikely."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cache

from screening.imports.rosters.reading import values
from screening.imports.rosters.reading.cells import Cells
from screening.imports.rosters.reading.dates import month_and_day
from screening.imports.rosters.reading.grouping import Group, with_section
from screening.imports.rosters.reading.roster import count_of
from screening.imports.rosters.reading.values import leading_year
from screening.schools.names import place_key
from spreadsheets import Question

MAX_CLASS_NAME = 200
NAMES_A_CLASS = frozenset({"class", "subject_class", "section"})
_ON_THE_HOUR = re.compile(r"(?:1899-12-3\d |1900-01-0\d )?(\d\d?):00(?::00)?(?: ?([AP])M)?")
_YEARS_IN_NAME = re.compile(rf"({values.YEAR}) ?[/&+-] ?y?({values.YEAR})", re.I)
_BETWEEN_CLASSES = re.compile(r" ?(?:-*>|[,;|]|(?<=[A-Za-z])/(?=\d)) ?")
_MANY_CLASSES = 10


def teacher_names(cells: Cells) -> list[str]:
    keys = ("teacher_name", "teacher_given_name", "teacher_family_name")
    wholes, givens, families = (cells.read(key, lenient_text) for key in keys)
    if not any(givens) and not any(families):
        return wholes
    parts = zip(wholes, givens, families, strict=True)
    return [(whole or f"{given} {family}".strip())[:MAX_CLASS_NAME] for whole, given, family in parts]


def lenient_text(cell: str) -> str:
    return "" if cell.startswith("#") else values.text(cell[:MAX_CLASS_NAME])


class ClassNames:
    """`names` has each row's class, or "". `current` are the rows of students who are at the school."""

    def __init__(
        self,
        cells: Cells,
        years: list[str],
        groups: list[Group],
        current: Sequence[int],
        given: str,
        trusted: bool,
    ) -> None:
        self._cells, self._current, self._given, self._trusted = cells, current, given, trusted
        self.years = years
        stems, sections = self._stems(any(each.name for each in groups)), self._read("section")
        names = self._joined(stems, sections, groups)
        if self._continues_from_above(names, stems, sections):
            self.years, stems, sections = _carried_down([self.years, stems, sections])
            names = self._joined(stems, sections, groups)
        years = [year or group.year for year, group in zip(self.years, groups, strict=True)]
        if "subject_class" not in cells.columns:
            names = self._unless_tiny(self._apart_by_year(self._with_a_year(names), years))
        spellings: dict[str, str] = {}
        chosen = {name: spellings.setdefault(place_key(name), name) for name, _ in _commonest(names)}
        final = {name: spelling[:MAX_CLASS_NAME] or given for name, spelling in chosen.items()}
        self.names = list(map(final.__getitem__, names))

    def _ask(
        self,
        key: str,
        text: str,
        choices: Mapping[str, str],
        examples: Iterable[str],
        assuming: str | None = None,
    ) -> str | None:
        question = Question(key, text, choices, list(dict.fromkeys(examples))[:5])
        return self._cells.table.account.ask(question, assuming)

    def _stems(self, has_groups: bool) -> list[str]:
        """A list that names only teachers has a class for each teacher."""
        cells = self._cells
        if not NAMES_A_CLASS.isdisjoint(cells.columns):
            return self._one_each(self._read("class" if "class" in cells.columns else "subject_class"))
        if any(teachers := teacher_names(cells)):
            return teachers
        # "Std" is the class where there is one a year, and a "Year" of "3B" is a class anywhere.
        years = set(self.years) - {""}
        sectioned = any(all(parts) and len(parts[1]) == 1 for parts in map(leading_year, years))
        is_std = cells.heading_key("year_group").endswith(("std", "standard"))
        if not years or ((self._given or has_groups) and not sectioned):
            return teachers
        answer = self._ask(
            "year-as-class",
            "The file has years but no classes. Is each year one class?",
            {"yes": "Yes", "no": "No: the classes are not known"},
            sorted(years),
            "yes" if sectioned or is_std else "no",
        )
        return self.years if answer == "yes" else teachers

    def _read(self, key: str) -> list[str]:
        """Excel turns a class typed as 3-1 into a date, and one typed as 3 A into a time."""
        names = self._cells.read(key, values.text if self._trusted else _class_cell)
        distinct = dict.fromkeys(names)
        dates = {name: date for name in distinct if (date := month_and_day(name))}
        times = {name: found for name in distinct if (found := _ON_THE_HOUR.fullmatch(name))}
        if self._trusted or not (dates or times):
            return names
        hours = {
            name: f"{int(found[1]) % 12 or 12} {found[2] or 'AP'[int(found[1]) > 11]}"
            for name, found in times.items()
        }
        readings = {
            "month-day": {name: f"{month}-{day}" for name, (month, day) in dates.items()} | hours,
            "day-month": {name: f"{day}-{month}" for name, (month, day) in dates.items()} | hours,
        }
        first = next(iter(readings["month-day"]))
        choices = {key: f"{first} was {typed[first]}" for key, typed in readings.items()}
        if not dates:
            del choices["day-month"]
        text = "Some classes are named like dates or times, which a spreadsheet may have made."
        answer = self._ask(
            "class-dates", text, choices | {"keep": "They are called that"}, readings["month-day"]
        )
        typed = readings.get(answer or "", {})
        return [typed.get(name, name) for name in names]

    def _one_each(self, names: list[str]) -> list[str]:
        """A cell such as "3A, Choir" or "3A -> 3B" would make a class of its own."""
        distinct = set(names)
        several = {
            name: parts
            for name in sorted(distinct)
            if len(parts := _BETWEEN_CLASSES.split(name)) > 1
            and (">" in name or not distinct.isdisjoint(parts))
        }
        if self._trusted or not several:
            return names
        choices = {"first": "Use the first", "last": "Use the last", "keep": "Each is the name of one class"}
        answer = self._ask("several-classes", "Some cells seem to name several classes.", choices, several)
        kept = {name: parts[-(answer == "last")] for name, parts in several.items() if answer != "keep"}
        return [kept.get(name, name) for name in names]

    def _joined(self, stems: list[str], sections: list[str], groups: list[Group]) -> list[str]:
        return list(map(cache(_class_name), stems, sections, self.years, groups))

    def _continues_from_above(self, names: list[str], stems: list[str], sections: list[str]) -> bool:
        """A merged cell, saved as CSV, has its text in its first row. Other blanks are not known."""
        heads = stems if any(stems) else self.years if any(sections) else names
        if all(heads) and (all(sections) or not any(sections)):
            return False
        parted = {head for head, section in zip(heads, sections, strict=True) if section}
        lacking = [
            at
            for at in self._current
            if not names[at] or (not heads[at] and any(parted)) or (not sections[at] and heads[at] in parted)
        ]
        if not lacking or not any(names) or self._given:
            return False
        named = [at for at, parts in enumerate(zip(heads, sections, strict=True)) if any(parts)]
        starts = [heads[at] for at in named if heads[at]] or [sections[at] for at in named]
        merged = len(named) > 1 and not named[0] and len(set(starts)) == len(starts)
        merged = merged and set(named).isdisjoint(at + 1 for at in named) and named[-1] < len(names) - 1
        answer = self._ask(
            "no-class",
            f"The class or section is blank for {count_of(len(lacking), 'student')}, but not for the others.",
            {"above": "A blank means the same as the row above", "none": "It is not known: leave it blank"},
            (self._cells.table.row_name(at) for at in lacking[:5]),
            "none" if self._trusted else "above" if merged else None,
        )
        return answer == "above"

    def _with_a_year(self, names: list[str]) -> list[str]:
        """Section A is in every year, so alone it would be next week's list's class too."""
        letters = set(names) - {""}
        if "section" not in self._cells.columns or not letters or not all(map(_is_letter, letters)):
            return names
        text = 'The file has sections but no class or year. Write the year that they are in, or "none".'
        year = self._ask("year", text, {}, sorted(letters), self._given or None)
        return [name and with_section(year, name) for name in names] if year and year != "none" else names

    def _apart_by_year(self, names: list[str], years: list[str]) -> list[str]:
        schools = self._cells.raw("school")
        held: dict[tuple[str, str], set[str]] = defaultdict(set)
        for school, name, year in {(schools[at], names[at], years[at]) for at in self._current}:
            if name and year:
                held[place_key(school), place_key(name)].add(leading_year(year)[0] or year.casefold())
        mixed = {name: own for (_, name), own in sorted(held.items()) if len(own) > 1}
        if not mixed:
            return names
        shown = {place_key(name): name for name in set(names)}
        answer = self._ask(
            "mixed-years",
            "Some classes have students of more than one year.",
            {"split": "Each year has its own class of that name", "together": "They are mixed-year classes"},
            (f"{shown[name]}: years {', '.join(sorted(own))}" for name, own in mixed.items()),
            "together" if all(_YEARS_IN_NAME.search(shown[name]) for name in mixed) else None,
        )
        if answer != "split":
            return names
        return [name and with_section(year, name) for name, year in zip(names, years, strict=True)]

    def _unless_tiny(self, names: list[str]) -> list[str]:
        """A column called "Reg" or "Form" may hold each child's own number."""
        sizes = Counter(filter(None, names))
        if len(sizes) < _MANY_CLASSES or len(sizes) < 0.9 * sizes.total() or self._trusted:
            return names
        choices = {"keep": "They are classes", "ignore": "They are not: import the students without them"}
        answer = self._ask("tiny-classes", "Nearly every student has a class of their own.", choices, sizes)
        return [""] * len(names) if answer == "ignore" else names


def _class_cell(cell: str) -> str:
    return values.stated(unicodedata.normalize("NFKC", cell)).rstrip(".,")


def _class_name(stem: str, section: str, year: str, group: Group) -> str:
    if not stem:
        year_first = section and (year or (group.name if leading_year(group.name)[0] else ""))
        return with_section(year_first or group.name, section)
    if _is_letter(stem) and not section:
        return with_section(year or (group.name if group.year or leading_year(group.name)[0] else ""), stem)
    return with_section(stem, section)


def _is_letter(name: str) -> bool:
    """I, V and X are years, and so are K and R."""
    return len(name) == 1 and name.isalpha() and not leading_year(name)[0]


def _carried_down(levels: list[list[str]]) -> list[list[str]]:
    """A blank takes the value above it, until a level before it changes."""
    above, rows = [""] * len(levels), []
    for row in zip(*levels, strict=True):
        changed = next((at for at, cell in enumerate(row) if cell and cell != above[at]), len(row))
        above = [*above[:changed], *row[changed:]]
        rows.append(above)
    return [list(level) for level in zip(*rows, strict=True)]


def _commonest(names: list[str]) -> list[tuple[str, int]]:
    """The spelling that is kept does not depend on the order of the rows."""
    return sorted(Counter(names).items(), key=lambda each: (-each[1], len(each[0]), each[0]))
