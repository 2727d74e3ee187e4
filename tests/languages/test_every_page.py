"""Every route, asked for in Hindi. It shares no letter with English, so any text that was missed shows."""

import re
from pathlib import Path

import pytest
from django.conf import settings
from django.db import transaction
from django.test import Client
from django.urls import reverse
from lxml import html

from rules.strategies import STRATEGIES
from screening.casework.second_look import asking
from tests.access.route import TEACHERS
from tests.access.table import NAMES, ROUTES
from tests.support.ratings import planned, rate_goals
from tests.support.readability import text_of
from tests.support.world import FLAGGED

PAGES = [name for name in NAMES if not name.startswith("api:") and name != "healthz"]
FOR_TEACHERS = [name for name in PAGES if ROUTES[name].allowed & TEACHERS]
# Only someone who is or was a counsellor has any notices.
FOR_TEACHERS.remove("staff:notices")
# An admin opens it on a phone, without signing in.
FOR_TEACHERS.remove("visit")
# Names of products, and what the tests' own people and schools are called or have typed.
NEVER_TRANSLATED = set(
    re.findall(
        r"\w+",
        """Class Checklist API ADHD QR Google Microsoft Authenticator Staff Enter Space Oak Primary This term
        Teacher Other Counsellor Admin Zuri Abara Milo Brennan Ines Castillo Noor Sit near the front""",
    )
)
# These also hold branches for counsellors, or text that is stored in English.
PARTLY_ENGLISH = {"plan.html", "paper.html", "charts.html", "unread_notices.html"}
_MARKED_OR_NOT_TEXT = re.compile(
    r"\{% blocktranslate.*?endblocktranslate %\}"
    r"|\{% block \w+_class %\}[\w-]*|\{%.*?%\}|\{\{.*?\}\}|\{#.*?#\}"
    r'|<code translate="no">[^<]*',
    re.DOTALL,
)


@pytest.fixture
def world(world):
    world.no_role, world.leader = world.staff("no_role"), world.staff("leader")
    world.leader.led_schools.add(world.school)
    return world


def in_hindi(world, name, user, method="GET"):
    with transaction.atomic():
        client = Client(headers={"accept-language": "hi"})
        address = reverse(name, kwargs=ROUTES[name].arguments(world))
        if user:
            client.force_login(user)
        response = client.generic(method, address)
        transaction.set_rollback(True)
    return response


def english_in(text):
    return set(re.findall(r"\b[A-Za-z]{2,}\b", re.sub(r"\S+@\S+", "", text))) - NEVER_TRANSLATED


def is_page(response):
    return "text/html" in response.get("Content-Type", "") and not response.streaming and response.content


@pytest.mark.parametrize("name", FOR_TEACHERS)
def test_a_familys_or_teachers_page_is_wholly_translated(name, world):
    allowed = ROUTES[name].allowed
    user = None if "anonymous" in allowed else world.teacher if "teacher" in allowed else world.other_teacher
    # An empty post brings out the form's errors.
    for response in filter(is_page, (in_hindi(world, name, user, method) for method in ("GET", "POST"))):
        page = html.fromstring(response.text)
        assert page.get("lang") == "hi"
        assert len(page.xpath("//button[@name='switch_language']")) == len(settings.LANGUAGES)
        assert english_in(text_of(page, "hi")) == set()
        typed_into = "input[not(@type='hidden' or @type='password')] or .//textarea or .//select"
        for form in page.xpath(f"//main//form[.//{typed_into}]"):
            assert page.xpath("//button[@name='switch_language']/@form")[:1] == [form.get("id")]
        # Their source has the branches that this page did not take.
        for path in {Path(each.origin.name) for each in response.templates}:
            if path.is_relative_to(settings.BASE_DIR / "templates") and path.name not in PARTLY_ENGLISH:
                bare = _MARKED_OR_NOT_TEXT.sub("", path.read_text())
                attributes = " ".join(re.findall(r'(?:aria-label|title|alt|placeholder)="([^"]*)"', bare))
                assert english_in(re.sub("<[^>]*>", " ", bare) + attributes) == set(), path


def test_so_are_results_questions_ratings_and_charts(world, signed_in):
    case = world.flag()
    world.rate(world.students[1], FLAGGED[:5], impact=2)
    for kind in ("impact", "second_teacher"):
        asking.ask_teacher(world.counsellor, case, kind, world.teacher)
    plan = planned(world, text=STRATEGIES["talks"])
    rate_goals(world, plan, 4, 6)
    teacher, place = (
        signed_in(world.teacher, headers={"accept-language": "hi"}),
        [world.school_class.pk, world.window.pk],
    )
    for name, *arguments in [
        ["home"],
        ["checklists:class", *place],
        ["checklists:history", *place, world.students[1].pk],
        ["second_look:all_questions"],
        ["second_look:teacher", case.invitations.latest("pk").pk],
        ["ratings:rate"],
        ["support:shared_plan", plan.pk],
    ]:
        response = teacher.get(reverse(name, args=arguments))
        assert response.status_code == 200
        assert english_in(text_of(html.fromstring(response.text), "hi")) == set(), name


@pytest.mark.parametrize("name", sorted(set(PAGES) - set(FOR_TEACHERS)))
def test_every_other_page_is_wholly_english(name, world):
    response = in_hindi(world, name, getattr(world, min(ROUTES[name].allowed), None))
    if is_page(response):
        page = html.fromstring(response.text)
        assert (page.get("lang"), "switch_language" in response.text) == ("en-GB", False)
        assert not re.search("[\u0900-\u097f]", text_of(page, "en-GB").replace("हिन्दी", ""))
