"""True counts for any number of windows, in a fixed number of queries.

A student counts once in a window. Those without consent, and those now at another school, do not count.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from datetime import date, timedelta
from functools import lru_cache
from typing import Any

from django.db.models import F, Min, OuterRef, Q, QuerySet, Subquery

from rules.progress import Verdict
from rules.ruleset import Level
from screening.casework.support.sharing import live_plans
from screening.models.bulk import Listed, among_q
from screening.models.cases import Case, CaseEvent
from screening.models.checklists import FINISHED, Checklist
from screening.models.consent import may_screen_q
from screening.models.event_kinds import Event
from screening.models.goals import PlanVersion
from screening.models.schools import Enrolment, School, SchoolClass, Student
from screening.models.windows import SignOff, Window
from screening.schools.ages import YOUNGEST_FROM, months_younger
from screening.schools.year_groups import year_name
from screening.totals.counts import AGES, ALL, YEAR, Counts

LOOKED_AT_WITHIN = timedelta(weeks=2)
HELPED_WITHIN = timedelta(weeks=6)

Groups = tuple[str, ...]


def count_screening(windows: Sequence[Window]) -> dict[int, Counts]:
    groups = groups_of(Student.objects.filter(school__in={each.school_id for each in windows}), windows)
    rated, flagged, took_part = (defaultdict[int, set[int]](set) for _ in range(3))
    rows = Checklist.objects.filter(FINISHED, window__in=windows).values_list("window", "school_class")
    for window_id, school_class, students, flags in rows.annotate(
        students=Listed("student"), flags=Listed("student", filter=Q(level=Level.REVIEW))
    ):
        took_part[window_id].add(school_class)
        rated[window_id].update(students)
        # A student in two classes is flagged if either teacher's checklist flags them.
        flagged[window_id].update(flags or ())
    signed_off = _classes_by_window(SignOff.objects.filter(window__in=windows), "school_class")
    found = {}
    for window, classes in _class_lists(windows, took_part):
        here = groups[window.school_id]
        # Where only students of concern are rated, a teacher who signs off has considered the whole class.
        screened = rated[window.pk].union(*(classes.get(each, ()) for each in signed_off[window.pk]))
        reached = {
            "students": screened.union(*classes.values()),
            "screened": screened,
            "flagged": flagged[window.pk],
        }
        found[window.pk] = tallied(
            (here[each], stage) for stage, students in reached.items() for each in students if each in here
        )
    return found


def count_follow_up(windows: Sequence[Window]) -> dict[int, Counts]:
    """What has been done, up to now, for the students whom each window flagged."""
    flags = Checklist.objects.filter(window__in=windows, level=Level.REVIEW)
    flagged_on: dict[int, dict[int, date]] = defaultdict(dict)
    for window_id, student, day in flags.values_list("window", "student").annotate(Min("rated_on")):
        flagged_on[window_id][student] = day
    flagged = set[int]().union(*flagged_on.values())
    groups = groups_of(Student.objects.filter(among_q(flagged)), windows)
    cases = defaultdict(list)
    for case in _case_rows(Case.objects.filter(among_q(flagged, "student"))):
        cases[case.student].append(case)
    live = set(live_plans().filter(among_q(flagged, "case__student")).values_list("pk", flat=True))
    return {
        window.pk: tallied(
            (groups[window.school_id][student], stage)
            for student, day in flagged_on[window.pk].items()
            if student in groups[window.school_id]
            for stage in _stages_reached(window, day, cases[student], live)
        )
        for window in windows
    }


def groups_of(students: QuerySet[Student], windows: Sequence[Window]) -> dict[int, dict[int, Groups]]:
    """By school, and then by student."""
    schools: dict[int, School] = {window.school_id: window.school for window in windows}
    found: dict[int, dict[int, Groups]] = {school: {} for school in schools}
    rows = students.filter(may_screen_q()).values_list("pk", "school", "sex", "birth_date", "year_group")
    for student, school, sex, born, year_group in rows:
        if school in schools:
            younger = months_younger(born.month, schools[school].year_starts_month) if born else None
            found[school][student] = _groups(sex, younger, year_group)
    return found


def tallied(reached: Iterable[tuple[Groups, str]]) -> Counts:
    """From each student's groups, once for each stage that they reached."""
    counts: Counts = defaultdict(Counter, {ALL: Counter()})
    for (groups, stage), students in Counter(reached).items():
        for group in groups:
            counts[group][stage] += students
    return dict(counts)


@lru_cache(maxsize=2048)
def _groups(sex: str, younger: int | None, year_group: str) -> Groups:
    """The youngest are those whom a case calls so, and the oldest are as many months at the other end."""
    age = (
        None if younger is None else list(AGES)[(younger >= 12 - YOUNGEST_FROM) + (younger >= YOUNGEST_FROM)]
    )
    year = year_group and YEAR + year_name(year_group)
    return tuple(filter(None, [ALL, {"F": "girls", "M": "boys"}.get(sex), age, year]))


