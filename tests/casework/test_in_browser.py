"""Casework in Chromium, and on paper."""

import re

import pytest
from django.urls import reverse
from playwright.sync_api import expect

from rules.items import ALL_ITEMS, pattern_of
from screening.casework import cases, sampling
from screening.casework.outcomes import record_outcome
from screening.casework.second_look import asking
from screening.casework.second_look.answering import Impact, answer
from screening.casework.second_look.explanations import save_explanations
from screening.casework.support import documents, drafts
from screening.jobs.running import run_here
from screening.models.schools import Student
from screening.models.training import TrainingRun
from screening.training.runs import retrain_here
from screening.web.casework.support.forms import LONGEST_REASON
from tests.support.browser import PHONE, assert_accessible
from tests.support.full_forms import fill_in
from tests.support.plans import save_plan


def follow(page, role, name):
    with page.expect_navigation():
        page.get_by_role(role, name=name).first.click()
    assert_accessible(page)


def say_yes_to_all(page):
    for radio in page.get_by_role("radio", name="Yes").all():
        radio.check()


def test_from_a_flag_through_a_parent_and_a_referral_to_a_retrain(world, browse):
    # A report counts outcomes from ten upwards, so this journey's is the one that makes them show.
    for _ in range(9):
        earlier = world.flag(world.add_student())
        record_outcome(world.counsellor, earlier.student, True, "clinician", earlier.opened_at.date())
    assert retrain_here().rule_set.report["outcomes_yes"] is None
    world.flag()

    counsellor = browse(world.counsellor)
    follow(counsellor, "link", "Cases")
    counsellor.get_by_label("Name or student ID").fill("zuri")
    follow(counsellor, "button", "Filter")
    follow(counsellor, "link", world.student.name)
    follow(counsellor, "link", "Ask about impact")
    follow(counsellor, "button", "Ask teacher")
    follow(counsellor, "link", "Ask a parent")
    counsellor.locator("[name=parent_label]").fill("Father")
    follow(counsellor, "button", "Make link")
    link = counsellor.get_by_label("Link for the parent").input_value()

    teacher = browse(world.teacher)
    follow(teacher, "link", f"Answer about {world.student.name}")
    say_yes_to_all(teacher)
    follow(teacher, "button", "Send answers")

    parent = browse(viewport=PHONE)
    parent.goto(link)
    assert_accessible(parent)
    follow(parent, "button", "Send answers")
    expect(parent.get_by_role("alert")).to_contain_text("friendships? Choose an answer")
    fill_in(parent)
    follow(parent, "button", "Send answers")
    expect(parent.get_by_role("heading", name="Thank you")).to_be_visible()
    assert parent.goto(link).status == 410
    assert_accessible(parent)

    follow(counsellor, "link", "Back to the case")
    expect(counsellor.get_by_text("Reported by")).to_have_count(3)
    expect(counsellor.get_by_role("columnheader", name="Father")).to_be_visible()
    follow(counsellor, "link", "Referral summary")
    follow(counsellor, "button", "Save summary")
    follow(counsellor, "link", "Record who was given it")
    counsellor.get_by_role("textbox", name="Given to").fill("Dr Okafor, child health clinic")
    counsellor.get_by_role("radio", name="agreed in writing").check()
    follow(counsellor, "button", "Record disclosure")
    expect(counsellor.get_by_role("heading", level=1)).to_contain_text("Referred")
    follow(counsellor, "link", "See the copy")
    expect(counsellor.get_by_role("columnheader", name="Father")).to_be_visible()
    counsellor.go_back()
    follow(counsellor, "link", "Set aside the answers from Father")
    follow(counsellor, "button", "Set aside")
    expect(counsellor.get_by_role("columnheader", name="Father")).to_have_count(0)
    follow(counsellor, "button", "Put back")
    expect(counsellor.get_by_role("columnheader", name="Father")).to_be_visible()
    follow(counsellor, "link", "Record an outcome")
    counsellor.get_by_role("radio", name="ADHD confirmed").check()
    counsellor.get_by_role("radio", name="A clinician").check()
    follow(counsellor, "button", "Record outcome")

    admin = browse(world.admin)
    admin.goto(reverse("training:home"))
    follow(admin, "button", "Retrain")
    run = TrainingRun.objects.latest("pk")
    run_here(run)
    expect(admin.get_by_role("heading", name="Rules, version 3")).to_be_visible(timeout=15_000)
    run.refresh_from_db()
    assert run.rule_set.report["outcomes_yes"] == 10


@pytest.fixture
def fullest_case(world, transactional_db):
    """More raters than a page holds, and every text at its longest."""
    Student.objects.update(given_name="Maximiliana Guadalupe", family_name="Featherstonehaugh-Cholmondeley")
    case, counsellor = world.flag(), world.counsellor
    impact = Impact("yes", "unsure", "yes", "unsure", "no", "A comment")
    for number in range(5):
        teacher = world.staff(f"wilhelmina_vanderbilt_okonkwo_{number}", teaches=world.other_class)
        answer(asking.ask_teacher(counsellor, case, "second_teacher", teacher), impact, ALL_ITEMS)
    for label in ("Mother", "Father"):
        answer(asking.make_parent_link(counsellor, case, label)[0], impact, pattern_of(["talks"]))
    answer(asking.ask_teacher(counsellor, case, "re_rating", world.teacher), impact, 5)
    asking.make_parent_link(counsellor, case)
    save_explanations(counsellor, case, {"sleep": "possible", "vision": "unlikely"})
    record_outcome(counsellor, world.student, False, "school_assessment", case.opened_at.date())
    save_plan(counsellor, case, "\n".join([drafts.plan(case.checklist)] * 3))
    documents.save_letter(counsellor, case, drafts.letter(case, counsellor))
    documents.save_referral(counsellor, case, ("Has found lessons hard for a year. " * 30)[:LONGEST_REASON])
    return case


