import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError, CommandParser

from screening.imports.rosters import wording
from screening.imports.rosters.importing import RosterImport, log_preview
from screening.imports.rosters.planning.matching import DIFFERENT, SAME, Replies
from screening.imports.rosters.planning.plan import Kind, Plan
from screening.imports.rosters.progress import Step, finish
from screening.imports.rosters.reading.bundle_files import Bundle
from screening.imports.rosters.reading.choices import ChoiceNeeded
from screening.imports.rosters.reading.columns import Chosen
from screening.imports.rosters.reading.dates import DateOrder
from screening.imports.rosters.reading.fields import ROSTER_FIELDS
from screening.imports.rosters.reading.roster import Coverage, count_of
from screening.imports.rosters.reading.sources import files_at, open_source
from spreadsheets import Account, Spreadsheet, TableError
from spreadsheets.table import column_letters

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
        add("path", type=Path, help="a CSV, TSV or XLSX file, a zip file or a folder")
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
        add("--encoding", metavar="NAME", help="of text that is not Unicode, such as cp1250 or mac-roman")
        add("--answer", action="append", default=[], metavar="KEY=CHOICE", help="to a question that it asks")
        add("--covers", choices=[each.value for each in Coverage], help="where absence means having left")
        add("--doubtful", choices=[SAME, DIFFERENT], default="", help="the answer to every doubtful match")
        add("--confirm-removals", action="store_true", help="allow a mass removal")
        add("--apply", action="store_true", help="make the changes")

    def handle(self, *args: Any, **options: Any) -> None:
        self.verbosity, self.last_step_at = options["verbosity"], time.monotonic()
        self.lines_shown = None if self.verbosity > 1 else LINES_SHOWN
        try:
            importing = self._import(options)
            confirmed = options["confirm_removals"]
            work = importing.apply(
                None, lambda plan: (confirmed or not plan.is_mass_removal) and not self.account.unanswered
            )
            plan = finish(work if options["apply"] else importing.preview(), self._show_step)
        except ChoiceNeeded as error:
            raise CommandError(f"{error} {HOW_TO_CHOOSE[error.option]}") from error
        except TableError as error:
            raise CommandError(str(error)) from error
        if not plan.applied:
            log_preview(None, plan, self.lines_shown, plan.unanswered[: self.lines_shown])
        self._report(plan)
        self._conclude(plan, options["apply"])

    def _import(self, options: dict[str, Any]) -> RosterImport:
        school, school_class = (" ".join(options[name].split()) for name in ("school", "school_class"))
        if max(len(school), len(school_class)) > 200:
            raise CommandError("The name of a school or class can have up to 200 characters.")
        pairs = [choice.partition("=")[::2] for choice in options["column"]]
        names_headings = any(not (name.isupper() and len(name) <= 2) for _, name in pairs if name)
        answers = dict(each.rpartition("=")[::2] for each in options["answer"])
        self.account = Account(answers | ({"encoding": options["encoding"]} if options["encoding"] else {}))
        source = open_source(files_at(Path(options["path"])), names_headings or None, self.account)
        return RosterImport.as_of_today(
            source,
            Replies(others=options["doubtful"]),
            school=school,
            school_class=school_class,
            date_order=options["date_order"] and DateOrder(options["date_order"]),
            columns=_chosen_columns(source, pairs),
            coverage=options["covers"] and Coverage(options["covers"]),
        )

    def _show_step(self, step: Step) -> None:
        if self.verbosity and time.monotonic() - self.last_step_at > SECONDS_BETWEEN_STEPS:
            self.stderr.write(str(step), style_func=str)
            self.last_step_at = time.monotonic()

    def _report(self, plan: Plan) -> None:
        counts = [f"{len(plan.of_kind(kind)):,} {kind}" for kind in Kind]
        self.stdout.write(f"{plan.roster.format_name}: {', '.join(counts)}, {plan.unchanged:,} unchanged.")
        for note in wording.notes(plan) + wording.warnings(plan):
            self.stdout.write(note)
        for kind in Kind:
            self._section(
                kind.capitalize(), plan.of_kind(kind), lambda each: _text(wording.student_line(each))
            )
        self._section("Classes", plan.classes, lambda each: _text(wording.class_line(each)))
        self._section("New staff, to be invited", plan.new_staff, str)
        self._section(
            "Doubtful matches",
            plan.unanswered,
            lambda question: (
                f"{question.key}: is {wording.person(question.entry)} the same student as "
                f"{' or '.join(map(wording.candidate, question.candidates))}?"
            ),
        )
        self._section("Errors", plan.problems, ": ".join)

    def _section(self, title: str, items: Sequence[Any], words: Any) -> None:
        if items:
            shown = items[: self.lines_shown]
            self.stdout.write("\n  ".join([f"\n{title}", *map(words, shown)]))
            if len(shown) < len(items):
                self.stdout.write(f"  and {len(items) - len(shown):,} more; -v 2 lists them all")

    def _conclude(self, plan: Plan, asked_to_apply: bool) -> None:
        obstacles = [
            f"{each.text} {'; '.join(each.examples)} --answer {each.key}={'|'.join(each.choices) or 'TEXT'}"
            for each in self.account.unanswered
        ]
        if plan.unanswered:
            obstacles.append(
                f"Settle {count_of(len(plan.unanswered), 'doubtful match', 'doubtful matches')} "
                "on the import page, or with --doubtful same or --doubtful different."
            )
        if plan.is_mass_removal:
            obstacles.append(f"{wording.mass_removal(plan)} If that is right, add --confirm-removals.")
        if (asked_to_apply and not plan.applied) or self.account.unanswered:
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


def _chosen_columns(source: Spreadsheet | Bundle, pairs: list[tuple[str, str]]) -> Chosen:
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
