"""Answers to the full form."""

from rules.full_form import FULL_KEYS
from screening.casework.second_look import asking
from screening.casework.second_look.answering import Impact, answer
from screening.models.full_form import FullForm

_REST = {"learning": 2, "friendships": 0, "daily_life": 1, "duration": "over_a_year", "onset": "under_7"}
POSTED = {
    **dict.fromkeys(FULL_KEYS, 0),
    **_REST,
    "talks": 3,
    "medication": "no",
    "concerns": "none",
    "known_six_weeks": "yes",
}


def full_form(symptoms=6, **answers):
    """The first `symptoms` items are rated Often, and the rest Sometimes."""
    ratings = {key: 2 if place < symptoms else 1 for place, key in enumerate(FULL_KEYS)}
    return FullForm(ratings=ratings, **{**_REST, "medication": "no", **answers})


def answer_in_full(world, case, teacher=None, symptoms=6, **answers):
    """With no teacher, a parent answers."""
    if teacher:
        asked = asking.ask_teacher(world.counsellor, case, "second_teacher", teacher)
    else:
        asked, _ = asking.make_parent_link(world.counsellor, case)
    answer(asked, Impact(), form := full_form(symptoms, **answers))
    return form


def fill_in(page):
    """In a browser. Returns how many taps it took."""
    questions = page.locator(".questions fieldset").all()
    for each in questions:
        each.locator("label").nth(min(2, each.locator("label").count() - 1)).click()
    return len(questions)
