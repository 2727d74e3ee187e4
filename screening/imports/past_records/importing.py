"""Previewing and applying past records. They are scored as history, and open no case."""

import datetime as dt
import hashlib
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from rules import store
from rules.items import ALL_ITEMS
from screening.access import scope
from screening.audit import log
from screening.checklists.saving import fill_in
from screening.imports.past_records.finding import SomeoneElse, StudentFinder
from screening.imports.past_records.history import History, load_histories
from screening.imports.past_records.raters import teacher_keys
from screening.imports.past_records.reading import (
    Finding,
    Record,
    RecordFile,
    RecordOptions,
    open_records,
    read_records,
)
from screening.imports.rosters import jobs, stored
from screening.imports.rosters.planning.known import KnownStudent
from screening.imports.rosters.progress import batches
from screening.imports.rosters.reading.cells import Problem
from screening.jobs.running import Claim
from screening.models.accounts import User
from screening.models.answers import Answers
from screening.models.cases import OtherFinding, Outcome
from screening.models.checklists import Checklist, Revision
from screening.models.consent import may_screen_q
from screening.models.rosters import RecordsJob
from screening.models.schools import Teaching
from screening.refusal import Refused
from screening.schools.locks import lock_roster
from spreadsheets import Account, Spreadsheet

OPPOSITE_OUTCOMES = (
    "This student has the opposite outcome on the same day, in this file or on their page. "
    "Correct the one that is wrong, or its date."
)


@dataclass(slots=True)
class Addition:
    student: KnownStudent
    record: Record
    checklist: bool
    outcome: Finding | None
    # What else was found, at this row's new outcome or at a stored one that does not say.
    also: tuple[Finding, list[str]] | None = None

    @property
    def other_findings_in_words(self) -> str:
        return OtherFinding.in_words(self.also[1]) if self.also else ""


@dataclass
class RecordsPlan:
    file: RecordFile
    additions: list[Addition] = field(default_factory=list)
    unchanged: int = 0
    problems: list[Problem] = field(default_factory=list)
    named_in_problems: set[int] = field(default_factory=set)

    @property
    def counts(self) -> list[tuple[str, int]]:
        completed = sum(bool(each.also and not each.outcome) for each in self.additions)
        return [
            ("Checklists added", sum(each.checklist for each in self.additions)),
            ("Outcomes added", sum(each.outcome is not None for each in self.additions)),
            *([("Outcomes given other findings", completed)] if completed else []),
            ("Rows already here", self.unchanged),
        ]

    @property
    def losses(self) -> list[Problem]:
        left_out = self.file.cells.problems
        return [
            each for index, faults in self.file.losses.items() if index not in left_out for each in faults
        ]

    @property
    def changes_anything(self) -> bool:
        return bool(self.additions)

    @cached_property
    def fingerprint(self) -> str:
        facts = [
            (each.student.pk, each.record, each.checklist, each.outcome, each.also) for each in self.additions
        ]
        return hashlib.sha256(repr(facts).encode()).hexdigest()


def read_for(counsellor: User, table: Spreadsheet, **choices: Any) -> RecordFile:
    schools = scope.schools_counselled(counsellor)
    teachings = Teaching.objects.filter(school_class__school__in=schools)
    teachers = teacher_keys(teachings.values_list("teacher__name", "teacher__email").distinct())
    return read_records(table, RecordOptions(stored.latest_day(schools), teachers=teachers, **choices))


def plan_records(counsellor: User, file: RecordFile) -> RecordsPlan:
    plan = RecordsPlan(file)
    found = _by_student(counsellor, file, plan)
    histories = load_histories(student.pk for student in found)
    consenting = set(
        scope.students_counselled(counsellor).filter(may_screen_q()).values_list("pk", flat=True)
    )
    for student, records in found.items():
        history = histories[student.pk]
        for record in history.contradicted(records):
            file.cells.refuse(record.index, "outcome", OPPOSITE_OUTCOMES)
        usable = [each for each in records if each.index not in file.cells.problems]
        checklists, outcomes = history.new_checklists(usable), history.new_outcomes(usable)
        others = _new_other_findings(file, history, usable, outcomes)
        for record in usable:
            outcome = record.finding if record.index in outcomes else None
            also = others.get(record.index)
            if not (outcome or also or record.index in checklists):
                plan.unchanged += 1
            elif student.pk in consenting:
                plan.additions.append(Addition(student, record, record.index in checklists, outcome, also))
            else:
                file.refuse_student(record, "There is no consent to screen this student.")
    plan.problems = file.cells.listed_problems()
    return plan


