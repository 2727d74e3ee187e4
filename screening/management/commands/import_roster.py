import shlex
import time
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError, CommandParser

from screening.imports.remembering import RememberingAccount, Source, roster_schools
from screening.imports.rosters import wording
from screening.imports.rosters.importing import RosterImport, log_preview
from screening.imports.rosters.planning.matching import DIFFERENT, SAME, Question, Replies
from screening.imports.rosters.planning.plan import Kind, Plan
from screening.imports.rosters.progress import Step, finish
from screening.imports.rosters.reading.bundle_files import Bundle
from screening.imports.rosters.reading.choices import ChoiceNeeded
from screening.imports.rosters.reading.columns import Chosen
from screening.imports.rosters.reading.dates import DateOrder
from screening.imports.rosters.reading.fields import ROSTER_FIELDS
from screening.imports.rosters.reading.roster import Coverage, count_of
from screening.imports.rosters.reading.sources import files_at, open_source
from spreadsheets import TableError
from spreadsheets.table import column_letters
from spreadsheets.terminal import account_lines, add_answer_flags, parse_answers

FIELD_KEYS = [field.key for field in ROSTER_FIELDS]
HOW_TO_CHOOSE = {
    "school": "Use --school NAME.",
    "date_order": "Use --date-order dmy or --date-order mdy.",
    "columns": 'Use --column, as in --column full_name="Child" or --column given_name=B.',
}
LINES_SHOWN = 50
SECONDS_BETWEEN_STEPS = 1


