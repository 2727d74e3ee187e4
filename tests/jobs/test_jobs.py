import socket
import threading
import time
from datetime import timedelta

import pytest
from celery import Celery
from django.db import OperationalError, transaction
from django.utils import timezone

from rules.models import StoredRuleSet
from screening.jobs import running, sending
from screening.jobs.tasks import recover_jobs, run_job
from screening.models.training import TrainingRun
from screening.refusal import Refused
from screening.training import runs


@pytest.fixture
def job(db):
    return TrainingRun.objects.create(min_specificity=0.9)


def go_quiet(job):
    TrainingRun.objects.filter(pk=job.pk).update(heard_at=timezone.now() - timedelta(minutes=2))


def trained():
    return StoredRuleSet.objects.filter(origin="trained").count()


def failing_with(error):
    def perform(job, claim):
        raise error

    return perform


def test_a_task_delivered_twice_does_the_work_once(job):
    run_job("screening.TrainingRun", job.pk)
    run_job("screening.TrainingRun", job.pk)
    job.refresh_from_db()
    assert (job.state, job.percent, job.tries, trained()) == ("done", 100, 1, 1)


def test_a_worker_that_lost_its_claim_writes_nothing(job):
    def stall(share, step):
        if share == 0.9:  # The last word before the result is written.
            go_quiet(job)
            recover_jobs()
            running.run(TrainingRun, job.pk)

    running.run_here(job, stall)
    assert (job.state, job.tries, trained()) == ("done", 2, 1)


def test_a_job_is_sent_again_until_its_tries_run_out(job, monkeypatch, django_capture_on_commit_callbacks):
    monkeypatch.setattr(runs, "perform", failing_with(OperationalError()))
    sends = []
    for _ in range(running.MAX_TRIES):
        running.run(TrainingRun, job.pk)
        job.refresh_from_db()
        assert job.state == "running"
        go_quiet(job)
        with django_capture_on_commit_callbacks() as sent:
            recover_jobs()
        sends.append(len(sent))
    job.refresh_from_db()
    assert (sends, job.state, job.error) == ([1, 1, 0], "failed", running.GAVE_UP)


def test_a_live_job_is_left_alone(job):
    running.run_here(job, lambda share, step: recover_jobs())
    assert (job.state, job.tries) == ("done", 1)


def test_a_refusal_is_shown_but_a_crash_is_not_quoted(job, monkeypatch, caplog):
    monkeypatch.setattr(runs, "perform", failing_with(Refused("Not today.")))
    running.run_here(job)
    assert (job.state, job.error) == ("failed", "Not today.")

    monkeypatch.setattr(runs, "perform", failing_with(ValueError("Zuri Abara")))
    crashed = TrainingRun.objects.create(min_specificity=0.9)
    running.run_here(crashed)
    assert (crashed.state, crashed.error) == ("failed", running.CRASHED)
    assert "ValueError" in caplog.text


def test_a_crash_while_finishing_leaves_no_result(job, monkeypatch):
    TrainingRun.objects.update(scheduled=True)
    monkeypatch.setattr(runs, "_tell_admins", lambda stored: 1 / 0)
    running.run_here(job)
    assert (job.state, trained()) == ("failed", 0)


def test_sending_waits_for_the_commit_but_never_for_a_frozen_broker(transactional_db, monkeypatch, caplog):
    with socket.create_server(("127.0.0.1", 0)) as frozen:
        frozen.settimeout(20)
        app = Celery(broker=f"redis://127.0.0.1:{frozen.getsockname()[1]}", set_as_current=False)
        app.conf.broker_transport_options = {"max_retries": 0}
        monkeypatch.setattr(sending, "current_app", app)
        before = set(threading.enumerate())
        with transaction.atomic():
            sending.send_on_commit("some.task", 1)
            assert set(threading.enumerate()) == before
        (sender,) = set(threading.enumerate()) - before
        with frozen.accept()[0]:
            time.sleep(0.05)
            assert sender.is_alive()
            frozen.close()
    sender.join(20)
    assert "Could not send some.task" in caplog.text
