"""Finished checklists with their results and outcomes, in columns that the import of past records reads."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import chain

from django.db.models import Case, Exists, OuterRef, Q, QuerySet, Value, When

from rules import store
from rules.items import ITEMS, KEYS
from rules.ruleset import Level
from screening.access import scope
from screening.audit import log
from screening.imports.past_records.other_findings import write_other_findings
from screening.models.accounts import User
from screening.models.answers import Impact
from screening.models.cases import Outcome
from screening.models.checklists import FINISHED, Checklist
from screening.models.consent import may_screen_q, may_train_q
from screening.models.schools import Student
from screening.models.windows import Window

Row = tuple[object, ...]
STUDENT = {
    "student_id": "roster_id",
    **{name: name for name in ("given_name", "family_name", "birth_date", "sex", "year_group")},
    "school": "school__name",
}
_CHECKLIST = ("class", "window", "rated_on", "rater", *KEYS, "level", "rule", "rule_set")
_OUTCOME = ("outcome", "outcome_source", "outcome_date")
_CHECKLIST_DETAILS = ("rater_name", "one_yes_short_of", "impact")
_GIVING = {"given_how": "given_how", "typed_by": "typed_by__name", "language": "language"}
OUTCOME_AND_CONSENT = (*_OUTCOME, "consent", "consent_to_training")
HEADER = (
    *STUDENT,
    *_CHECKLIST,
    *OUTCOME_AND_CONSENT,
    *_CHECKLIST_DETAILS,
    "other_findings",
    *_GIVING,
)
TEMPLATE_HEADER = (
    "student_id",
    "given_name",
    "family_name",
    "rated_on",
    "rater",
    *KEYS,
    *_OUTCOME,
    "impact",
    "other_findings",
)
_YES_OR_NO = ("no", "yes")
IMPACTS = {each: each.label.lower() for each in Impact}
_RATERS: dict[str, str] = {
    Checklist.Source.CLASS: "teacher (class checklist)",
    Checklist.Source.SECOND_TEACHER: "second teacher",
    Checklist.Source.RE_RATING: "teacher (re-rating)",
    Checklist.Source.IMPORTED: "teacher (imported)",
    Checklist.Source.PARENT: "parent",
}


@dataclass(frozen=True)
class Results:
    checklists: QuerySet[Checklist]
    # Those who have an outcome and no checklist to carry it.
    only_outcome: QuerySet[Student]

    def count(self) -> int:
        return self.checklists.count() + self.only_outcome.count()


def results(counsellor: User, window: Window | None) -> Results:
    students = scope.students_counselled(counsellor)
    finished = Checklist.objects.filter(FINISHED, student__in=students, set_aside=None)
    if window:
        return Results(finished.filter(window=window), students.none())
    has_checklist, has_outcome = (
        Exists(each.filter(student=OuterRef("pk"))) for each in (finished, Outcome.objects)
    )
    return Results(finished, students.filter(has_outcome, ~has_checklist))


def result_rows(counsellor: User, results: Results) -> Iterator[Row]:
    """The export is logged now, not when its last row has been sent."""
    students = Student.objects.filter(
        Q(pk__in=results.checklists.values("student")) | Q(pk__in=results.only_outcome.values("pk"))
    )
    described = describe(students)
    log.record(counsellor, log.Action.EXPORTED, log.Kind.RESULTS, described)
    only_outcome = results.only_outcome.order_by("school__name", "family_name", "pk")
    blank = ((None,) * len(_CHECKLIST), (None,) * len(_CHECKLIST_DETAILS), (None,) * len(_GIVING))
    rows = chain(
        _checklists(results.checklists), ((pk, *blank) for pk in only_outcome.values_list("pk", flat=True))
    )
    # A student who is first rated while the file is being sent is not in the log, so is left out.
    return (
        (*described[pk][0], *answers, *described[pk][1], *details, described[pk][2], *giving)
        for pk, answers, details, giving in rows
        if pk in described
    )


def describe(students: QuerySet[Student]) -> dict[int, tuple[Row, Row, str | None]]:
    """For each student: who they are; their latest outcome and their consent; and what else it found."""
    outcomes = Outcome.objects.filter(student__in=students).order_by("dated", "pk")
    latest = {
        student_id: (_YES_OR_NO[confirmed], source, dated)
        for student_id, confirmed, source, dated in outcomes.values_list(
            "student", "confirmed", "source", "dated"
        )
    }
    others = dict(outcomes.values_list("student", "other_findings"))
    rows = students.values_list(
        "pk",
        _consent("screening_consent", may_screen_q()),
        _consent("training_consent", may_train_q()),
        *STUDENT.values(),
    )
    return {
        pk: (
            tuple(who),
            (*latest.get(pk, (None, None, None)), screening, training),
            write_other_findings(others.get(pk)),
        )
        for pk, screening, training, *who in rows
    }


def _consent(field: str, permitted: Q) -> Case:
    return Case(
        When(Q(**{field: False}), then=Value("refused or withdrawn")),
        When(Q(**{field: True}), then=Value("given")),
        When(permitted, then=Value("not opted out")),
        default=Value("not recorded"),
    )


def _checklists(checklists: QuerySet[Checklist]) -> Iterator[tuple[int, Row, Row, Row]]:
    @cache
    def sentence(version: int, rule_id: str) -> str:
        return store.load(version).rule(rule_id).sentence

    rows = checklists.order_by("student__school__name", "student__family_name", "student", "rated_on", "pk")
    fields = ("student", "source", "rater__name", "yes", "level", "rule_id", "rule_set", "rated_on")
    alike: Counter[Row] = Counter()
    for student, source, name, pattern, level, rule_id, version, rated_on, impact, *rest in rows.values_list(
        *fields, "impact", "school_class__name", "window__name", *_GIVING.values()
    ).iterator():
        where, giving = rest[:2], tuple(rest[2:])
        if source == Checklist.Source.PARENT:
            # The rules are made for teachers' answers.
            name = level = version = None
        fired, nearly = (
            sentence(version, rule_id) if level == each else None for each in (Level.REVIEW, Level.WATCH)
        )
        # Two parents who answer alike are "parent" and "parent 2", so that an import keeps both.
        alike[likeness := (student, rated_on, source, name, pattern)] += 1
        rater = _RATERS[source] + (f" {alike[likeness]}" if alike[likeness] > 1 else "")
        details = (name, nearly, IMPACTS.get(impact))
        yield student, (*where, rated_on, rater, *_answers(pattern), level, fired, version), details, giving


@cache
def _answers(pattern: int) -> tuple[str, ...]:
    return tuple(_YES_OR_NO[bool(pattern & item.bit)] for item in ITEMS)
