import datetime as dt
import re

import pytest

from screening.imports.sync import managing, transport
from screening.imports.sync.tasks import sync_if_due
from screening.models.sync import SyncRun, SyncService
from tests.support.imports import ImportPage, run_waiting_jobs
from tests.support.one_roster_service import CLIENT_SECRET, OneRosterService, settings_for


@pytest.fixture(autouse=True)
def retry_at_once(monkeypatch):
    monkeypatch.setattr(transport, "RETRY", transport.RETRY.new(backoff_factor=0))


@pytest.fixture
def serve():
    started = []

    def start(version="1.2"):
        started.append(OneRosterService(version).with_a_school())
        return started[-1]

    yield start
    for each in started:
        each.stop()


@pytest.fixture
def service(serve, request):
    return serve(getattr(request, "param", "1.2"))


class Sync:
    """An admin at the sync's pages, and the scheduler."""

    def __init__(self, admin, client, service):
        self.admin, self.client, self.service = admin, client, service

    def save(self, secret=CLIENT_SECRET, **changes):
        fields = settings_for(self.service, **changes) | {"client_password": secret}
        response = self.client.post("/rosters/sync/settings/", fields)
        run_waiting_jobs()
        return response

    def do(self, action):
        self.client.post("/rosters/sync/", {"do": action})
        run_waiting_jobs()
        return self.html()

    def html(self, address="/rosters/sync/"):
        return self.client.get(address, follow=True).text

    def open_preview(self):
        page = ImportPage(self.client, re.search(r'action="([^"]*/previews/\d+/)"', self.html())[1])
        page.post()
        return page

    def accept(self, page, **fields):
        page.start(**fields)
        run_waiting_jobs()
        assert "The roster is up to date" in self.html(page.shown_at)

    def night(self):
        SyncService.objects.update(last_night=managing.tonight(SyncService.objects.get()) - dt.timedelta(1))
        sync_if_due()
        run_waiting_jobs()
        return SyncRun.objects.latest("pk")


@pytest.fixture
def new_sync(world, signed_in, service):
    return Sync(world.admin, signed_in(world.admin), service)


@pytest.fixture
def sync(new_sync):
    """Set up, with its first run accepted."""
    new_sync.save()
    new_sync.accept(new_sync.open_preview())
    new_sync.service.asked.clear()
    return new_sync
