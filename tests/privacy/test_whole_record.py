import pytest
from django.apps import apps
from django.urls import reverse

from rules import store
from rules.items import ALL_ITEMS, ITEMS
from rules.ruleset import Level
from screening.casework.second_look.parent_links import make_link
from screening.models.answers import State
from screening.models.audit import LogEntry
from screening.privacy.record import SECRET
from tests.support.api import Api
from tests.support.world import FLAGGED


def fetch(client, student, route="privacy:record_json"):
    return client.get(reverse(route, args=[student.pk]))


def test_every_table_and_column_that_refers_to_a_student_is_in_the_record(
    world, signed_in, recorded_child, child_tables
):
    record = fetch(signed_in(world.counsellor), recorded_child("Quillon")).json()["record"]
    joined = dict.fromkeys(("raterinvitation", "parentlink", "reply"), "request")
    sections = {model: joined.get(model._meta.model_name, model._meta.model_name) for model in child_tables}
    assert set(record) == set(sections.values())
    for model, name in sections.items():
        assert record[name], name
        left_out = {field.name for field in model._meta.fields} - set(record[name][0]) - {"student"}
        in_words = {"yes", "answered", "rule_id"} if "answers" in record[name][0] else set()
        joins = {"link", "invitation"} if name == "request" else set()
        in_words |= {"caseevent": {"what", "parameters"}, "logentry": {"parameters"}}.get(name, set())
        assert left_out == (in_words | joins | SECRET) & {field.name for field in model._meta.fields}


def test_a_link_that_serves_no_request_is_in_the_record_too(world, signed_in):
    link, _ = make_link(world.student)
    (shown,) = fetch(signed_in(world.counsellor), world.student).json()["record"]["parentlink"]
    assert set(shown) == {"id", "expires_at", "revoked_at"} and shown["id"] == link.pk


def test_no_table_refers_to_a_child_without_a_foreign_key():
    loose = [
        f"{model.__name__}.{field.name}"
        for model in apps.get_models()
        for field in model._meta.fields
        if field.name.removesuffix("_id").removesuffix("s") in {"student", "case", "checklist"}
        and not field.is_relation
    ]
    assert loose == []


@pytest.mark.parametrize("route", ["privacy:record", "privacy:record_json"])
def test_it_holds_the_childs_notes_and_nothing_of_classmates_or_secrets(
    world, signed_in, recorded_child, route
):
    child = recorded_child("Quillon")
    recorded_child("Vesper")
    text = fetch(signed_in(world.counsellor), child, route).text
    assert "Quillon aims" in text and "Quillon recipient" in text
    for absent in ("Vesper", "Abara", "Brennan", "Quillon token_hash", "Quillon body"):
        assert absent not in text


def test_answers_are_in_words_and_unanswered_is_not_no(world, signed_in):
    world.rate(world.student, ["fidgets"], State.UNFINISHED)
    world.rate(world.student, FLAGGED)
    record = fetch(signed_in(world.counsellor), world.student).json()["record"]
    first, second = record["revision"]
    assert (first["answers"]["fidgets"], first["answers"]["talks"], first["rule"]) == (True, None, None)
    assert {key for key, yes in second["answers"].items() if yes} == set(FLAGGED)
    assert second["answers"]["talks"] is False
    (checklist,) = record["checklist"]
    assert (checklist["level"], checklist["rater"], checklist["school_class"]) == ("review", "Teacher", "3A")
    assert checklist["rule"] == world.student.checklists.get().rule.sentence


def test_viewing_and_exporting_are_logged(world, signed_in):
    client = signed_in(world.counsellor)
    fetch(client, world.student, "privacy:record")
    fetch(client, world.student)
    entries = LogEntry.objects.filter(student=world.student, by=world.counsellor, what="whole record")
    assert sorted(entries.values_list("action", flat=True)) == ["exported", "viewed"]


def test_a_parents_checklist_has_no_level_as_in_the_export(world, signed_in):
    world.rate(world.student, FLAGGED)
    world.student.checklists.update(source="parent")
    client = signed_in(world.counsellor)
    record = fetch(client, world.student).json()["record"]
    for row in (*record["checklist"], *record["revision"]):
        assert (row["level"], row["rule"], row["rule_set"]) == ("", None, None)
        assert row["answers"][FLAGGED[0]] is True
    assert "Result" not in fetch(client, world.student, "privacy:record").text
    api = Api(world.counsellor)
    assert [each["result"] for each in api.get("checklists/")["results"]] == [None]
    assert api.ids("checklists/?level=review") == []


def test_a_watch_rule_does_not_read_as_if_it_had_fired(world, signed_in):
    rules = store.load(store.active_version())
    pattern = next(each for each in range(ALL_ITEMS) if rules.score(each).level == Level.WATCH)
    world.rate(world.student, [item.key for item in ITEMS if pattern & item.bit])
    (checklist,) = fetch(signed_in(world.counsellor), world.student).json()["record"]["checklist"]
    assert checklist["rule"].startswith("One more yes would meet this rule")
