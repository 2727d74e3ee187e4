import threading

import pytest
from celery import Celery, signals
from celery.contrib.testing.worker import start_worker
from django.db import connection
from django.urls import reverse

from config.celery import app
from screening.mail import microsoft
from screening.mail.tasks import deliver_mail
from screening.staff import mail_settings
from tests.support.mail_server import (
    APPLICATION,
    PASSWORD,
    TENANT,
    MailServer,
    TokenService,
    make_certificate,
)
from tests.support.servers import ProgramMissing, Redis


@pytest.fixture(scope="session")
def certificate(tmp_path_factory):
    return make_certificate(tmp_path_factory.mktemp("tls") / "stand-in.pem")


@pytest.fixture
def stand_in(db, certificate, monkeypatch):
    """Not yet started. It takes the place of Google's and Microsoft's servers too."""
    server = MailServer(certificate)
    monkeypatch.setenv("SSL_CERT_FILE", certificate)
    for provider in mail_settings.HOSTS:
        monkeypatch.setitem(mail_settings.HOSTS, provider, ("127.0.0.1", server.port))
    monkeypatch.setattr(microsoft, "AUTHORITY", "https://127.0.0.1:1")
    yield server
    server.stop()


@pytest.fixture
def server(stand_in, settings):
    """Named by the environment, but not yet started."""
    settings.MAIL_CONFIGURED, settings.EMAIL_HOST, settings.EMAIL_PORT = True, "127.0.0.1", stand_in.port
    return stand_in


@pytest.fixture
def entra(stand_in, certificate, monkeypatch):
    service = TokenService(certificate)
    monkeypatch.setenv("REQUESTS_CA_BUNDLE", certificate)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(microsoft, "AUTHORITY", service.url)
    yield service
    service.stop()


@pytest.fixture
def admin(world, signed_in):
    return signed_in(world.admin)


@pytest.fixture
def set_up(admin, stand_in):
    """set_up(provider, **changes) fills in the admin's form afresh, and gives the page that follows."""

    def save(provider="other", **changes):
        address = reverse(f"mail:{provider}")
        fields = {
            "sender": "checklist@example.org",
            "host": "127.0.0.1",
            "port": stand_in.port,
            "security": "starttls",
            "username": "checklist",
            "password": PASSWORD,
            "tenant_id": TENANT,
            "client_id": APPLICATION,
            "version": admin.get(address).context["form"]["version"].value(),
        }
        return admin.post(address, fields | changes, follow=True)

    return save


@pytest.fixture(scope="module")
def through_redis():
    """A Celery worker in a thread, so that it shares the test's stand-ins and time limits."""
    try:
        broker = Redis()
    except ProgramMissing as missing:
        pytest.skip(str(missing))
    done, results = threading.Semaphore(0), []

    def finished(retval, **_):
        connection.close()
        results.append(retval)
        done.release()

    def deliver():
        celery.send_task(deliver_mail.name)
        assert done.acquire(timeout=60) and results.pop() is None

    signals.task_postrun.connect(finished)
    celery = Celery(broker=broker.url, set_as_current=False, fixups=[])
    with broker, celery, start_worker(celery, perform_ping_check=False):
        # The site's own messages stay off this broker, so that only the test starts a turn.
        app.set_current()
        app.set_default()
        yield deliver
    signals.task_postrun.disconnect(finished)


@pytest.fixture
def deliver(request):
    """One turn of the worker."""
    return deliver_mail if request.param == "directly" else request.getfixturevalue("through_redis")
