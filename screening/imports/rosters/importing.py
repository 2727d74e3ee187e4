"""Previewing and applying a roster: what the page, its job and the command all call."""

import gc
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass, field
from typing import Any

from django.db import transaction

from screening.audit import log
from screening.imports.rosters import jobs, schedule, stored, wording
from screening.imports.rosters.applying import apply_plan, find_refusals
from screening.imports.rosters.planning.known import KnownStudent
from screening.imports.rosters.planning.matching import Question, Replies
from screening.imports.rosters.planning.plan import Kind, Plan
from screening.imports.rosters.planning.planner import make_plan
from screening.imports.rosters.progress import Step, Work, finish
from screening.imports.rosters.reading import limits
from screening.imports.rosters.reading.bundle_files import Bundle
from screening.imports.rosters.reading.bundles import read_bundle
from screening.imports.rosters.reading.class_list import read_class_list
from screening.imports.rosters.reading.roster import Coverage, Options, Roster
from screening.jobs.running import Claim
from screening.models.accounts import User
from screening.models.rosters import RosterJob
from screening.models.schools import School
from screening.refusal import Refused
from screening.schools.locks import lock_roster
from screening.schools.names import place_key
from spreadsheets import Spreadsheet

MOST_TRIES = 5
Within = Callable[[Plan], AbstractContextManager[object]]


class _Outdated(Exception):
    pass


def _atomic(plan: Plan) -> AbstractContextManager[object]:
    return transaction.atomic()


@dataclass(frozen=True)
class RosterImport:
    source: Spreadsheet | Bundle
    options: Options
    replies: Replies = field(default_factory=Replies)

    @classmethod
    def as_of_today(cls, source: Spreadsheet | Bundle, replies: Replies, **choices: Any) -> "RosterImport":
        schools = School.objects.all()
        days = {place_key(school.name): school.today() for school in schools}
        return cls(source, Options(stored.latest_day(schools), school_days=days, **choices), replies)

    @classmethod
    def as_previewed(cls, previewed: jobs.Previewed) -> "RosterImport":
        """Its `choices` have `as_of_today`'s arguments, the source among them."""
        return cls.as_of_today(**previewed.choices)

    def preview(self) -> Work[Plan]:
        yield Step("Checking the rows")
        return (yield from self.plan(self.read()))

    def apply(self, by: User | None, agrees: Callable[[Plan], bool]) -> Work[Plan]:
        plan = yield from self.preview()
        return (yield from self.save(plan, by, agrees))

    def read(self) -> Roster:
        if isinstance(self.source, Bundle):
            roster = read_bundle(self.source, self.options, stored.load_links())
        else:
            roster = read_class_list(self.source, self.options, stored.load_links())
        if (
            len({(each.school, each.roster_id or each.name) for each in roster.entries})
            > limits.MOST_STUDENTS
        ):
            raise limits.too_large(limits.MOST_STUDENTS, "students")
        roster.account = self.source.account
        # A file of changes lists only some of a school, whatever the user believes.
        if self.options.coverage is Coverage.NOTHING or (self.options.coverage and roster.lists_students):
            roster.coverage = self.options.coverage
        return roster

    def plan(self, roster: Roster) -> Work[Plan]:
        yield Step("Looking up the students already here", share=0.35)
        schedule.make_due_changes()
        basis = stored.basis()
        known = stored.load_known(roster)
        known.today_at = self.options.today_at
        yield Step("Comparing the file with them", share=0.45)
        plan = make_plan(roster, known, self.replies)
        plan.basis = basis
        return plan

    def save(
        self, plan: Plan, by: User | None, agrees: Callable[[Plan], bool], within: Within = _atomic
    ) -> Work[Plan]:
        """Applies all of a plan, if no question is open and `agrees`. Call it outside any transaction.

        Planning holds no lock. So if the roster has changed since, the plan is made afresh and `agrees` is
        asked again. `within` opens the transaction, where a job can end along with it.
        """
        for tries_left in reversed(range(MOST_TRIES)):
            if not (plan.is_settled and agrees(plan)):
                return plan
            find_refusals(plan)
            with suppress(_Outdated), within(plan):
                lock_roster()
                if stored.basis() != plan.basis:
                    raise _Outdated
                yield from apply_plan(plan, by, self.options.today_at)
                plan.applied = True
                return plan
            if tries_left:
                plan = yield from self.plan(plan.roster)
        plan.notes.append("Someone else kept changing the roster meanwhile. Try again.")
        return plan


def log_preview(by: User | None, plan: Plan, lines: int | None, questions: Iterable[Question]) -> None:
    """Logs the stored students among the first `lines` of each kind of change, and in `questions`."""
    people = [
        *(change.known for kind in Kind for change in plan.of_kind(kind)[:lines]),
        *(candidate.person for question in questions for candidate in question.candidates),
    ]
    log.record(
        by,
        log.Action.VIEWED,
        log.Kind.ROSTER_ENTRY,
        {each.pk for each in people if isinstance(each, KnownStudent)},
    )
    # New students have no record yet for an entry to point at.
    log.record(by, log.Action.VIEWED, log.Kind.ROSTER_PREVIEW)


def perform(job: RosterJob, claim: Claim) -> None:
    if not job.by.is_admin:
        raise Refused(jobs.NO_LONGER_ALLOWED)
    # The preview may have been made by this process, and two large rosters must not be in memory at once.
    gc.collect()
    with jobs.reading(job, claim) as previewed:
        importing = RosterImport.as_previewed(previewed)
        claim.progress(0.2, "Checking the rows")
        plan = finish(importing.plan(importing.read()), lambda step: claim.progress(step.share, step.doing))

    @contextmanager
    def finishing(plan: Plan) -> Iterator[None]:
        with claim.finishing() as fields:
            yield
            fields["result"] = {
                "counts": plan.counts,
                "new_staff": len(plan.new_staff),
                "warnings": wording.warnings(plan),
                **jobs.rows_left_out(plan.problems),
            }

    saving = importing.save(plan, job.by, lambda plan: plan.fingerprint == previewed.fingerprint, finishing)
    if not finish(saving).applied:
        raise Refused(jobs.CHANGED)
