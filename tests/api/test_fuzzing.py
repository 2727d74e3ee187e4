"""Schemathesis sends what the OpenAPI document allows, and what it forbids, to every operation."""

import os
from datetime import timedelta

import pytest
import schemathesis
from django.core.signals import request_finished, request_started
from django.core.wsgi import get_wsgi_application
from django.db import close_old_connections, transaction
from django.utils import timezone
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import response_schema_conformance, status_code_conformance

from rules import store
from screening.api.views import openapi
from screening.casework.outcomes import record_outcome
from screening.casework.second_look.outside_scores import add_score
from screening.models.progress import ProgressRating
from screening.totals.fixing import fix_closed_windows
from screening.training.runs import retrain_here
from tests.support.api import token_headers
from tests.support.full_forms import answer_in_full
from tests.support.ratings import planned, rate_goals

# For each operation. Raise it for a longer search.
EXAMPLES = int(os.environ.get("HCAD_FUZZ_EXAMPLES", 8))
CHECKS = [not_a_server_error, status_code_conformance, response_schema_conformance]
# Any of these means that a request got past the guards and the validation.
HANDLED = {200, 201, 202, 204, 409, 422}


@pytest.fixture
def app():
    """The WSGI application, leaving the test's transaction open as Django's own client does."""
    for signal in (request_started, request_finished):
        signal.disconnect(close_old_connections)
    yield get_wsgi_application()
    for signal in (request_started, request_finished):
        signal.connect(close_old_connections)


@pytest.fixture
def real(world):
    """Values that exist, by the name of a list or a field. Made-up ones would seldom get past a 404."""
    case, today = world.flag(), timezone.localdate()
    outcome = record_outcome(world.counsellor, world.student, True, "clinician", today)
    plan = planned(world)
    rate_goals(world, plan, 5)
    goal = plan.goals.first()
    long_ago = today - timedelta(60)
    past = world.school.windows.create(name="Last term", opens_on=long_ago, closes_on=long_ago)
    fix_closed_windows()
    past.fixed_totals.update(fixed_on=long_ago)
    in_addresses = {
        "full-forms": answer_in_full(world, case).pk,
        "outside-scores": add_score(world.counsellor, world.student, "scale", "SDQ", "17", today).pk,
        "goals": goal.pk,
        "progress-ratings": ProgressRating.objects.get().pk,
        "totals": past.fixed_totals.get().pk,
        "schools": world.school.pk,
        "classes": world.school_class.pk,
        "students": world.student.pk,
        "windows": world.window.pk,
        "checklists": case.checklist_id,
        "cases": case.pk,
        "outcomes": outcome.pk,
        "training-runs": retrain_here().pk,
        "rule-sets": store.active_version(),
    }
    in_fields = {
        "school": world.school.pk,
        "school_class": world.school_class.pk,
        "chosen_classes": [world.school_class.pk],
        "student": world.student.pk,
        "students": [world.student.pk],
        "window": world.window.pk,
        "case": case.pk,
        "goal": goal.pk,
        "period": str(today),
        "teacher": world.teacher.pk,
        "owner": world.counsellor.pk,
        "rule_set": store.active_version(),
        "dated": str(today),
        "opens_on": str(today + timedelta(30)),
        "closes_on": str(today + timedelta(40)),
    }
    return in_addresses, in_fields


def fuzz(operation, mode, real, send):
    """Gives the statuses of the responses."""
    in_addresses, in_fields = real
    statuses = set()

    @settings(
        derandomize=True,
        max_examples=EXAMPLES,
        deadline=None,
        database=None,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    @given(st.data())
    def attempt(data):
        case = data.draw(operation.as_strategy(generation_mode=mode))
        if "{id}" in case.path:
            case.path_parameters = {"id": in_addresses[case.path.split("/")[3]]}
        statuses.add(send(case))
        if mode.is_positive:
            for part in (case.body, case.query):
                if isinstance(part, dict):
                    part.update({name: in_fields[name] for name in part if name in in_fields})
            statuses.add(send(case))

    attempt()
    return statuses


@pytest.mark.parametrize("mode", list(schemathesis.GenerationMode))
def test_no_server_error_or_undocumented_response(world, app, real, mode):
    everyone = world.staff("everyone", teaches=world.school_class, counsels=world.school, is_admin=True)
    headers = token_headers(everyone)

    def send(case):
        # Each request meets the same records, whatever an earlier one closed or deleted.
        with transaction.atomic():
            response = case.call(app=app, headers=headers)
            transaction.set_rollback(True)
        case.validate_response(response, checks=CHECKS)
        return response.status_code

    operations = [each.ok() for each in schemathesis.openapi.from_dict(openapi()).get_all_operations()]
    statuses = {
        each.label: fuzz(each, mode, real, send)
        for each in operations
        if mode.is_positive or each.body or each.query
    }
    wanted = HANDLED if mode.is_positive else {400}
    assert {label: seen for label, seen in statuses.items() if not seen & wanted} == {}
