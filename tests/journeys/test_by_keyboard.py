"""Set-up and casework without a mouse, and a school that keeps results from teachers."""

import re

from django.urls import reverse
from playwright.sync_api import expect

from rules.items import KEYS
from screening.models.accounts import User
from screening.models.cases import Case
from tests.support.browser import assert_accessible
from tests.support.imports import run_waiting_jobs
from tests.support.keyboard import Keys
from tests.support.world import FLAGGED, PASSWORD


def test_an_admin_sets_a_school_up(browse):
    page = browse(User.objects.create_user("ada@example.org", "Ada Marsh", PASSWORD, is_admin=True))
    keys = Keys(page)
    keys.follow("link", "Add your school")
    keys.type("School name", "Oak Primary")
    keys.follow("button", "Add school")
    expect(page.get_by_role("alert")).to_be_focused()
    keys.reach(page.get_by_role("link", name="Choose opt-in or opt-out"))
    page.keyboard.press("Enter")
    expect(page.get_by_role("radio", name="Opt-in")).to_be_focused()
    keys.choose("Opt-in")
    keys.follow("button", "Add school")

    keys.follow("link", "Import a roster")
    keys.type("Or paste from a spreadsheet", "Name,Class\nZuri Abara,3A\nMilo Brennan,3A")
    keys.follow("button", "Preview")
    keys.follow("button", "Import")
    run_waiting_jobs()
    expect(page.get_by_role("heading", name="The roster is imported")).to_be_visible()
    keys.follow("link", "Continue")

    keys.follow("link", "Add a teacher to 3A")
    keys.type("Email address", "tess@example.org")
    keys.type("Name", "Tess Okafor")
    keys.follow("button", "Add teacher")
    keys.follow("link", "Add a counsellor")
    keys.type("Name", "Cora Lind")
    keys.type("Email", "cora@example.org")
    keys.follow("button", "Add")

    keys.follow("link", "Home")
    keys.follow("link", "Pass links on myself")
    keys.follow("button", "Show the links")
    keys.reach(page.get_by_role("textbox", name="Link for Tess Okafor"))
    keys.follow("link", "Home")
    keys.follow("link", "Send letters and see replies")
    keys.follow("link", "Replies and slips for 3A")
    keys.reach(page.get_by_role("link", name="Zuri Abara"))
    page.keyboard.press("s")
    page.get_by_text("Recorded as screening only").wait_for()
    keys.follow("link", "Home")
    keys.follow("link", "Open a window")
    keys.choose("Only the classes that I choose")
    keys.tick("3A")
    keys.follow("button", "Add window")
    keys.follow("link", "Home")
    keys.follow("link", "Make a recovery key")
    keys.follow("button", "Show the new key")
    key = page.locator("#key").inner_text()
    keys.follow("link", "Next: type it back")
    keys.reach(page.get_by_label("Recovery key"))
    page.keyboard.insert_text(key)
    keys.follow("button", "Check the key")
    keys.follow("link", "Home")
    expect(page.get_by_text("Teachers can start")).to_be_visible()


def test_a_counsellor_works_a_case(world, browse):
    world.flag()
    page = browse(world.counsellor)
    keys = Keys(page)
    keys.follow("link", "See new cases")
    keys.tick("Select Zuri Abara")
    keys.follow("button", "Assign")
    keys.follow("link", "Zuri Abara")
    keys.follow("link", "Ask one teacher")
    keys.type("Teacher", "Other")
    keys.follow("button", "Ask teacher")
    keys.follow("link", "Ask a parent")
    keys.follow("button", "Make link")
    keys.reach(page.get_by_label("Link for the parent"))
    keys.follow("link", "Back to the case")
    keys.follow("button", "Revoke the request to Parent or carer")
    keys.follow("link", "Check other explanations")
    keys.choose("May play a part")
    keys.follow("button", "Save")
    keys.type("Add a note", "Spoke to her father.")
    keys.follow("button", "Add note")
    keys.choose("Support in school and monitor")
    keys.follow("button", "Save decision")
    keys.follow("link", "Support plan")
    keys.type("Baseline", "3")
    keys.type("Target", "7")
    keys.follow("button", "Save plan")
    keys.follow("link", "Cases")
    keys.follow("link", "Zuri Abara")
    keys.follow("link", "Record an outcome")
    keys.choose("ADHD not confirmed")
    keys.choose("A clinician")
    keys.follow("button", "Record outcome")

    case = Case.objects.get()
    assert (case.owner, case.state, case.explanations) == (
        world.counsellor,
        "monitoring",
        {"sleep": "possible"},
    )
    assert case.plan.shared and not case.outcomes.get().confirmed
    assert case.invitations.get(revoked_at=None).teacher == world.other_teacher
    assert case.events.filter(text="Spoke to her father.").exists()


def test_a_teacher_meets_no_result_where_the_school_hides_them(world, browse):
    world.school.teachers_see_results = False
    world.school.save()
    page, received = browse(world.teacher), []
    keys = Keys(page)
    keys.follow("link", "Start checklist for 3A")
    row = page.locator(f"#s{world.student.pk}")
    keys.reach(row.get_by_role("checkbox").first)
    page.on("response", lambda response: response.request.method == "POST" and received.append(response))
    page.keyboard.type("".join("abcdefghijklm"[KEYS.index(key)] for key in FLAGGED) + "3")
    expect(row).to_have_attribute("data-state", "finished")
    expect(row.locator(".status")).to_have_text("Saved")
    seen = [each.text() for each in received]
    row.get_by_role("button", name="Details").click()
    assert_accessible(page)
    seen.append(page.content())
    keys.follow("link", "History")
    seen.append(page.content())
    page.goto(reverse("home"))
    seen.append(page.content())

    assert Case.objects.get().student == world.student
    assert not re.search(r"level-|Review|Rule set|Worth trying|counsellor will", " ".join(seen))
