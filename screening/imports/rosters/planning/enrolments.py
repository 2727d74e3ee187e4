"""The days on which a student's enrolments are to start and end."""

from datetime import date, timedelta

from screening.imports.rosters.planning.classes import ClassPlanner
from screening.imports.rosters.planning.plan import ClassChange, Kind, StudentChange
from screening.imports.rosters.planning.stays import differs, outlasts, replanned
from screening.imports.rosters.reading.roster import Entry, Stay
from screening.schools.names import place_key


def plan_days(change: StudentChange, entries: list[Entry], classes: ClassPlanner, says_all: bool) -> None:
    """Fills in `stays` and `planned`, once it is settled which classes they join and leave today."""
    known = change.known
    last_day = max((entry.left_on for entry in entries if entry.left_on), default=None)
    if not (last_day or (known and known.planned) or any(entry.stays or entry.planned for entry in entries)):
        return
    leaves_on = min(last_day, date.max - timedelta(1)) + timedelta(1) if last_day else None
    held = (
        {classes.by_stored[each]: row for each, row in known.held.items() if each not in change.leaves}
        if known
        else {}
    )
    stays = {each: Stay(None, *row[1:]) for each, row in held.items()} | dict.fromkeys(change.joins, Stay())
    stated, ended = [], set[str]()
    for entry in entries:
        stays |= {classes.named(change.school, name): stay for name, stay in (entry.stays or {}).items()}
        stated += [(classes.named(change.school, name), stay) for name, stay in entry.planned]
        ended.update(map(place_key, entry.classes_left))
    for each, stay in stays.items():
        if (each in held or each in change.joins) and differs(stay := stay.until(leaves_on), held.get(each)):
            change.stays[each] = stay

    stored = [(classes.by_stored[each], stay) for each, stay in known.planned] if known else []
    # A list without days overrules what was to come only by taking them out of a class, as an admin does.
    is_moved = not classes.roster.has_days and any(not classes.is_closing(each) for each in change.leaves)
    starts_afresh = change.kind is Kind.GONE or change.changes_school or is_moved
    mentioned = {*change.joins, *dict(stated)}

    def stands(each: ClassChange, stay: Stay) -> bool:
        if starts_afresh or each.closed or (says_all and each.known and classes.is_listed(each.known)):
            return False
        is_mentioned = each in mentioned or place_key(each.name) in ended
        return outlasts(stay, classes.restated_at(each.school), is_mentioned)

    planned = [(each, stay.until(leaves_on)) for each, stay in (*(p for p in stored if stands(*p)), *stated)]
    to_come = [(each, stay) for each, stay in planned if not stay.is_over(date.min)]
    change.planned = replanned(stored, to_come)
