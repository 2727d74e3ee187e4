"""Importing a class list with answers to its questions."""

from pathlib import Path

from screening.imports.rosters.importing import RosterImport
from screening.imports.rosters.planning.matching import Replies
from screening.imports.rosters.reading.roster import Options
from screening.imports.rosters.reading.sources import open_source
from spreadsheets import Account
from tests.support.imports import TODAY, exported, finish

CASES = Path(__file__).parents[1] / "cases"


def case(prefix):
    return min(CASES.glob(f"{prefix}*"))


def read(content, answers=None, replies=None, school="Oak", today=TODAY, **options):
    """Applies a file, or a table's text, unless something about it is unanswered."""
    files = {content.name: content.read_bytes()} if isinstance(content, Path) else {"a.csv": content.encode()}
    source = open_source(files, account=Account(answers or {}))
    job = RosterImport(source, Options(today, school, **options), replies or Replies())
    return finish(job.apply(None, lambda plan: True))


def asked(plan):
    keys = sorted(question.key for question in plan.roster.account.unanswered)
    assert plan.applied != bool(keys or plan.unanswered)
    return keys


def stored():
    """Each as id|given|family|birth|sex|class."""
    return sorted("|".join(row.replace(",Oak,", ",").split(",")) for row in exported())
