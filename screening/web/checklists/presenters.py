"""Shaping checklists for the teacher's pages."""

from collections import Counter
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from typing import Any

from django.db.models import Value
from django.db.models.functions import Lower
from django.utils.html import escape
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import get_language, gettext, gettext_noop, override

from rules.items import ITEMS, TEENAGE_FROM, Item, items_in
from rules.ruleset import Rule, explain_level
from rules.strategies import leaning, strategies_for
from screening.access import scope
from screening.models.accounts import User
from screening.models.answers import Answers, Impact, State
from screening.models.checklists import Checklist, ScoredAnswers, ever_rated_by
from screening.models.consent import may_screen_q, with_consent
from screening.models.schools import BY_FAMILY_NAME, SchoolClass, Student
from screening.models.windows import Window
from screening.schools.ages import age_on
from screening.schools.names import person_key
from screening.web.checklists.class_form import Unsaved, fingerprint
from screening.windows.progress import Progress, progress_of, still_in_class

IMPACT_QUESTION = gettext_noop("How much does it get in the way of learning or friendships?")
ORDERS = {
    "family": gettext_noop("Last name"),
    "given": gettext_noop("First name"),
    "todo": gettext_noop("Still to do"),
}
_NONE, _NOT_KNOWN = gettext_noop("None of these"), gettext_noop("Don't know them yet")
_BY_GIVEN_NAME = (Lower("given_name"), Lower("family_name"), "pk")
_IMPACTS = [(str(step), label) for step, label in Impact.choices]
_SAVED_AS = {
    State.FINISHED: gettext_noop("Saved"),
    State.UNFINISHED: gettext_noop("Saved, not finished"),
    State.NOT_KNOWN: gettext_noop("Saved: not known yet"),
}


def in_words(answers: Answers) -> str:
    return _in_words(answers, get_language())


@lru_cache(4096)
def _in_words(answers: Answers, language: str) -> str:
    if answers.not_known:
        return gettext("Not known well enough yet")
    ticked = ", ".join(gettext(item.label) for item in items_in(answers.yes))
    if answers.impact is not None:
        return gettext("%(ticked)s. Gets in the way: %(impact)s") % {
            "ticked": ticked,
            "impact": gettext(answers.impact.label).lower(),
        }
    if answers.state is State.FINISHED:
        return ticked or gettext("None of these")
    return gettext("%(ticked)s (not finished)") % {"ticked": ticked} if ticked else gettext("Not answered")


@dataclass(frozen=True)
class Result:
    level: str
    leaning: str
    reason: str
    strategies: list[str]
    rule_set: str


def result_of(scored: ScoredAnswers, school_class: SchoolClass) -> Result | None:
    """None for an unfinished checklist, and wherever the school keeps results from teachers."""
    if not scored.level or scope.hides_results_from_teachers(school_class.school):
        return None
    return _result(scored.level, scored.yes, scored.rule, scored.rule_set_id, get_language())


@lru_cache(4096)
def _result(level: str, yes: int, rule: Rule | None, rule_set: int | None, language: str) -> Result:
    strategies = [gettext(each) for each in strategies_for(yes)]
    named = gettext("Rule set %(rule_set)s") % {"rule_set": rule_set}
    return Result(level, gettext(leaning(yes)), explain_level(level, rule, gettext), strategies, named)


@cache
def items_in_language(language: str) -> list[Item]:
    texts = ("label", "wording", "example", "teenage_example")
    with override(language):
        translated: list[Any] = [{name: gettext(getattr(item, name)) for name in texts} for item in ITEMS]
    return [replace(item, **words) for item, words in zip(ITEMS, translated, strict=True)]


@cache
def _row_words(language: str) -> dict[str, str]:
    """Looked up and escaped once, and not for each row."""
    english = [*(item.label for item in ITEMS), *Impact.labels, IMPACT_QUESTION, _NONE, _NOT_KNOWN]
    with override(language):
        return {text: escape(gettext(text)) for text in english}


