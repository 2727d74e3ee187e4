from argparse import ArgumentParser
from typing import Any

from django.core.management import BaseCommand, CommandError

from rules import store
from screening.refusal import Refused
from screening.training.runs import retrain_here


class Command(BaseCommand):
    help = "Learn a rule set from the stored checklists and outcomes, for an admin to read and activate."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--min-specificity",
            type=float,
            metavar="X",
            help="the least share of children without ADHD to leave unflagged (default: the admins' setting)",
        )

    def handle(self, *args: Any, min_specificity: float | None, **options: Any) -> None:
        try:
            run = retrain_here(None, min_specificity, lambda _, step: self.stderr.write(step, str))
        except Refused as refusal:
            raise CommandError(refusal) from refusal
        stored = run.rule_set
        assert stored
        lines = [stored.verdict, *stored.report["notes"], ""]
        lines += [f"{rule.id}: {rule.sentence}" for rule in store.load(stored.version).rules]
        lines += ["", f"Saved as version {stored.version}. An admin can read it under Rules."]
        self.stdout.write("\n".join(lines))
