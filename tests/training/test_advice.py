from io import StringIO

import pytest
from django.core.management import call_command

from benchmarks.simulated_schools import teacher_items
from rules import store
from rules.document import to_json
from rules.models import StoredRuleSet
from screening.jobs.running import run_here
from screening.models.mail import QueuedMail
from screening.models.training import TrainingRun
from screening.refusal import Refused
from screening.training import runs
from screening.training.activation import activate
from screening.training.advice import current_advice
from screening.training.rule_files import import_rules, measured_now
from tests.support.api import Api
from tests.training.records import FLOORS_ONLY, add_children, add_simulated, count_of


@pytest.fixture
def advised(world, settings):
    """A scheduled run whose rules are worth activating."""
    settings.MAIL_CONFIGURED = True
    add_simulated(world.school, 600, kind=teacher_items)
    runs.change_settings(world.admin, every_days=7)
    runs.retrain_if_due()
    run_here(TrainingRun.objects.get())
    return StoredRuleSet.objects.get(version=2)


def page(client, user, address="/model/versions/2/"):
    client.force_login(user)
    return client.get(address).text


def test_every_way_in_gives_the_same_advice_until_other_rules_are_active(world, client, advised):
    advice, printed, api = advised.report["advice"], StringIO(), Api(world.admin)
    addresses = ("rule-sets/2/", f"training-runs/{TrainingRun.objects.get().pk}/")
    assert advice["action"] == "activate"
    changes = advised.report["level_changes"]
    assert advice["cases_change"] == changes["flagged_after"] - changes["flagged_before"]
    assert advice["headline"] in QueuedMail.objects.get().body
    assert advice["effect"] in page(client, world.counsellor)
    assert advice["effect"] in page(client, world.admin, "/model/versions/2/activate/")
    assert all(api.get(each)["advice"].items() <= advice.items() for each in addresses)
    call_command("retrain", stdout=printed, stderr=StringIO())
    assert printed.getvalue().startswith(f"{advice['headline']}. {advice['effect']} {advice['reason']}")

    activate(world.admin, StoredRuleSet.objects.get(version=3))
    shown = page(client, world.counsellor)
    assert "out of date" in shown and "than the starter rules" in shown and advice["reason"] not in shown
    assert [api.get(each)["advice"] for each in addresses] == [None, None]
    assert "These are the present rules" in page(client, world.admin, "/model/versions/3/")


def test_advice_to_activate_has_lapsed_before_later_outcomes_can_refuse_it(world, client, advised):
    starter, learnt = store.load(1), store.load(2)
    missed = next(n for n in range(8192) if starter.score(n).level == "review" != learnt.score(n).level)
    add_children(world.school, [missed] * 100, [True] * 100)
    assert current_advice(advised, 1)
    activate(world.admin, advised)
    activate(world.admin, StoredRuleSet.objects.get(version=1))

    advised.activations.all().delete()
    add_children(world.school, [missed] * 20, [True] * 20)
    assert "More outcomes have been recorded" in page(client, world.admin)
    with pytest.raises(Refused, match="clearly worse"):
        activate(world.admin, advised)


def test_a_file_is_advised_on_afresh_and_never_against_its_refusal(world, client):
    stored = import_rules(world.admin, to_json(FLOORS_ONLY).encode())
    assert stored.report["advice"]["action"] == "wait"
    assert "against this advice" in page(client, world.admin, "/model/versions/2/activate/")
    add_children(world.school, [0b11111] * 40 + [0] * 200, [True] * 40 + [False] * 200)
    advice = current_advice(measured_now(stored), 1)
    with pytest.raises(Refused) as refusal:
        activate(world.admin, stored)
    assert (advice["action"], advice["reason"]) == ("keep", str(refusal.value))


def test_a_report_from_before_there_was_advice_keeps_its_own_verdict(world, client):
    report = {"verdict": "That is clearly better than the active rules.", "min_specificity": 0.9}
    stored = store.add(count_of(5), "trained", report=report, compared_with_id=store.active_version())
    shown = page(client, world.admin)
    assert "clearly better than the starter rules" in shown and "before training gave advice" in shown
    assert current_advice(stored, 1) is None
