import gc
import json
import os
import shutil
from functools import cache
from pathlib import Path

import pytest
from django.test import Client
from playwright.sync_api import sync_playwright

from rules import store
from rules.document import from_document
from tests.support.browser import CHROMIUM_FLAGS, LAPTOP, sign_in
from tests.support.log_guard import flush_past_the_log_guard  # noqa: F401
from tests.support.world import World


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome = "failed"
        report.longrepr = f"In CI a skip is a failure: {report.longrepr}"
    return report


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if "chromium" in item.fixturenames or item.path.parent.name == "processes":
            item.add_marker("slow")


def pytest_collection_finish():
    # What is loaded by now stays for good, and each full collection would walk it again.
    gc.freeze()


@cache
def _proved_once(document):
    return from_document(json.loads(document))


@pytest.fixture(autouse=True)
def forget_rule_sets(monkeypatch):
    # Each test's database numbers its rule sets from 1 again.
    store.load.cache_clear()
    # Proving the starter rules safe in every test would take a fourteenth of the run.
    monkeypatch.setattr(store, "from_document", lambda document: _proved_once(json.dumps(document)))


@pytest.fixture(scope="session")
def samples():
    folder = Path(os.environ.get("HCAD_SAMPLES_DIR", Path(__file__).parents[2] / "shared"))
    if not (folder / "data").is_dir():
        pytest.skip("needs the sample data: set HCAD_SAMPLES_DIR")
    return folder


@pytest.fixture
def world(db):
    return World()


@pytest.fixture
def signed_in():
    """signed_in(user) is a test client for that person."""

    def client_for(user, **options):
        client = Client(**options)
        client.force_login(user)
        return client

    return client_for


@pytest.fixture(scope="module")
def chromium():
    program = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    if not program:
        pytest.skip("needs Chromium on PATH")
    # Playwright runs an event loop in this thread, which Django would take for async code.
    with pytest.MonkeyPatch.context() as patch, sync_playwright() as playwright:
        patch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "1")
        browser = playwright.chromium.launch(executable_path=program, args=CHROMIUM_FLAGS)
        yield browser
        browser.close()


@pytest.fixture
def browse(chromium, live_server, transactional_db, settings):
    """browse(user) is a signed-in Chromium page. Script errors and CSP violations fail the test."""
    settings.SITE_URL = live_server.url
    contexts, problems = [], []

    def watch(page):
        page.on("pageerror", lambda error: problems.append(str(error)))
        page.on("console", lambda line: "Content Security Policy" in line.text and problems.append(line.text))

    def open_page(user=None, **options):
        context = chromium.new_context(
            **{"base_url": live_server.url, "viewport": LAPTOP, "locale": "en-GB", **options}
        )
        context.on("page", watch)
        contexts.append(context)
        page = context.new_page()
        if user:
            sign_in(page, user.email)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert problems == []