class Row:
    def __init__(
        self,
        student_id: int,
        checklist: Checklist | None,
        school_class: SchoolClass,
        unsaved: Unsaved | None = None,
    ) -> None:
        self.student_id = str(student_id)
        self.prefix = mark_safe(f"s{student_id}")
        self.unsaved = unsaved
        self.words = _row_words(get_language())
        self.saved = checklist.answers if checklist else Answers()
        self.saved_version = checklist.version if checklist else 0
        self.answers = unsaved.answers if unsaved else self.saved
        self.version = str(unsaved.version if unsaved else self.saved_version)
        self.state = self.answers.state.value
        self.ticks = [item.key for item in items_in(self.answers.yes)]
        self.impact = "" if self.answers.impact is None else str(self.answers.impact)
        self.ages = ""
        self.previous_version = str(self.saved_version - 1)
        self.rater = checklist.rater if checklist else None
        self.who_typed = checklist.who_typed if checklist else ""
        self.shown = fingerprint(self.saved)
        self.result = result_of(checklist, school_class) if checklist else None

    @property
    def status(self) -> str:
        if self.unsaved:
            return gettext("Not saved")
        return gettext("Not answered") if self.saved == Answers() else gettext(_SAVED_AS[self.saved.state])

    @property
    def saved_in_words(self) -> str:
        return in_words(self.saved)

    @property
    def tick_cells(self) -> SafeString:
        """A template loop over these took a quarter of the page's time. They hold no text of a user's."""
        cells = (
            f'<td class="tick"><label><input type="checkbox" name="{self.prefix}-yes" value="{item.key}" '
            f'aria-describedby="{self.prefix}-name item-{item.key}"'
            f"{' checked' if item.key in self.ticks else ''}>"
            f"<span>{self.words[item.label]}</span></label></td>"
            for item in ITEMS
        )
        return mark_safe("".join(cells))

    @property
    def hidden_fields(self) -> SafeString:
        fields = {"version": self.version, "state": self.state, "impact": self.impact, "shown": self.shown}
        inputs = (
            f'<input type="hidden" name="{self.prefix}-{key}" value="{each}">' for key, each in fields.items()
        )
        return mark_safe("".join(inputs))

    @property
    def finish_buttons(self) -> SafeString:
        """The style sheet shows the impacts in place of "None of these" once anything is ticked."""
        button = (
            f'<button name="{self.prefix}-press" aria-describedby="{self.prefix}-name {self.prefix}-status"'
        )
        impacts = "".join(
            f'{button} value="finish:{step}" aria-pressed="{"true" if step == self.impact else "false"}">'
            f"{self.words[label]}</button>"
            for step, label in _IMPACTS
        )
        return mark_safe(
            f'{button} value="finish">{self.words[_NONE]}</button>'
            f'<div class="impact" role="group" aria-label="{self.words[IMPACT_QUESTION]}">{impacts}</div>'
            f'{button} value="not_known">{self.words[_NOT_KNOWN]}</button>'
        )


def class_rows(
    teacher: User, school_class: SchoolClass, window: Window, order: str, unsaved: dict[int, Unsaved]
) -> list[tuple[Student, Row | None]]:
    """A student without consent has no row to fill in."""
    students = with_consent(scope.students_in(school_class))
    saved = scope.class_checklists(teacher, school_class, window).select_related("rater", "typed_by")
    checklists = {each.student_id: each for each in saved}
    if not window.is_open:
        students = students.filter(pk__in=[*checklists, *unsaved])
    rows: list[tuple[Student, Row | None]] = [
        (student, Row(student.pk, checklists.get(student.pk), school_class, unsaved.get(student.pk)))
        if student.may_screen  # type: ignore[attr-defined]
        else (student, None)
        for student in students.order_by(*(_BY_GIVEN_NAME if order == "given" else BY_FAMILY_NAME))
    ]
    today = school_class.school.today()
    for student, row in rows:
        if row and student.birth_date:
            row.ages = "teenager" if age_on(student.birth_date, today) >= TEENAGE_FROM else "child"
    if order == "todo":
        rows.sort(key=lambda pair: pair[1] is None or pair[1].saved.state is not State.UNFINISHED)
    return rows


def ages_among(rows: list[tuple[Student, Row | None]]) -> set[str]:
    """Whose examples the class needs: both, where no date of birth is known."""
    return {row.ages for _, row in rows if row and row.ages} or {"child", "teenager"}


def namesakes_among(students: list[Student]) -> set[int]:
    keys = {each.pk: person_key(each.given_name, each.family_name) for each in students}
    bearers = Counter(keys.values())
    return {pk for pk, key in keys.items() if bearers[key] > 1}


def row_versions(teacher: User, school_class: SchoolClass, window: Window) -> dict[int, int]:
    """For each student who may be rated, the version of their row: 0 while it is blank."""
    saved = dict(scope.class_checklists(teacher, school_class, window).values_list("student", "version"))
    rateable = scope.students_in(school_class).filter(may_screen_q())
    return {pk: saved.get(pk, 0) for pk in rateable.values_list("pk", flat=True)}


@dataclass(frozen=True)
class ClassCard:
    school_class: SchoolClass
    open: list[Progress]
    next_window: Window | None
    last_window: Window | None


def class_cards(teacher: User) -> list[ClassCard]:
    covering = _windows_by_class(list(scope.classes_taught(teacher).select_related("school")))
    own_rows = Checklist.objects.filter(ever_rated_by(teacher), still_in_class(), school_class__in=covering)
    rated = set(own_rows.values_list("school_class", "window").distinct())
    progress = progress_of(
        (window, school_class)
        for school_class, windows in covering.items()
        for window in windows
        if window.is_open
    )
    return [
        ClassCard(
            school_class,
            [each for each in progress if each.school_class == school_class],
            next((window for window in reversed(windows) if window.is_upcoming), None),
            next(
                (each for each in windows if each.has_closed and (school_class.pk, each.pk) in rated),
                None,
            ),
        )
        for school_class, windows in covering.items()
    ]


def _windows_by_class(classes: list[SchoolClass]) -> dict[SchoolClass, list[Window]]:
    """Latest first, in one query."""
    each_class = (
        Window.objects.covering(each).annotate(class_id=Value(each.pk)).order_by() for each in classes
    )
    windows = list(Window.objects.none().union(*each_class, all=True))
    windows.sort(key=lambda window: (window.opens_on, window.pk), reverse=True)
    return {each: [window for window in windows if window.class_id == each.pk] for each in classes}  # type: ignore[attr-defined]
