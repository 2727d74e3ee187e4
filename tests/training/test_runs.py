from datetime import timedelta
from io import StringIO

import pytest
from django.core.management import CommandError, call_command
from django.utils import timezone

from rules import store
from rules.starter import STARTER
from screening.jobs.running import run_here
from screening.models.mail import QueuedMail
from screening.models.training import TrainingRun
from screening.refusal import Refused
from screening.training import runs
from screening.training.level_changes import level_changes
from tests.training.records import FLOORS_ONLY, add_children, add_simulated, count_of


def test_a_run_makes_a_version_and_activates_nothing(world):
    add_simulated(world.school)
    shares = []
    stored = runs.retrain_here(world.admin, on_progress=lambda share, step: shares.append(share)).rule_set
    assert (stored.version, stored.compared_with_id, store.active_version()) == (2, 1, 1)
    assert stored.report["children"] == 600 and not stored.report["provisional"]
    assert len(shares) > 5 and shares == sorted(shares)


def test_a_second_request_joins_the_run_under_way(world):
    assert runs.retrain(world.admin) == runs.retrain(world.admin)
    with pytest.raises(Refused, match="another limit on false flags"):
        runs.retrain(world.admin, 0.8)


@pytest.mark.parametrize("least", [-0.1, 90, float("nan")])
def test_an_impossible_operating_point_is_refused(db, least):
    with pytest.raises(CommandError, match="from 0 to 1"):
        call_command("retrain", min_specificity=least)


def test_the_command_trains_by_itself_even_with_no_records(db):
    out = StringIO()
    call_command("retrain", stdout=out, stderr=StringIO())
    assert "Not enough outcomes yet" in out.getvalue() and "Saved as version 2" in out.getvalue()
    assert store.load(2) == STARTER


def test_the_schedule_trains_when_due_and_tells_the_admins(world, settings):
    settings.MAIL_CONFIGURED = True
    runs.retrain_if_due()
    assert not TrainingRun.objects.exists()
    runs.change_settings(world.admin, every_days=7, min_specificity=0.85)
    for days_later, expected in ((0, 1), (6, 1), (7, 2)):
        TrainingRun.objects.update(created_at=timezone.now() - timedelta(days_later))
        runs.retrain_if_due()
        run_here(TrainingRun.objects.latest("pk"))
        assert TrainingRun.objects.filter(min_specificity=0.85, state="done").count() == expected
    assert store.active_version() == 1
    assert list(QueuedMail.objects.values_list("to", flat=True)) == [world.admin.email] * 2


@pytest.mark.parametrize(("movers", "shown"), [(0, None), (9, None), (10, 10), (14, 10), (26, 30)])
def test_level_changes_are_hidden_when_few_and_otherwise_rounded(world, movers, shown):
    add_children(world.school, [0] * 40 + [0b1111] * movers)
    changes = level_changes(count_of(4), STARTER)
    assert (changes["changed"], changes["newly_flagged"]) == (shown, shown)
    assert changes["no_longer_flagged"] is None


def test_level_changes_count_only_current_students(world):
    students = add_children(world.school, [0b11111] * 11)
    assert level_changes(FLOORS_ONLY, STARTER)["no_longer_flagged"] == 10
    students[0].is_active, students[1].screening_consent = False, False
    students[0].save(), students[1].save()
    assert level_changes(FLOORS_ONLY, STARTER)["no_longer_flagged"] is None
