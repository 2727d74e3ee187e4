"""A plan from the student's page to next year's teacher, in Chromium and on paper."""

import re

import pytest
from django.urls import reverse
from playwright.sync_api import expect

from screening.casework.support.plans import GoalDraft
from screening.models.goals import LONGEST_GOAL
from screening.schools.students import join_class
from tests.support.browser import LAPTOP, PHONE, assert_accessible
from tests.support.plans import save_plan


@pytest.mark.parametrize("viewport", [LAPTOP, PHONE], ids=["laptop", "phone"])
def test_a_plan_is_started_changed_brought_back_and_handed_over(world, browse, viewport):
    page = browse(world.counsellor, viewport=viewport)

    def follow(role, name):
        with page.expect_navigation():
            page.locator("main").get_by_role(role, name=name).first.click()
        assert_accessible(page)

    def choose(number, goal):
        group = page.get_by_role("group", name=f"Goal {number}")
        group.get_by_label("What we want to see").select_option(label=goal)
        group.get_by_label("Baseline").select_option("3")
        group.get_by_label("Target").select_option("7")
        return group

    page.goto(reverse("casework:student", args=[world.student.pk]))
    follow("link", "Start a support plan")
    expect(page.get_by_label("In your own words").first).to_be_hidden()
    choose(1, "Waits calmly for a turn")
    choose(2, "Write my own").get_by_label("In your own words").fill("Asks for help when stuck")
    page.get_by_label("What to do in class").fill("Agree a signal")
    follow("button", "Save plan")
    follow("link", "Edit")
    page.get_by_label("What we want to see").first.select_option(label="End this goal")
    follow("button", "Save plan")
    expect(page.locator(".plan-goals tbody tr")).to_have_count(1)
    follow("link", "Version 1")
    follow("link", "Bring back this version")
    follow("button", "Save plan")
    expect(page.locator(".plan-goals tbody tr")).to_have_count(2)
    follow("link", "Daily report card")

    join_class(world.admin, world.student, world.other_class)
    page.goto(reverse("home"))
    follow("link", "Hand over plans")
    follow("button", "Hand over the ticked plans")
    expect(page.get_by_role("region", name="Shared plans")).to_contain_text(world.other_teacher.name)


def test_the_fullest_report_card_prints_on_one_page(world, browse):
    goals = [GoalDraft(f"{each} {'waits well ' * 20}"[:LONGEST_GOAL], 3, 7) for each in "ABC"]
    plan, page = save_plan(world.counsellor, world.flag(), goals=goals), browse(world.teacher)
    for rows in ("daily", "weekly"):
        page.goto(f"{reverse('support:shared_card', args=[plan.pk])}?rows={rows}")
        for paper in ("A4", "Letter"):
            assert len(re.findall(rb"/Type\s*/Page\b", page.pdf(format=paper))) == 1, (rows, paper)
