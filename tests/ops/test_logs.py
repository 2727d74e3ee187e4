import io
import logging
from concurrent.futures import ThreadPoolExecutor

import pytest
import requests
from celery import shared_task
from django.contrib.auth.decorators import login_not_required
from django.db import transaction
from django.test import Client
from django.urls import path
from waitress import wasyncore
from waitress.server import create_server

from config.logs import PrivateFormatter
from config.urls import urlpatterns as site_patterns
from screening.models.schools import Student

# Joined here, because a traceback shows lines of source.
NAME, TOKEN = "Zu" + "ri", "one-time" + "-token"


@login_not_required
def crash(request, token):
    try:
        int(NAME)
    except ValueError as error:
        raise KeyError(request.GET["name"]) from error


@login_not_required
@transaction.atomic
def break_a_constraint(request, token):
    Student.objects.create(given_name=NAME, school_id=None)


@shared_task
def failing_task():
    raise ValueError(NAME)


urlpatterns = [path("crash/<token>/", crash), path("constraint/<token>/", break_a_constraint), *site_patterns]


@pytest.fixture
def log():
    """What the site's own handler would have printed."""
    [ours] = [each for each in logging.root.handlers if isinstance(each.formatter, PrivateFormatter)]
    output = io.StringIO()
    before = ours.setStream(output)
    yield output
    ours.setStream(before)
    assert NAME not in output.getvalue()
    assert TOKEN not in output.getvalue()


@pytest.mark.urls(__name__)
@pytest.mark.parametrize(("route", "error"), [("crash", "ValueError"), ("constraint", "IntegrityError")])
def test_a_crash_is_logged_by_route_type_and_place(db, log, route, error):
    response = Client(raise_request_exception=False).get(f"/{route}/{TOKEN}/?name={NAME}")
    assert response.status_code == 500
    assert NAME not in response.text
    assert f"500 GET /{route}/<token>/" in log.getvalue()
    assert error in log.getvalue()
    assert "test_logs.py" in log.getvalue()


def test_refused_requests_leave_no_address_behind(db, log):
    link = f"/accounts/link/{TOKEN}/"
    assert Client(enforce_csrf_checks=True).post(link).status_code == 403
    assert Client().get(link, headers={"Host": "unknown.example"}).status_code == 400
    assert "HCAD_SITE_URL" in log.getvalue()


def test_a_failed_task_is_logged_by_name(log):
    assert failing_task.apply().failed()
    assert "failing_task" in log.getvalue()
    assert "ValueError" in log.getvalue()


def test_a_download_that_fails_halfway_is_logged_without_its_address(log):
    def rows():
        yield b"first row"
        raise ValueError(NAME)

    def application(environ, start_response):
        start_response("200 OK", [])
        return rows()

    server = create_server(application, host="127.0.0.1", port=0)
    with ThreadPoolExecutor(1) as browser:
        download = browser.submit(
            requests.get, f"http://127.0.0.1:{server.effective_port}/{TOKEN}/", timeout=30
        )
        while not download.done():
            wasyncore.loop(timeout=0.05, map=server._map, count=1)
    server.close()
    assert isinstance(download.exception(), requests.RequestException)
    assert "ValueError" in log.getvalue()


def test_other_libraries_arguments_are_left_out(log):
    logging.getLogger("library").error("Row %d holds %s", 7, NAME)
    logging.getLogger("screening.mail").warning("Will be tried again: %s", ValueError(NAME))
    assert "Row 7 holds <str>" in log.getvalue()
    assert "Will be tried again: builtins.ValueError" in log.getvalue()
