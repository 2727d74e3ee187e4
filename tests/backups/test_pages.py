import re

import pytest
from django.conf import settings
from django.contrib.sessions.models import Session
from django.db import connection
from django.urls import reverse

from screening.models.audit import LogEntry
from screening.models.backups import BackupPlan
from screening.web.access.repeats import Receipt
from tests.support.backups import make_key, type_key_back
from tests.support.browser import PHONE, assert_accessible, sign_in
from tests.support.world import PASSWORD

NEW, TYPE, FOLDER = (reverse(f"backups:{name}") for name in ("new_key", "type_key", "second_folder"))
AS_A_BROWSER = {"csrfmiddlewaretoken": "one page"}


@pytest.fixture
def admin(world, client):
    client.post(reverse("account_login"), {"login": world.admin.email, "password": PASSWORD})
    return client


def shown_key(admin):
    sheet = re.search('id="key".*?>(.*?)</p>', admin.post(NEW, AS_A_BROWSER).text)[1]
    return re.sub(r"<.*?>|\s", "", sheet)


def logged():
    return [each.summary for each in LogEntry.objects.order_by("pk") if "backups" in each.summary]


def test_a_sheet_from_before_a_reload_works_and_only_its_public_half_is_kept(world, admin, monkeypatch):
    receipts, store = [], Receipt.__init__
    monkeypatch.setattr(
        Receipt, "__init__", lambda self, *a, **k: (receipts.append((a, k)), store(self, *a, **k))[1]
    )
    printed, reloaded = shown_key(admin), shown_key(admin)
    assert not BackupPlan.current().public_key
    assert "not a whole recovery key" in admin.post(TYPE, {"key": printed[:-1]}).text
    for again in (AS_A_BROWSER, AS_A_BROWSER, {}):
        assert admin.post(TYPE, {"key": printed.lower(), **again}).status_code == 302
    assert "neither the one in use" in admin.post(TYPE, {"key": reloaded}).text
    assert len(logged()) == world.counsellor.notices.count() == 1

    kept = [receipts, [each.get_decoded() for each in Session.objects.all()]]
    with connection.cursor() as cursor:
        for table in connection.introspection.table_names():
            cursor.execute(f'SELECT * FROM "{table}"')
            kept.append(cursor.fetchall())
    assert receipts and BackupPlan.current().public_key in repr(kept)
    assert not any(each in repr(kept).upper() for each in (printed[-58:], reloaded[-58:], "AGE-SECRET"))


def test_the_old_key_holds_until_a_new_one_is_typed_back(world, admin):
    old, before = make_key(world.admin), BackupPlan.current().public_key
    new = shown_key(admin)
    assert BackupPlan.current().public_key == before
    admin.post(TYPE, {"key": new})
    assert BackupPlan.current().public_key != before and "replaced" in logged()[-1]
    in_use = f"Backups have used key {BackupPlan.current().public_key[-6:]} since"
    assert f"That is key {before[-6:]}" in (said := admin.post(TYPE, {"key": old}).text) and in_use in said


def test_a_second_folder_needs_a_key_and_counsellors_are_told(world, admin, second):
    assert "Make a recovery key first" in admin.post(FOLDER, {"folder": second}).text
    make_key(world.admin)
    assert admin.post(FOLDER, {"folder": f'"{second}"'}).status_code == 302
    assert logged()[-1] == f"backups, second folder set to: {second}"
    assert "chose a second folder" in world.counsellor.notices.first().text
    assert not world.teacher.notices.exists()


def test_folders_that_cannot_do_are_refused(world, admin, first, tmp_path):
    import drf_spectacular_sidecar

    make_key(world.admin)
    (tmp_path / "link").symlink_to(settings.BASE_DIR / "static")
    refusals = {
        settings.BASE_DIR / "static/css": "The site serves",
        settings.BASE_DIR / "docs/../static": "The site serves",
        f"{drf_spectacular_sidecar.__path__[0]}/static": "The site serves",
        tmp_path / "link": "The site serves",
        first: "own folders",
        settings.DATA_DIR: "own folders",
        "backups": "whole path",
        tmp_path / "unplugged": "is not there",
        f"/{'x' * 300}": "cannot open",
    }
    for folder, said in refusals.items():
        assert said in admin.post(FOLDER, {"folder": folder}).context["form"].errors["__all__"][0], folder
    assert not BackupPlan.current().second_folder


def test_an_admin_makes_a_key_and_names_a_folder(transactional_db, world, chromium, live_server, second):
    from config.backup.automatic import run_if_due

    page = chromium.new_page(base_url=live_server.url)

    def check():
        for size in (PHONE, {"width": 1280, "height": 800}):
            page.set_viewport_size(size)
            assert_accessible(page)

    sign_in(page, world.admin.email)
    page.get_by_role("link", name="Make a recovery key").click()
    page.get_by_role("button", name="Show the new key").dblclick()
    page.locator("#key").wait_for()
    check()
    type_key_back(page)
    page.get_by_role("link", name="Choose a folder").click()
    page.get_by_label("Folder on the server").fill(str(second))
    page.get_by_role("button", name="Save the folder").click()
    page.get_by_text("A backup is waiting to start").wait_for()
    second.rmdir()
    run_if_due()
    page.get_by_role("link", name="Check again").click()
    page.get_by_text("not reaching the second folder").wait_for()
    check()
    for address in ("/", TYPE):
        page.goto(address)
        check()
