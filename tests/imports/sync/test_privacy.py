"""The secret, and the children's data that is fetched."""

import pytest
from django.test import Client
from django.utils import timezone

from config.secret_key import adopt_secret_key
from screening.jobs import running
from screening.models.schools import Student
from screening.models.sync import HeldRoster, SyncService
from screening.privacy.erasure import erase
from tests.support.imports import everything_stored, held_uploads, run_waiting_jobs
from tests.support.one_roster_service import CLIENT_SECRET, settings_for


def test_the_secret_is_never_stored_logged_or_shown(sync, service, caplog):
    caplog.set_level("DEBUG", "screening")
    service.secret = "replaced"
    assert sync.night().error
    mistake = sync.save(address="nonsense").text
    expired = Client().post("/rosters/sync/settings/", {"client_password": CLIENT_SECRET}, follow=True).text
    pages = [sync.html(each) for each in ("/rosters/sync/", "/rosters/sync/settings/", "/privacy/log/")]
    assert "s3cret" not in "".join([*pages, mistake, expired, everything_stored(), caplog.text])


@pytest.mark.parametrize("field", ["address", "token_address"])
def test_a_new_address_needs_the_secret_and_a_preview_again(sync, serve, field):
    other = serve()
    moved = {field: settings_for(other)[field]}
    assert "never sent to a new address" in sync.save(secret="", **moved).text
    assert sync.night().applied and other.asked == []
    sync.save(**moved)
    assert other.asked and not SyncService.objects.get().is_agreed


def test_a_new_secret_alone_leaves_the_sync_on(sync, service):
    service.secret = "replaced"
    sync.night()
    sync.save(secret="replaced")
    assert "sync failed" not in sync.html("/") and sync.night().applied


@pytest.mark.parametrize(
    "address",
    [
        "http://sis.example",
        "http://localhost.sis.example",
        "http://127.0.0.1@sis.example",
        "https://name:word@sis.example",
        "https://sis.example/?key=1",
        "https://sis.example:99999",
        "ftp://sis.example",
        "sis.example",
    ],
)
def test_an_unsafe_address_is_not_saved(new_sync, address):
    # Posted without running any job, so nothing could be contacted even if the check failed.
    fields = settings_for(new_sync.service, address=address) | {"client_password": "x"}
    assert "id_address_error" in new_sync.client.post("/rosters/sync/settings/", fields).text
    assert not SyncService.objects.exists()


@pytest.mark.parametrize("is_restore", [False, True])
def test_the_secret_follows_a_change_of_key(sync, settings, is_restore):
    old, settings.SECRET_KEY = settings.SECRET_KEY, "another key " * 5
    assert "Enter it again" in sync.night().error
    adopt_secret_key()
    settings.SECRET_KEY_FALLBACKS = [] if is_restore else [old]
    adopt_secret_key([old] if is_restore else [])
    settings.SECRET_KEY_FALLBACKS = []
    assert sync.night().applied


def test_a_night_that_waits_keeps_nothing_of_its_reply(sync, service):
    service.add_student("s8", "Ivy Zhang", "c1")
    service.remove_users("s0", "s1", "s4")
    assert sync.night().doubts
    assert held_uploads() == [] and "Zhang" not in everything_stored()


@pytest.mark.parametrize("ending", ["erasure", "time", "removal", "import"])
def test_a_fetched_roster_is_deleted_like_an_upload(sync, service, ending):
    service.add_student("s8", "Ivy Zhang", "c1")
    sync.do("preview")
    page = sync.open_preview()
    assert len(held_uploads()) == 1 and "Zhang" not in everything_stored()
    if ending == "erasure":
        erase(sync.admin, Student.objects.get(roster_id="s0"))
    elif ending == "time":
        HeldRoster.objects.update(heard_at=timezone.now() - HeldRoster.stale_after)
        running.recover(HeldRoster)
        run_waiting_jobs()
    elif ending == "removal":
        sync.client.post("/rosters/sync/remove/")
    else:
        sync.accept(page)
    assert held_uploads() == []
    assert "That preview has expired" in page.post(held="the browser's copy")


def test_a_preview_is_its_own_admins(sync, world, signed_in):
    sync.do("preview")
    colleague = signed_in(world.staff("colleague", is_admin=True))
    assert "Asha" not in colleague.post(sync.open_preview().address, follow=True).text


def test_the_demo_shows_the_page_and_saves_nothing(new_sync, settings):
    settings.DEMO = True
    assert "The demo never contacts another system" in new_sync.html()
    new_sync.save()
    assert not SyncService.objects.exists() and new_sync.service.asked == []
