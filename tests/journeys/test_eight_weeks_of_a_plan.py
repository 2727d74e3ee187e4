"""A counsellor sets two goals, a teacher rates them each week on a phone, and it ends in a referral."""

import subprocess

from playwright.sync_api import expect

from screening.casework.tasks import bring_back_cases
from tests.support.browser import PHONE, assert_accessible
from tests.support.progress import weeks_pass

TURN, HELP = "Waits calmly for a turn", "Asks for help when stuck"
# Each goal's rating, and then whether the plan was used.
WEEKS = [
    (3, 4, "No"),
    (4, 3, "Yes"),
    (3, 4, "Yes"),
    (None, None, "Absent"),
    (4, 3, "Yes"),
    (3, 4, "Yes"),
    (4, 3, "Yes"),
    (3, 4, "Yes"),
]


def follow(page, role, name):
    with page.expect_navigation():
        page.get_by_role(role, name=name).first.click()


def write_plan(page):
    follow(page, "link", "Support plan")
    for number, goal in enumerate((TURN, "Write my own"), 1):
        group = page.get_by_role("group", name=f"Goal {number}")
        group.get_by_label("What we want to see").select_option(label=goal)
        group.get_by_label("Baseline").select_option("3")
        group.get_by_label("Target").select_option("7")
    group.get_by_label("In your own words").fill(HELP)
    follow(page, "button", "Save plan")


def rate(phone, answers):
    phone.goto("/")
    phone.locator("a[href^='/classes/ratings/']").tap()
    this_week = phone.locator(".period-head h2")
    if "This week" not in this_week.inner_text():
        phone.get_by_text("Another week").tap()
        with phone.expect_navigation():
            phone.locator(".period-head details a").first.tap()
    for question, answer in enumerate(answers):
        if answer is not None:
            phone.locator(".rating-card fieldset").nth(question).get_by_label(str(answer), exact=True).tap()
    expect(phone.locator("#all-status")).to_contain_text("All saved")


def test_from_goals_to_a_referral(world, browse, tmp_path):
    case = world.flag()
    counsellor = browse(world.counsellor)
    phone = browse(world.teacher, viewport=PHONE, has_touch=True)
    follow(counsellor, "link", "Cases")
    follow(counsellor, "link", world.student.name)
    counsellor.get_by_role("radio", name="Support in school and monitor").check()
    follow(counsellor, "button", "Save decision")
    write_plan(counsellor)
    plan_page = counsellor.url
    expect(counsellor.get_by_text("Too few ratings to tell")).to_have_count(2)
    expect(counsellor.get_by_role("link", name="write a referral")).to_be_visible()

    for week, answers in enumerate(WEEKS):
        if week == 2:
            counsellor.goto(plan_page)
            follow(counsellor, "link", "Edit")
            counsellor.get_by_label("What to do in class").fill("Agree a quiet signal")
            follow(counsellor, "button", "Save plan")
        rate(phone, answers)
        bring_back_cases()
        case.refresh_from_db()
        assert not case.setback
        weeks_pass(1)

    phone.goto("/")
    with phone.expect_navigation():
        phone.locator(f"a[href='/classes/plans/{case.plan.pk}/']").first.tap()
    chart = phone.locator(".goal-chart", has_text=TURN)
    expect(chart.locator(".reading")).to_have_text(
        "No clear change: the latest ratings average 3.5, against 3 at first."
    )
    expect(chart.locator(".marks path")).to_have_count(7)
    expect(chart.locator(".change")).to_have_count(1)
    chart.get_by_text("Ratings as a table").tap()
    expect(chart.get_by_role("cell")).to_have_text(
        ["3 (plan not used)", "4", "3", "Absent", "4", "3", "4", "3"]
    )
    assert_accessible(phone)

    world.flag(world.students[1])
    bring_back_cases()
    counsellor.goto("/cases/")
    expect(counsellor.locator(".queue tbody tr").first).to_contain_text("No clear change with the plan")
    follow(counsellor, "link", world.student.name)
    expect(counsellor.locator(".setback")).to_contain_text("A referral never has to wait")
    assert_accessible(counsellor)
    follow(counsellor, "link", "write a referral")
    follow(counsellor, "button", "Save summary")
    assert_accessible(counsellor)
    counsellor.pdf(format="A4", path=(pdf := tmp_path / "referral.pdf"))
    printed = subprocess.run(["pdftotext", pdf, "-"], capture_output=True, text=True, check=True).stdout
    assert printed.count("\f") <= 2
    assert HELP in printed
    assert printed.count("Target 7") == printed.count("No clear change") == 2

    follow(counsellor, "link", "Record who was given it")
    counsellor.locator("[name=recipient]").fill("Dr Okafor")
    counsellor.locator("[name=purpose]").fill("Assessment")
    counsellor.get_by_role("radio", name="A parent agreed in writing").check()
    follow(counsellor, "button", "Record disclosure")
    counsellor.locator("a[href*='/referral/copies/']").click()
    expect(counsellor.get_by_role("img", name="Chart of ratings")).to_have_count(2)
    bring_back_cases()
    counsellor.goto("/cases/")
    expect(counsellor.get_by_text("No clear change with the plan")).to_have_count(0)
