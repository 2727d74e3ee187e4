from datetime import timedelta

import pytest
from django.db import OperationalError, connection
from django.utils import timezone

from screening.health.tasks import heartbeat
from screening.models.health import Installation


def dead(*_):
    raise OperationalError


def test_a_late_worker_shows_until_its_next_heartbeat(world, client, signed_in):
    Installation.objects.create(worker_heard_at=timezone.now() - timedelta(minutes=10))
    late = client.get("/healthz")
    assert (late.status_code, late.json()["worker"]) == (200, "late")
    admin = signed_in(world.admin)
    assert "10\xa0minutes ago" in admin.get("/", follow=True).text
    heartbeat()
    assert client.get("/healthz").json() == {"status": "ok", "database": "ok", "worker": "ok"}
    assert "minutes ago" not in admin.get("/", follow=True).text


@pytest.mark.parametrize(
    ("path", "accept", "words"),
    [
        ("/", "text/html", "Unavailable for now"),
        ("/session/", "application/json", '{"error": "The site cannot reach its records'),
        ("/api/v1/", "*/*", '"code": "unavailable"'),
        ("/healthz", "*/*", '"database": "down"'),
    ],
)
def test_a_dead_database_gives_a_plain_503(world, signed_in, path, accept, words):
    client = signed_in(world.teacher, raise_request_exception=False)
    with connection.execute_wrapper(dead):
        response = client.get(path, headers={"Accept": accept})
    assert response.status_code == 503
    assert words in response.text
    assert client.get(path).status_code == 200
