"""Sentences that the log and the cases' histories stored become kinds, and read as they did."""

import random
from importlib import import_module
from itertools import product

import pytest
from django.db import IntegrityError
from django.db.migrations.executor import MigrationExecutor

from screening.models.accounts import User
from screening.models.audit import LogEntry
from screening.models.cases import CaseEvent
from screening.models.event_kinds import Event
from screening.models.log_kinds import Kind
from screening.web.audit.presenters import entries_for
from tests.casework.test_released_requests import RELEASED, empty_database  # noqa: F401

migration = import_module("screening.migrations.0014_kinds_and_parameters")

# As the release wrote them. Each @ is a name that someone typed.
STAFF_CHANGES = (
    "added|name changed|email changed to b@|marked as left|brought back|made the first admin|made an admin|"
    "no longer an admin|made a counsellor at @|no longer a counsellor at @|made class teacher of @, @|"
    "made co-teacher of @, @|made subject teacher of @, @|no longer teaches @, @|invitation emailed|"
    "invitation link made|password reset emailed|password reset link made|chose a password|linked to @|"
    "single sign-on unlinked|two-step sign-in turned on|two-step sign-in turned off|two-step sign-in reset|"
    "new recovery codes made|made API token 4|revoked API token 4"
)
ENTRIES = (
    "roster entry|consent|hold placed|hold lifted|case|case note|case queue|checklist|checklist history|"
    "class checklist|class list|concern|disclosure|letter to parents|outcome|parent link|random sample|"
    "past records, by import|referral summary|results|second look|second look questions|student|"
    "student search|support plan|whole record|list of requests and plans|backup|log|roster import|"
    "training run|training settings|school: @|consent set to opt-in: @|consent set to opt-out: @|class: @|"
    "closed classes: @, @|new school year: @|window: @, @|reminders sent: @, @|rule set, version 2|"
    "active rule set, to version 2|imported rule set, version 2|retention period in years: 6|"
    "retention period in years: none|one student's record, on request|staff: invitations emailed for 3|"
    "one student's record, after the retention period|12 students' records, after the retention period|"
    "staff: invitations made as links for 3"
)
LOGGED = ENTRIES.split("|") + [f"staff 7 (a.example.org): {each}" for each in STAFF_CHANGES.split("|")]
HISTORY = (
    "Note|Concern raised|Reopened|Decision: gather more information|Decision: support in school and monitor|"
    "Decision: refer for assessment|Decision: close the case|A class checklist flagged the student|"
    "A class checklist was filled in, without a flag|Answers corrected. They still flag the student|"
    "Reopened: a correction brought the flag back|A correction brought the flag back|"
    "A correction removed one flag. Another still stands|Withdrawn: a correction removed the flag|"
    "A correction removed the flag|Outcome recorded: ADHD confirmed|Outcome recorded: ADHD not confirmed|"
    "Outcome removed as a mistake|@ answered|@ does not know the student well enough|Link made for: @|"
    "Asked @: impact and duration|Asked @: second teacher's checklist|Asked @: re-rating on 5 Sep 2027|"
    "Request to @ revoked|Request to @ revoked: @ has left|Other explanations updated|"
    "Support plan shared with teachers|Support plan saved, not shared|Letter to parents saved|"
    "Referral summary saved|Referral summary given to @"
)
DETAILS = product(("Assigned to @", "Owner removed", ""), ("Low priority", ""), ("Due 28 Feb 2027", ""))
EVENTS = HISTORY.split("|") + [". ".join(filter(None, each)) for each in DETAILS if any(each)]
PIECES = [
    "Oak",
    ": ",
    ", ",
    ". ",
    "{",
    "}",
    "{school}",
    "%s",
    "'",
    '"',
    "\\",
    "\n",
    "é漢",
    " answered",
    "): added",
]
PIECES += [" (has left)", ". Due 31 Feb 2027", ". Due 05 Jan 2027", ". High priority", " revoked", "x" * 90]


def awkward(sentences, rounds, longest):
    chance = random.Random(1)
    for sentence in sentences * rounds:
        first, *rest = sentence.split("@")
        names = ["".join(chance.choices(PIECES, k=chance.randint(1, 5))) for _ in rest]
        yield (first + "".join(name + words for name, words in zip(names, rest, strict=True)))[:longest]


TABLES = [(LogEntry, migration.LOG, LOGGED, 200), (CaseEvent, migration.EVENTS, EVENTS, 400)]


@pytest.mark.parametrize(("model", "table", "released", "longest"), TABLES)
def test_every_sentence_reads_the_same_whatever_the_names(model, table, released, longest):
    for text in awkward(released, 40, longest):
        what, parameters = migration.kind_of(text, table)
        assert model(what=what, parameters=parameters).summary == text
        assert what != "verbatim" or len(text) == longest or " Due " in text


def test_the_frozen_kinds_are_still_kinds_and_each_is_recognised():
    values = dict.fromkeys(migration._NUMBERS, 3) | {"day": "2027-09-05", "obstacle": "expired"}
    for model, table, *_ in TABLES:
        assert set(table) <= set(Kind if model is LogEntry else Event)
        for what, sentence in table.items():
            parameters = {name: values.get(name, "Ada") for name in migration._pattern(sentence).groupindex}
            text = model(what=what, parameters=parameters).summary
            assert migration.kind_of(text, table) == (what, parameters)


@pytest.mark.slow
def test_a_released_database_reads_the_same_and_stays_guarded(empty_database):  # noqa: F811
    old = MigrationExecutor(empty_database).migrate([RELEASED]).apps

    def rows(model):
        return old.get_model("screening", model).objects

    student = rows("Student").create(school=rows("School").create(name="Oak"), given_name="Zuri")
    case = rows("Case").create(student=student)
    unknown = ["a kind of {its} own", "school", "verbatim", "Consent", ""]
    logged, history = [*awkward(LOGGED, 2, 200), *unknown], [*awkward(EVENTS, 2, 400), *unknown, "note"]
    for text in logged:
        rows("LogEntry").create(action="changed", what=text, student=student)
    for text in history:
        rows("CaseEvent").create(case=case, kind="update", summary=text)

    executor = MigrationExecutor(empty_database)
    executor.migrate(executor.loader.graph.leaf_nodes())

    assert [each.summary for each in LogEntry.objects.order_by("pk")] == logged
    assert [each.summary for each in CaseEvent.objects.order_by("pk")] == history
    admin = User.objects.create_user("admin@example.org", "Admin", is_admin=True)
    named = {each.summary for each in entries_for(admin, [student.pk])}
    assert named == {"roster entry", "consent", "hold placed", "hold lifted"}
    with pytest.raises(IntegrityError, match="append-only"):
        LogEntry.objects.update(student=None, parameters={"school": "Elm"})

    MigrationExecutor(empty_database).migrate([RELEASED])
    assert list(rows("LogEntry").order_by("pk").values_list("what", flat=True)) == logged
    assert list(rows("CaseEvent").order_by("pk").values_list("summary", flat=True)) == history
