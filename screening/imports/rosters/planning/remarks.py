"""What a change sets for later days, and what else it stores beside names and classes, in words."""

import datetime as dt
from collections import Counter, defaultdict
from collections.abc import Iterator

from django.conf import settings

from screening.imports.rosters.planning.plan import ClassChange, Plan, StudentChange
from screening.imports.rosters.reading.roster import count_of

_DAYS_LISTED, _NAMED_A_DAY = 6, 4
# A day, and what happens on it. With no day, something that was scheduled no longer is.
_Events = Iterator[tuple[dt.date | None, str]]


def student_remarks(change: StudentChange) -> list[str]:
    number, left_on = change.values.get("student_number"), change.values.get("left_on")
    return [
        *([f"student number {number}"] if number else []),
        *([f"left on {_shown(left_on)}"] if isinstance(left_on, dt.date) else []),
        *(
            []
            if change.consent is None
            else [f"parent said {'yes' if change.consent else 'no'} to screening"]
        ),
        *(f"parent's email {address}" for address in change.new_addresses),
        *(f"{address} is no longer a parent's email" for address in change.old_addresses),
        *([] if change.language is None else [_language(change.language)]),
        *_worded(_student_events(change)),
    ]


def _language(code: str) -> str:
    language = dict(settings.LANGUAGES).get(code, "the school's usual one")
    return f"family's language {language}, unless they or the office chose one"


def class_remarks(change: ClassChange) -> list[str]:
    return _worded(_class_events(change))


def schedule_notes(plan: Plan) -> list[str]:
    """A note for each of the first days on which the plan has something happen."""
    of_classes = defaultdict(list)
    for change in plan.classes:
        for day, what in _class_events(change):
            of_classes[day].append(f"{change.name}: {what}")
    of_students = Counter(
        day
        for change in plan.students
        if change.stays or change.planned is not None
        for day in {day for day, _ in _student_events(change)}
    )
    days = sorted(of_classes.keys() | of_students.keys(), key=lambda day: day or dt.date.min)
    notes = []
    for day in days[:_DAYS_LISTED]:
        parts = of_classes[day][:_NAMED_A_DAY]
        if more := len(of_classes[day]) - len(parts):
            parts.append(f"{count_of(more, 'more change')} to classes")
        if of_students[day]:
            parts.append(f"a change of class for {count_of(of_students[day], 'student')}")
        notes.append(
            f"{f'Scheduled for {_shown(day)}' if day else 'No longer scheduled'}: {'; '.join(parts)}."
        )
    if later := len(days) - len(notes):
        notes.append(f"Changes are also scheduled for {count_of(later, 'later day')}.")
    return notes


def _student_events(change: StudentChange) -> _Events:
    held = change.known.held if change.known else {}
    for each, stay in change.stays.items():
        before = held[each.known].ends_on if each.known in held else None
        # Leaving a class as it closes is no news.
        if stay.ends_on != before and (before or stay.ends_on != each.term.ends_on):
            yield stay.ends_on, f"leaves {each.name}"
    if change.planned is not None:
        yield from ((stay.starts_on, f"joins {each.name}") for each, stay in change.planned)
        still = {each.known for each, _ in change.planned}
        planned_before = change.known.planned if change.known else ()
        yield from ((None, f"joins {each.name}") for each, _ in planned_before if each not in still)


def _class_events(change: ClassChange) -> _Events:
    if change.closed:
        return
    known = change.known
    was = known.term[:2] if known else (None, None)
    for day, before, what in zip(change.term[:2], was, ("starts", "closes"), strict=True):
        if day != before:
            yield day, what
    for email, stay in change.stays.items():
        before = known.held[email].ends_on if known and email in known.held else None
        if stay.ends_on != before and (before or stay.ends_on != change.term.ends_on):
            yield stay.ends_on, f"{email} stops teaching it"
    if change.planned is not None:
        yield from ((stay.starts_on, f"{email} starts teaching it") for email, stay in change.planned)
        dropped = dict(known.planned if known else ()).keys() - dict(change.planned).keys()
        yield from ((None, f"{email} starts teaching it") for email in sorted(dropped))


def _worded(events: _Events) -> list[str]:
    return [f"{what} on {_shown(day)}" if day else f"no longer scheduled: {what}" for day, what in events]


def _shown(day: dt.date) -> str:
    return f"{day.day} {day:%b %Y}"
