"""A plan in words, for the page and the command."""

import datetime as dt
from typing import NamedTuple

from screening.imports.rosters.planning.known import KnownStudent
from screening.imports.rosters.planning.matching import Subject
from screening.imports.rosters.planning.plan import ClassChange, Kind, Plan, ResultingClass, StudentChange
from screening.imports.rosters.planning.remarks import class_remarks, student_remarks
from screening.imports.rosters.reading.roster import Coverage, Entry, count_of

_LABELS = {
    "roster_id": "ID",
    "given_name": "first name",
    "family_name": "last name",
    "birth_date": "date of birth",
    "sex": "sex",
    "year_group": "year group",
}
_COVERAGE = {
    Coverage.SCHOOLS: "The file is taken to list whole schools: anyone in them who is not in it has left.",
    Coverage.CLASSES: "The file is taken to list whole classes. Students in other classes are left alone.",
    Coverage.NOTHING: "Nobody is removed for being absent from the file.",
}


class Line(NamedTuple):
    name: str
    roster_id: str
    school: str
    what: str


def student_line(change: StudentChange) -> Line:
    def value(name: str) -> str:
        return _shown(change.values.get(name) or getattr(change.known, name, ""))

    name = f"{value('given_name')} {value('family_name')}".strip()
    joins, leaves = (", ".join(each.name for each in side) for side in (change.joins, change.leaves))
    if change.known is None:
        templates = {"birth_date": "born {}", "sex": "sex {}", "year_group": "year group {}"}
        parts = [f"joins {joins}" if joins else "in no class"]
        parts += [template.format(value(key)) for key, template in templates.items() if value(key)]
    elif change.kind is Kind.GONE:
        parts = [f"leaves {leaves} and the school" if leaves else "leaves the school"]
        parts += ["their ID passes to another student"] if "roster_id" in change.values else []
    else:
        parts = [
            *(["returns"] if "is_active" in change.values else []),
            *([f"comes from {change.known.school}"] if change.changes_school else []),
            *([f"leaves {leaves}"] if leaves else []),
            *([f"joins {joins}"] if joins else []),
            *(
                f"{label} {_shown(getattr(change.known, key)) or 'blank'} "
                f"becomes {_shown(change.values[key]) or 'blank'}"
                for key, label in _LABELS.items()
                if key in change.values
            ),
        ]
    return Line(name, value("roster_id"), change.school, "; ".join(parts + student_remarks(change)))


def class_line(change: ClassChange) -> Line:
    parts = [
        *(["new class"] if change.known is None else []),
        *(["closes, with its history kept"] if change.closed else []),
        *([f"was called {change.known.name}"] if change.known and change.is_renamed else []),
        *(f"now taught by {email}" for email in change.teachers_joining),
        *(f"no longer taught by {email}" for email in change.teachers_leaving),
        *class_remarks(change),
    ]
    return Line(
        change.name, change.roster_id, change.school, "; ".join(parts) or "takes its ID from the file"
    )


def resulting_class(each: ResultingClass) -> str:
    years = f", year group {', '.join(each.year_groups)}" if each.year_groups else ""
    return f"{each.name}, {each.school}: {count_of(each.size, 'student')}{years}"


def rows_read(plan: Plan) -> str:
    entries = plan.roster.entries
    counts = {
        "current": sum(not (each.has_left or each.invalid) for each in entries),
        "left": sum(each.has_left and not each.invalid for each in entries),
        "with an error": sum(each.invalid for each in entries),
    }
    kinds = ", ".join(f"{count:,} {kind}" for kind, count in counts.items() if count)
    return f"Read {count_of(len(entries), 'row')} of students: {kinds or 'none'}."


def person(who: KnownStudent | Entry) -> str:
    classes = [each.name for each in who.classes] if isinstance(who, KnownStudent) else who.classes or ()
    facts = [
        *([f"ID {who.roster_id}"] if who.roster_id else []),
        f"born {_shown(who.birth_date)}" if who.birth_date else "no date of birth",
        f"in {', '.join(classes)}" if classes else "in no class",
        *(["has left"] if isinstance(who, KnownStudent) and not who.is_active else []),
    ]
    return f"{who.name} ({', '.join(facts)})"


def candidate(subject: Subject) -> str:
    who = subject.person
    return f"{person(who)}, " + (f"new in {who.where.lower()}" if isinstance(who, Entry) else "already here")


def notes(plan: Plan) -> list[str]:
    roster = plan.roster
    only_changes = not (roster.lists_students or roster.lists_whole_classes)
    coverage = [_COVERAGE[Coverage.NOTHING if only_changes else roster.coverage]] if plan.covered else []
    return [*(f"New school: {name}." for name in plan.new_schools), *coverage, *plan.notes]


def warnings(plan: Plan) -> list[str]:
    """They name no child, so can be kept with an import's result."""
    restored = (
        f"{count_of(plan.refusals_restored, 'new student')} had a record here that was erased, and a parent "
        "who had said no. That “no” is on record again."
    )
    return [*([restored] if plan.refusals_restored else []), *plan.teacher_notes]


def mass_removal(plan: Plan) -> str:
    return f"This removes {plan.removed:,} of the {count_of(plan.covered, 'student')} that the file covers."


def _shown(value: object) -> str:
    return f"{value.day} {value:%b %Y}" if isinstance(value, dt.date) else str(value or "")
