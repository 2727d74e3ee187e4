import datetime as dt

from playwright.sync_api import expect

from screening.imports.sync.tasks import sync_if_due
from screening.models.schools import Student
from screening.models.sync import SyncService
from tests.support.browser import PHONE, assert_accessible
from tests.support.imports import run_waiting_jobs
from tests.support.one_roster_service import CLIENT_ID, CLIENT_SECRET


def test_an_admin_sets_it_up_and_later_settles_a_held_night(browse, world, service):
    page = browse(world.admin, viewport=PHONE)

    def press(name):
        page.get_by_role("button", name=name, exact=True).click()

    def see(words):
        expect(page.get_by_text(words).first).to_be_visible()
        assert_accessible(page)

    def wait_for_the_worker():
        expect(page.get_by_role("button", name="Stop the run")).to_be_visible()
        run_waiting_jobs()

    page.goto("/rosters/")
    page.get_by_role("link", name="Go to the nightly sync").click()
    page.get_by_label("Service address").fill(service.url)
    page.get_by_label("Token address").fill(f"{service.url}/token")
    page.get_by_label("Client ID").fill(CLIENT_ID)
    page.get_by_label("Client secret").fill(CLIENT_SECRET)
    see("Set up a nightly sync")
    press("Save and fetch a preview")
    wait_for_the_worker()
    see("Your preview is ready")
    press("See the preview")
    see("Importing it turns the nightly sync on")
    press("Import")
    wait_for_the_worker()
    expect(page.get_by_text("Students added: 8.")).to_be_visible()

    service.remove_users("s0", "s1", "s4")
    SyncService.objects.update(last_night=dt.date.min)
    sync_if_due()
    run_waiting_jobs()
    page.goto("/")
    see("It would remove 3 of 8 students")
    page.get_by_role("link", name="Go to the nightly sync").click()
    see("Held back")
    press("Fetch a preview")
    wait_for_the_worker()
    press("See the preview")
    page.get_by_label("Yes, these students have left").check()
    press("Import")
    wait_for_the_worker()
    see("Students gone")
    assert Student.objects.filter(school__name="Hill School", is_active=True).count() == 5