def _new_other_findings(
    file: RecordFile, history: History, records: list[Record], new_outcomes: set[int]
) -> dict[int, tuple[Finding, list[str]]]:
    """A file adds other findings where none are recorded, and never replaces a counsellor's."""
    new = {}
    for index, (finding, found) in history.other_findings_given(records, new_outcomes).items():
        if finding not in history.other_findings:
            new[index] = (finding, found)
        elif history.other_findings[finding] != found:
            kept = "Different other findings are stored, and are kept. Change them on the student's page."
            file.losses.setdefault(index, []).append(Problem(file.cells.table.row_name(index), kept))
    return new


def log_preview(counsellor: User, plan: RecordsPlan, lines: int) -> None:
    named = plan.named_in_problems.union(each.student.pk for each in plan.additions[:lines])
    log.record(counsellor, log.Action.VIEWED, log.Kind.PAST_RECORDS_PREVIEW, named)


def perform(job: RecordsJob, claim: Claim) -> None:
    with jobs.reading(job, claim) as previewed:
        table = open_records(previewed.files, Account(previewed.choices.pop("answers", {})))
        claim.progress(0.3, "Checking the rows")
        file = read_for(job.by, table, **previewed.choices)
    with claim.finishing() as fields:
        lock_roster()
        plan = plan_records(job.by, file)
        if plan.fingerprint != previewed.fingerprint or table.account.unanswered:
            raise Refused(jobs.CHANGED)
        for _, additions in batches(plan.additions, ""):
            _save_checklists(additions, job.by)
        _save_outcomes(plan.additions, job.by)
        changed = {each.student.pk for each in plan.additions}
        log.record(job.by, log.Action.CHANGED, log.Kind.PAST_RECORDS_IMPORT, changed)
        fields["result"] = {"counts": plan.counts, **jobs.rows_left_out(plan.problems)}


def _by_student(counsellor: User, file: RecordFile, plan: RecordsPlan) -> dict[KnownStudent, list[Record]]:
    schools = scope.schools_counselled(counsellor)
    names, days = {each.pk: each.name for each in schools}, {each.name: each.today() for each in schools}
    students = scope.students_counselled(counsellor)
    finder = StudentFinder(stored.load_students(students, names, stored.load_classes(names)))
    found = defaultdict(list)
    for record in file.records:
        try:
            student = finder.find(record.who)
        except LookupError as error:
            file.refuse_student(record, str(error))
            if isinstance(error, SomeoneElse):
                plan.named_in_problems.add(error.student.pk)
            continue
        if min(record.dates) < (student.birth_date or dt.date.min):
            file.cells.refuse(record.index, "", "This row is dated before the student was born.")
        elif max(record.dates) > days[student.school]:
            file.cells.refuse(record.index, "", "This row is dated in the future.")
        else:
            found[student].append(record)
    return found


def _save_checklists(additions: Sequence[Addition], counsellor: User) -> None:
    version = store.active_version()
    checklists, revisions = [], []
    for addition in additions:
        student_id, record = addition.student.pk, addition.record
        if addition.checklist and record.pattern is not None and record.rated_on:
            source = Checklist.Source.PARENT if record.by_parent else Checklist.Source.IMPORTED
            checklists.append(Checklist(student_id=student_id, source=source, rated_on=record.rated_on))
            answers = Answers(record.pattern, ALL_ITEMS, impact=record.impact)
            revisions.append(fill_in(checklists[-1], answers, version, counsellor))
    Checklist.objects.bulk_create(checklists)
    Revision.objects.bulk_create(revisions)


def _save_outcomes(additions: Sequence[Addition], counsellor: User) -> None:
    new = [(each.student.pk, each.outcome) for each in additions if each.outcome]
    # Of two on one day the one that is saved last holds, so that is the clinician's.
    new.sort(key=lambda each: each[1].source == Outcome.Source.CLINICIAN)
    others = {(each.student.pk, each.also[0]): each.also[1] for each in additions if each.also}
    Outcome.objects.bulk_create(
        Outcome(
            student_id=student_id,
            recorded_by=counsellor,
            other_findings=others.pop((student_id, finding), None),
            **finding._asdict(),
        )
        for student_id, finding in new
    )
    for (student_id, finding), found in others.items():
        Outcome.objects.filter(student=student_id, **finding._asdict()).update(other_findings=found)
