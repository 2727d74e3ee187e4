"""How many actions a class of 30 takes, from Home to finished: `python -m benchmarks.actions`.

One class is filled in Chromium by mouse, one by keyboard and one on a phone, counting the page's events.
That checks the sum (one to open the class, one a student, one a tick), which is then taken of many classes.
Last, a counsellor asks the teachers of every new case, and that is counted too.
"""

import os
import shutil
import statistics
from collections.abc import Callable
from random import Random
from threading import Thread

import pandas as pd
from playwright.sync_api import Page, expect, sync_playwright
from waitress import create_server

from benchmarks.district import CLASS_SIZE, PASSWORD, open_district
from benchmarks.samples import sample_file
from rules.items import ITEMS, KEYS, items_in, pattern_of
from screening.demo.children import simulate_child

CLASSES = 2000
TARGET = 100
CASES_A_CLASS = 2
COUNT_EVENTS = "for (const kind of ['pointerdown', 'keydown']) addEventListener(kind, () => acted(), true)"


def actions(patterns: list[int]) -> int:
    return 1 + len(patterns) + sum(each.bit_count() for each in patterns)


def simulated_class(random: Random) -> list[int]:
    strictness = random.gauss(0, 0.4)
    return [simulate_child(random).ticks(random, strictness) for _ in range(CLASS_SIZE)]


def real_classes(random: Random) -> list[list[int]]:
    rows = pd.read_csv(sample_file("data/silk2019.csv")).dropna().to_dict("records")
    controls, cases = (
        [pattern_of(key for key in KEYS if row[key]) for row in rows if row["outcome"] == outcome]
        for outcome in (0, 1)
    )
    return [
        random.sample(controls, CLASS_SIZE - CASES_A_CLASS) + random.sample(cases, CASES_A_CLASS)
        for _ in range(CLASSES)
    ]


def by_mouse(page: Page, patterns: list[int]) -> None:
    page.get_by_role("link", name="Start checklist").click()
    page.wait_for_load_state()
    for row, pattern in zip(page.locator("tbody[data-student]").all(), patterns, strict=True):
        for item in items_in(pattern):
            row.locator(f"[value={item.key}]").click()
        row.get_by_role("button", name="A little" if pattern else "None of these").click()


def by_phone(page: Page, patterns: list[int]) -> None:
    page.set_viewport_size({"width": 390, "height": 844})
    by_mouse(page, patterns)


def by_keyboard(page: Page, patterns: list[int]) -> None:
    def tab_to(selector: str) -> None:
        while not page.locator(f"{selector}:focus").count():
            page.keyboard.press("Tab")

    tab_to(".tasks .button[href*=windows]")
    with page.expect_navigation():
        page.keyboard.press("Enter")
    tab_to(".tick input")
    for pattern in patterns:
        for item in items_in(pattern):
            page.keyboard.press(chr(ord("a") + ITEMS.index(item)))
        page.keyboard.press("2" if pattern else "Enter")


def sign_in_and_count(page: Page, email: str) -> list[int]:
    """The list grows by one with each click or key from then on."""
    events = []
    page.expose_function("acted", lambda: events.append(1))
    page.add_init_script(COUNT_EVENTS)
    page.goto("/")
    page.locator("[name=login]").fill(email)
    page.locator("[name=password]").fill(PASSWORD)
    with page.expect_navigation():
        page.get_by_role("button", name="Sign in", exact=True).click()
    events.clear()
    return events


def ask_about_every_new_case(page: Page) -> None:
    from screening.casework.queue import cases_in_queue
    from screening.models.accounts import User
    from screening.models.second_look import RaterInvitation

    counsellor = User.objects.get(email="counsellor1@district.example")
    new = set(cases_in_queue(counsellor, state="new").values_list("pk", flat=True))
    events = sign_in_and_count(page, counsellor.email)
    with page.expect_navigation():
        page.get_by_role("link", name="New", exact=True).click()
    page.get_by_label("Select all").check()
    page.get_by_role("button", name="Ask teachers").click()
    page.get_by_role("button", name="Send the questions").click()
    expect(page.get_by_role("status")).to_contain_text(f"about {len(new)} students")
    assert set(RaterInvitation.objects.values_list("case", flat=True)) == new
    print(f"Asking the teachers of all {len(new)} new cases, from signing in: {len(events)}")


def count_in_browser(page: Page, teacher: str, fill: Callable, patterns: list[int]) -> int:
    from screening.models.checklists import FINISHED, Checklist

    events = sign_in_and_count(page, teacher)
    fill(page, patterns)
    expect(page.locator("#all-status")).to_contain_text("Class finished", timeout=30_000)
    saved = Checklist.objects.filter(FINISHED, rater__email=teacher).order_by("-pk")[:CLASS_SIZE]
    assert sorted(each.yes for each in saved) == sorted(patterns)
    assert all((each.impact is not None) == bool(each.yes) for each in saved)
    return len(events)


def main() -> None:
    random = Random(7)
    simulated = [simulated_class(random) for _ in range(CLASSES)]
    kinds = {"simulated": simulated, f"silk2019, {CASES_A_CLASS} cases a class": real_classes(random)}
    print(f"{CLASSES:,} classes of {CLASS_SIZE:<14}  mean    sd   5%  95%  within {TARGET}")
    for name, classes in kinds.items():
        counts = [actions(each) for each in classes]
        low, *_, high = statistics.quantiles(counts, n=20)
        within = statistics.fmean(count <= TARGET for count in counts)
        spread = f"{statistics.fmean(counts):6.1f}{statistics.stdev(counts):6.1f}{low:5.0f}{high:5.0f}"
        print(f"{name:<31}{spread}{within:12.0%}")

    # Playwright runs an event loop in this thread, which Django would take for async code.
    os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "1"
    open_district(6 * CLASS_SIZE)
    from django.core.wsgi import get_wsgi_application

    server = create_server(get_wsgi_application(), host="127.0.0.1", port=0)
    Thread(target=server.run, daemon=True).start()
    median = sorted(simulated, key=actions)[CLASSES // 2]
    print(f"The median simulated class, {actions(median)} by the sum, counted in Chromium:")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for number, fill in ((2, by_mouse), (4, by_keyboard), (6, by_phone)):
            page = browser.new_page(base_url=f"http://localhost:{server.effective_port}")
            counted = count_in_browser(page, f"teacher{number}@district.example", fill, median)
            print(f"  {fill.__name__.replace('_', ' ')}: {counted}")
        ask_about_every_new_case(browser.new_page(base_url=f"http://localhost:{server.effective_port}"))


if __name__ == "__main__":
    main()
