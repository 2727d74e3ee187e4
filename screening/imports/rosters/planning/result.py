"""The classes as a plan leaves them."""

from collections import Counter, defaultdict

from screening.imports.rosters.planning.known import KnownStudent
from screening.imports.rosters.planning.plan import ClassChange, ResultingClass, StudentChange


def resulting_classes(
    listed: list[ClassChange], students: list[KnownStudent], changes: list[StudentChange]
) -> list[ResultingClass]:
    years: dict[object, Counter[str]] = defaultdict(Counter)
    changed = {change.known for change in changes}
    upcoming = {place for each in listed if each.term.starts_on for place in (each, each.known)}
    for student in students:
        if student not in changed:
            for each in {*student.classes, *(each for each, _ in student.planned if each in upcoming)}:
                years[each][student.year_group] += 1
    for change in changes:
        before, year = (change.known.classes, change.known.year_group) if change.known else ([], "")
        kept = [each for each in before if each not in change.leaves]
        places = {*kept, *(each.known or each for each in change.joins)}
        # A class that is still to start is shown with those who will be in it.
        if change.planned is not None:
            places.update(each.known or each for each, _ in change.planned if each in upcoming)
        elif change.known:
            places.update(each for each, _ in change.known.planned if each in upcoming)
        for place in places:
            years[place][str(change.values.get("year_group", year))] += 1
    return sorted(_resulting(each, years[each.known or each]) for each in listed)


def _resulting(change: ClassChange, years: Counter[str]) -> ResultingClass:
    # Numbers come in their own order, and after "K" or "Reception".
    named = sorted(filter(None, years), key=lambda year: (year.isdigit(), len(year), year))
    return ResultingClass(change.school, change.name, years.total(), tuple(named), change.known is None)
