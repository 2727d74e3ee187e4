"""A teacher fills a class, the rules score it, a counsellor reviews and an admin retrains."""

from playwright.sync_api import expect

from rules.items import BY_KEY
from screening.jobs.running import run_here
from screening.models.training import TrainingRun
from tests.support.browser import assert_accessible
from tests.support.world import FLAGGED


def follow(page, role, name):
    page.get_by_role(role, name=name).first.click()
    assert_accessible(page)


def test_from_a_tick_to_a_new_rule_set(world, browse):
    flagged, untroubled, later = world.students

    teacher = browse(world.teacher)
    assert_accessible(teacher)
    follow(teacher, "link", "Start checklist")
    row = teacher.locator(f"#s{flagged.pk}")
    for key in FLAGGED:
        row.get_by_role("checkbox", name=BY_KEY[key].label).check()
    row.get_by_role("button", name="A little").click()
    teacher.locator(f"#s{untroubled.pk}").get_by_role("button", name="None of these").click()
    expect(teacher.locator(".tally")).to_contain_text("2 of 3 answered")
    expect(row.get_by_role("button", name="Review")).to_be_visible()
    assert_accessible(teacher)

    counsellor = browse(world.counsellor)
    assert_accessible(counsellor)
    follow(counsellor, "link", "See new cases")
    expect(counsellor.get_by_text(untroubled.name)).to_have_count(0)
    follow(counsellor, "link", flagged.name)
    expect(counsellor.locator("main")).to_contain_text("at least 5 of the 8 inattention items")
    counsellor.get_by_label("Add a note").fill("Spoke with the class teacher.")
    follow(counsellor, "button", "Add note")
    counsellor.get_by_role("radio", name="Refer for assessment").check()
    follow(counsellor, "button", "Save decision")
    follow(counsellor, "link", "Record an outcome")
    counsellor.get_by_role("radio", name="ADHD confirmed").check()
    counsellor.get_by_role("radio", name="A clinician").check()
    follow(counsellor, "button", "Record outcome")
    expect(counsellor.locator("main")).to_contain_text("Spoke with the class teacher.")

    admin = browse(world.admin)
    assert_accessible(admin)
    admin.get_by_role("navigation", name="Main").get_by_role("link", name="Rules").click()
    assert_accessible(admin)
    follow(admin, "button", "Retrain")
    run_here(TrainingRun.objects.get())
    expect(admin.get_by_role("heading", name="Rules, version 2")).to_be_visible(timeout=15_000)
    assert_accessible(admin)
    follow(admin, "link", "Activate these rules")
    follow(admin, "button", "Activate version 2")

    teacher.locator(f"#s{later.pk}").get_by_role("button", name="None of these").click()
    expect(teacher.locator(".tally")).to_contain_text("3 of 3 answered")
    assert [student.checklists.get().rule_set_id for student in world.students] == [1, 1, 2]
    assert flagged.outcomes.get().confirmed