def _classes_by_window(rows: QuerySet, field: str) -> dict[int, set[int]]:
    found = defaultdict(set)
    for window, school_class in rows.values_list("window", field):
        found[window].add(school_class)
    return found


def _class_lists(
    windows: Sequence[Window], took_part: dict[int, set[int]]
) -> Iterator[tuple[Window, dict[int, set[int]]]]:
    """Who was in each of a window's classes when it closed, or is now."""
    classes = _classes_of(windows, took_part)
    wanted = {each for own in classes.values() for each in own if each}
    rows = Enrolment.objects.filter(among_q(wanted, "school_class"))
    stays = defaultdict(list)
    for school_class, started_on, ended_on, is_active, left_on, students in rows.values_list(
        "school_class", "started_on", "ended_on", "student__is_active", "student__left_on"
    ).annotate(students=Listed("student")):
        left_school = date.max if is_active else left_on or date.min
        stays[school_class].append((started_on or date.min, min(ended_on or date.max, left_school), students))
    for window in windows:
        # A window that was closed by hand did not last that day out, and the year may have turned on it.
        last_whole_day = window.closes_on - timedelta(bool(window.was_to_close_on))
        day = min(max(last_whole_day, window.opens_on), window.school.today())
        lists = {
            each: set().union(*(students for came, went, students in stays[each] if came <= day < went))
            for each in classes[window.pk]
        }
        yield window, lists


def _classes_of(windows: Sequence[Window], took_part: dict[int, set[int]]) -> dict[int, set[int]]:
    current = defaultdict(set)
    closed_on: dict[int, dict[int, date]] = defaultdict(dict)
    rows = SchoolClass.objects.filter(school__in={each.school_id for each in windows})
    for school_class, school, is_current, closed in rows.values_list(
        "pk", "school", "is_active", "closed_on"
    ):
        if is_current:
            current[school].add(school_class)
        elif closed:
            closed_on[school][school_class] = closed
    found = _classes_by_window(
        Window.chosen_classes.through.objects.filter(window__in=windows), "schoolclass"
    )
    for window in windows:
        if window.every_class:
            # Classes carry no first day: a window is of an earlier year if all that took part have closed.
            started, running = took_part[window.pk], current[window.school_id]
            earlier_year = started and running.isdisjoint(started) and not window.is_open
            others = _closed_with(started, closed_on[window.school_id]) if earlier_year else running
            found[window.pk] = started | others
    return found


def _closed_with(classes: set[int], closed_on: dict[int, date]) -> set[int]:
    """Those that closed no later than these did, so that a class where nobody was rated still counts."""
    year_end = max((closed_on[each] for each in classes if each in closed_on), default=date.min)
    return {each for each, day in closed_on.items() if day <= year_end}


def _case_rows(cases: QuerySet[Case]) -> Iterable[Any]:
    events = CaseEvent.objects.filter(case=OuterRef("pk")).order_by("pk").values("at")
    versions = PlanVersion.objects.filter(plan__case=OuterRef("pk"), number=1)
    return cases.annotate(
        first_decision_at=Subquery(events.filter(kind=CaseEvent.Kind.DECISION)[:1]),
        referred_at=Subquery(events.filter(what=Event.REFERRED)[:1]),
        planned_on=Subquery(versions.values("began_on")[:1]),
        plan_ended_on=F("plan__ended_on"),
        verdict=F("plan__verdict"),
    ).values_list(
        *("student", "opened_at", "closed_at", "decided_at", "first_decision_at", "referred_at"),
        *("plan", "planned_on", "plan_ended_on", "verdict"),
        named=True,
    )


def _stages_reached(window: Window, flagged_on: date, cases: list[Any], live_plans: set[int]) -> list[str]:
    """A case or plan that ended before the flag does not count, nor one opened after the window."""
    zone = window.school.zone
    looked, referred, planned, improved = [], [], [], False
    for case in cases:
        # A correction that is under way at midnight opens its case a little later.
        if case.opened_at.astimezone(zone).date() > window.closes_on + timedelta(1):
            continue
        was_open = case.closed_at is None or case.closed_at.astimezone(zone).date() >= flagged_on
        if was_open:
            looked += [at.astimezone(zone).date() for at in (case.first_decision_at, case.decided_at) if at]
            referred += [case.referred_at.astimezone(zone).date()] if case.referred_at else []
        ran = case.plan_ended_on >= flagged_on if case.plan_ended_on else was_open or case.plan in live_plans
        if case.planned_on and ran:
            planned.append(case.planned_on)
            improved |= case.verdict == Verdict.IMPROVING
    reached = {
        "looked_at": looked + planned,
        "supported": planned,
        "improved": improved,
        "referred": referred,
        "looked_at_in_time": any(day - flagged_on <= LOOKED_AT_WITHIN for day in looked + planned),
        "helped_in_time": any(day - flagged_on <= HELPED_WITHIN for day in planned + referred),
    }
    return [stage for stage, has in reached.items() if has]