def test_a_plan_and_a_letter_each_print_on_one_page(world, fullest_case, browse, tmp_path):
    page = browse(world.counsellor)
    for document in ("plan", "letter"):
        page.goto(reverse(f"support:{document}", args=[fullest_case.pk]))
        for paper in ("A4", "Letter"):
            pdf = page.pdf(format=paper, path=tmp_path / f"{document}-{paper}.pdf")
            assert len(re.findall(rb"/Type\s*/Page\b", pdf)) == 1, (document, paper)


def test_the_pages_are_accessible_on_a_phone(world, fullest_case, browse):
    world.rate(world.students[1])
    sampling.draw_sample(world.counsellor, world.window)
    page = browse(world.counsellor, viewport=PHONE)
    for route, *arguments in (
        ("casework:queue",),
        ("casework:samples",),
        ("casework:sample", world.window.pk),
        ("casework:student", world.student.pk),
        ("casework:raise_concern", world.student.pk),
        *(
            (route, fullest_case.pk)
            for route in ("casework:case", "second_look:explanations", "support:disclosure")
        ),
        *((f"support:{document}", fullest_case.pk) for document in ("plan", "letter", "referral")),
    ):
        assert page.goto(reverse(route, args=arguments)).ok
        assert_accessible(page)
    page.goto(reverse("casework:group_results"))
    assert_accessible(page)
    expect(page.get_by_role("link", name="Raise a concern").first).to_be_visible()
    assert page.locator(".table-wrap").evaluate("(table) => table.scrollWidth <= table.clientWidth")
    page.goto(reverse("casework:students"))
    assert len({link.bounding_box()["y"] for link in page.locator(".sections a").all()}) == 1
    page.get_by_label("Name or student ID").fill("max")
    follow(page, "button", "Search")
    expect(page.get_by_role("row")).to_have_count(4)


@pytest.mark.parametrize("scripts", [True, False])
def test_assigning_from_the_queue(world, browse, scripts):
    for student in world.students[:2]:
        cases.raise_concern(world.teacher, student, "Drifts off")
    page = browse(world.counsellor, java_script_enabled=scripts)
    page.goto("/cases/")
    for box in page.get_by_role("checkbox", name="Select all").all():
        box.check()
    page.get_by_role("button", name="Assign").click()
    expect(page.get_by_role("status")).to_contain_text("2 cases assigned to Counsellor")


def test_a_search_survives_back_assign_and_work_on_a_case(world, browse):
    for student in world.students:
        world.flag(student)
    record_outcome(world.counsellor, world.student, True, "clinician", world.school.today())
    page = browse(world.counsellor)

    def click(role, name):
        with page.expect_navigation():
            page.locator("main").get_by_role(role, name=name).first.click()

    def still_searching():
        expect(page.get_by_label("Name or student ID")).to_have_value("zuri")
        expect(page.get_by_role("row")).to_have_count(2)
        assert "zuri" not in page.url.lower()

    for address, button, back in (("/students/", "Search", "Students"), ("/cases/", "Filter", "Cases")):
        page.goto(address)
        page.get_by_label("Name or student ID").fill("zuri")
        click("button", button)
        click("link", world.student.name)
        page.go_back()
        still_searching()
        click("link", world.student.name)
        click("link", back)
        still_searching()

    page.get_by_role("checkbox", name="Select Zuri").check()
    click("button", "Assign")
    still_searching()
    click("link", world.student.name)
    case_page = page.url
    for role, name in (
        *(("link", "Remove"), ("button", "Remove outcome")),
        *(("link", "Ask about impact"), ("button", "Ask teacher")),
        *(("link", "Support plan"), ("link", "Cancel")),
    ):
        click(role, name)
    assert page.url == case_page and not world.student.outcomes.exists()
    click("link", "Cases")
    still_searching()


def test_saving_a_decision_asks_before_it_drops_an_unsent_note(world, browse):
    case, page, asked = world.flag(), browse(world.counsellor), []
    page.on("dialog", lambda dialog: (asked.append(dialog.type), dialog.dismiss()))
    page.goto(f"/cases/{case.pk}/")
    page.get_by_label("Add a note").fill("Rang home.")
    page.get_by_label("Close the case").check()
    with page.expect_event("dialog"):
        page.get_by_role("button", name="Save decision").click(no_wait_after=True)
    page.get_by_role("button", name="Add note").click()
    expect(page.locator(".history")).to_contain_text("Rang home.")
    case.refresh_from_db()
    assert (asked, case.is_open) == (["beforeunload"], True)