class Command(BaseCommand):
    requires_system_checks = []
    help = "Preview, and with --apply import, a class list or a OneRoster, Clever or School Data Sync export."

    def add_arguments(self, parser: CommandParser) -> None:
        add = parser.add_argument
        add("path", type=Path, help="a CSV file, a workbook, a zip file or a folder")
        add("--school", default="", metavar="NAME", help="for a file that names none; made if it is missing")
        add("--class", dest="school_class", default="", metavar="NAME", help="likewise for the class")
        add("--date-order", choices=[each.value for each in DateOrder], help="if the file does not settle it")
        add(
            "--column",
            action="append",
            default=[],
            metavar="FIELD=COLUMN",
            help=f"a column's name or letter, or nothing to leave it out. Fields: {', '.join(FIELD_KEYS)}",
        )
        add_answer_flags(parser)
        add("--covers", choices=[each.value for each in Coverage], help="where absence means having left")
        add("--doubtful", choices=[SAME, DIFFERENT], default="", help="the answer to every doubtful match")
        add("--match", action="append", default=[], metavar="ROW=WHO", help="the answer to one of them")
        add("--confirm-removals", action="store_true", help="allow a mass removal")
        add("--apply", action="store_true", help="make the changes")

    def handle(self, *args: Any, **options: Any) -> None:
        self.verbosity, self.last_step_at = options["verbosity"], time.monotonic()
        self.lines_shown = None if self.verbosity > 1 else LINES_SHOWN
        try:
            importing = self._import(options)
            plan = self._plan(importing, options)
            if not plan.applied:
                log_preview(None, plan, self.lines_shown, plan.unanswered[: self.lines_shown])
            self._report(plan, importing)
        except ChoiceNeeded as error:
            raise CommandError(f"{error} {HOW_TO_CHOOSE[error.option]}") from error
        except TableError as error:
            raise CommandError(str(error)) from error
        self._conclude(plan, options["apply"])

    def _import(self, options: dict[str, Any]) -> RosterImport:
        school, school_class = (" ".join(options[name].split()) for name in ("school", "school_class"))
        if max(len(school), len(school_class)) > 200:
            raise CommandError("The name of a school or class can have up to 200 characters.")
        pairs = [choice.partition("=")[::2] for choice in options["column"]]
        names_headings = any(not (name.isupper() and len(name) <= 2) for _, name in pairs if name)
        source, self.account = RememberingAccount.opening(
            partial(open_source, files_at(Path(options["path"])), names_headings or None),
            parse_answers(options["answer"], options["encoding"]),
            partial(roster_schools, given=school),
        )
        last, chosen = self.account.stored, _chosen_columns(source, pairs)
        kept = {key: at for key, at in last.columns.items() if at is None or at not in chosen.values()}
        date_order = options["date_order"] or last.date_order
        return RosterImport.as_of_today(
            source,
            Replies(dict(each.rpartition("=")[::2] for each in options["match"]), options["doubtful"]),
            school=school,
            school_class=school_class,
            date_order=DateOrder(date_order) if date_order else None,
            columns={**kept, **chosen},
            coverage=options["covers"] and Coverage(options["covers"]),
        )

    def _plan(self, importing: RosterImport, options: dict[str, Any]) -> Plan:
        def agrees(plan: Plan) -> bool:
            account_lines(self.account)  # It refuses an answer that does not fit its question.
            return bool(options["confirm_removals"]) or not plan.is_mass_removal

        try:
            plan = finish(
                importing.apply(None, agrees) if options["apply"] else importing.preview(), self._show_step
            )
        except TableError:
            self._account_for(importing)  # What was skipped or assumed often explains an error.
            raise
        if plan.applied:
            self.account.lesson(importing.options.columns, importing.options.date_order).remember()
        return plan

    def _show_step(self, step: Step) -> None:
        if self.verbosity and time.monotonic() - self.last_step_at > SECONDS_BETWEEN_STEPS:
            self.stderr.write(str(step), style_func=str)
            self.last_step_at = time.monotonic()

    def _report(self, plan: Plan, importing: RosterImport) -> None:
        counts = [f"{len(plan.of_kind(kind)):,} {kind}" for kind in Kind]
        self.stdout.write(f"{plan.roster.format_name}: {', '.join(counts)}, {plan.unchanged:,} unchanged.")
        for note in wording.notes(plan) + wording.warnings(plan):
            self.stdout.write(note)
        for kind in Kind:
            self._section(
                kind.capitalize(), plan.of_kind(kind), lambda each: _text(wording.student_line(each))
            )
        self._section("Classes", plan.classes, lambda each: _text(wording.class_line(each)))
        self._section("Classes after the import", plan.resulting_classes, wording.resulting_class)
        self._section("New staff, to be invited", plan.new_staff, str)
        self._section("Errors", plan.problems, ": ".join)
        self._account_for(importing, wording.rows_read(plan))
        self._section("Doubtful matches", plan.unanswered, _doubtful_match)

    def _account_for(self, importing: RosterImport, *first: str) -> None:
        account, source, last = self.account, importing.source, self.account.stored
        remembered = [f"{each.key}={account.answers[each.key]}" for each in account.recalled]
        if last.date_order and last.date_order == importing.options.date_order:
            remembered.append(f"dates {DateOrder(last.date_order).words}")
        if last.columns and last.columns == importing.options.columns:
            remembered.append("the choice of columns")
        lines = [*first]
        if remembered:
            lines.append(f"Remembered from the last file like this one: {', '.join(remembered)}.")
        if isinstance(source, Bundle):
            for part, cells in source.parts:
                unused = [
                    each for at, each in enumerate(cells.table.header) if at not in cells.columns.values()
                ]
                rows = count_of(len(cells.table.rows), "row")
                lines.append(f"{part.file}: {rows}. Columns not used: {', '.join(unused) or 'none'}.")
        if lines := lines + account_lines(account, None if isinstance(source, Bundle) else source):
            self.stdout.write("\n  ".join(["\nThe file", *lines]))

    def _section(self, title: str, items: Sequence[Any], words: Any) -> None:
        if items:
            shown = items[: self.lines_shown]
            self.stdout.write("\n  ".join([f"\n{title}", *map(words, shown)]))
            if len(shown) < len(items):
                self.stdout.write(f"  and {len(items) - len(shown):,} more; -v 2 lists them all")

    def _conclude(self, plan: Plan, asked_to_apply: bool) -> None:
        obstacles = []
        if keys := [question.key for question in self.account.unanswered]:
            flags = dict.fromkeys("--encoding" if key == "encoding" else "--answer" for key in keys)
            obstacles.append(f"Run it again with {' and '.join(flags)} for: {', '.join(keys[:LINES_SHOWN])}.")
        if plan.unanswered:
            obstacles.append(
                f"Settle {count_of(len(plan.unanswered), 'doubtful match', 'doubtful matches')} "
                "with --match, or all at once with --doubtful same or --doubtful different."
            )
        if plan.is_mass_removal:
            obstacles.append(f"{wording.mass_removal(plan)} If that is right, add --confirm-removals.")
        if (asked_to_apply and not plan.applied) or not plan.is_settled:
            raise CommandError(" ".join(["Nothing was changed.", *obstacles]))
        if not plan.changes_anything:
            self.stdout.write("\nThere is nothing to change.")
        elif plan.applied:
            self.stdout.write("\nApplied.")
        else:
            self.stdout.write(" ".join(["\nThis is a preview: --apply makes these changes.", *obstacles]))
        if plan.problems:
            raise CommandError(
                f"The file has {count_of(len(plan.problems), 'error')}, and those rows are left out. "
                f"The first: {': '.join(plan.problems[0])}"
            )


def _text(line: wording.Line) -> str:
    return f"{line.name}{f' [{line.roster_id}]' if line.roster_id else ''}, {line.school}: {line.what}"


def _doubtful_match(question: Question) -> str:
    choices = [(each.key, f"the same as {wording.candidate(each)}") for each in question.candidates]
    flags = [
        f"--match {shlex.quote(f'{question.key}={key}')}  {words}"
        for key, words in [*choices, (DIFFERENT, "a different student")]
    ]
    return "\n    ".join([f"{question.key}: who is {wording.person(question.entry)}?", *flags])


def _chosen_columns(source: Source, pairs: list[tuple[str, str]]) -> Chosen:
    chosen: dict[str, int | None] = {}
    for key, name in pairs:
        if isinstance(source, Bundle):
            raise CommandError("--column is for a single table. A bundle's columns are fixed by its format.")
        if key not in FIELD_KEYS:
            raise CommandError(f'"{key}" is not a field. The fields are {", ".join(FIELD_KEYS)}.')
        letters = {column_letters(column): column for column in range(len(source.header))}
        chosen[key] = letters.get(name) if name in letters or not name else source.find(name)
        if name and chosen[key] is None:
            raise CommandError(f'The file has no column "{name}".')
    return chosen
