from datetime import UTC, datetime, timedelta

import pytest
from django.urls import reverse
from django.utils import timezone

from rules import store
from rules.ruleset import Origin
from screening.demo.school import ACCOUNTS, build_school
from screening.models.accounts import User
from screening.models.cases import Case
from screening.training.runs import retrain_here

# Either side of a new school year, a weekend, a leap day, and the last minute of a year.
DAYS = ("2027-08-31 12:00", "2027-09-01 00:05", "2027-11-14 09:00", "2028-02-29 15:00", "2028-12-31 23:58")


@pytest.mark.slow
@pytest.mark.parametrize("day", DAYS)
def test_retraining_the_demo_is_worth_it_on_any_day(db, signed_in, monkeypatch, day):
    real_now = timezone.now
    shift: timedelta = datetime.fromisoformat(day).replace(tzinfo=UTC) - real_now()
    monkeypatch.setattr(timezone, "now", lambda: real_now() + shift)
    build_school()
    admin = signed_in(User.objects.get(email=ACCOUNTS["admin"][0]))
    assert store.active_version() == store.STARTER_VERSION
    assert '<a class="button" href="/model/versions/2/">' in admin.get(reverse("training:home")).text

    worked_through = Case.objects.get(priority=Case.Priority.HIGH)
    assert worked_through.origin == Case.Origin.FLAG and not worked_through.student.outcomes.exists()

    stored = retrain_here().rule_set
    advice = stored.report["advice"]
    assert advice["action"] == "activate" and advice["lead"]["low"] > 0.1
    assert 1 <= sum(rule.origin is Origin.LEARNED for rule in store.load(stored.version).rules) <= 3
    admin.post(reverse("training:activate", args=[stored.version]), {"replacing": store.STARTER_VERSION})
    assert store.active_version() == stored.version
