"""The menu is short for any mix of roles, says where you are, and leads to every page."""

from collections import Counter, deque
from itertools import combinations
from urllib.parse import parse_qs, urljoin, urlsplit

import pytest
from django.db import transaction
from django.urls import resolve, reverse
from lxml import html

from screening.casework.second_look.asking import ask_teacher
from screening.models.accounts import Role
from screening.training.runs import retrain_here
from screening.web.pages.menu import menu_at, sections_for
from tests.access.table import NAMES, ROUTES
from tests.support.backups import make_key
from tests.support.ratings import planned
from tests.support.totals import leader_of
from tests.training.records import add_simulated

MIXES = [frozenset(mix) for size in range(5) for mix in combinations(Role, size)]
MOST_CLICKS = 5
PAGES_A_ROUTE = 8
# Pages that the crawl cannot come to, since it sends no form.
AFTER_A_FORM = {
    "casework:carry_on": "ratings that bring a case back",
    "casework:reopen": "closing a case",
    "consent:wording": "a parent's reply",
    "mail:off": "saving the mail settings",
    "privacy:merge": "a search for the other record",
    "schools:return": "a search among the leavers",
    "sync:job": "saving the sync's settings",
    "sync:remove": "saving the sync's settings",
}


def labels(*roles):
    return [section.label for section in sections_for(frozenset(roles))]


def test_every_menu_is_short_and_starts_at_home():
    for mix in MIXES:
        assert labels(*mix)[0] == "Home" and len(labels(*mix)) <= (5 if len(mix) == 1 else 7)


def test_a_second_role_takes_no_page_away_and_lists_none_twice():
    def routes(roles):
        return [page.route for section in sections_for(frozenset(roles)) for page in section.pages]

    for mix in MIXES:
        assert sorted(routes(mix)) == sorted({"home"}.union(*(routes([role]) for role in mix)))


@pytest.mark.parametrize(
    "roles, path, section",
    [
        ([Role.TEACHER], "/classes/1/windows/1/", "Home"),
        ([Role.COUNSELLOR], "/privacy/log/", "Reports"),
        ([Role.COUNSELLOR], "/privacy/students/1/", "Students"),
        ([Role.ADMIN], "/privacy/log/", "Settings"),
        ([Role.ADMIN], "/rosters/sync/", "Schools"),
        ([Role.ADMIN], "/staff/4/", "Staff"),
        (list(Role), "/staff/4/", "Schools"),
        (list(Role), "/cases/7/plan/", "Cases"),
    ],
)
def test_a_page_is_under_its_section(roles, path, section):
    assert menu_at(frozenset(roles), path, resolve(path).view_name).section.label == section


def page_at(client, address):
    response = client.get(address)
    is_page = response.status_code == 200 and response["Content-Type"].startswith("text/html")
    return response, html.fromstring(response.text) if is_page else None


def crawl(client, until=None):
    """Follows links from Home, to a few pages of each route. Gives the fewest clicks to each route."""
    clicks, opened, seen, waiting = {}, Counter(), {("/",)}, deque([("/", 0, "")])
    while waiting and until not in clicks:
        address, depth, source = waiting.popleft()
        name = resolve(urlsplit(address).path).view_name
        clicks.setdefault(name, depth)
        opened[name] += 1
        if opened[name] > PAGES_A_ROUTE:
            continue
        response, page = page_at(client, address)
        assert response.status_code < 400, f"{source} links to {address}"
        onward = [response["Location"]] if "Location" in response else []
        if page is not None:
            onward = page.xpath("//a/@href | //@data-goes-to")
            if page.xpath("//nav[@aria-label='Main']"):
                assert len(page.xpath("//header[@class='site-header']//a[@aria-current]")) == 1, address
            for action in page.xpath("//form/@action | //@formaction"):
                clicks.setdefault(resolve(urlsplit(urljoin(address, action)).path).view_name, depth + 1)
        for link in (urlsplit(urljoin(address, each)) for each in onward):
            place = (link.path, *sorted(set(parse_qs(link.query)) - {"next"}))
            if not link.scheme and place not in seen:
                seen.add(place)
                waiting.append((link._replace(fragment="").geturl(), depth + (page is not None), address))
    return clicks


@pytest.fixture
def busy_school(world):
    """Many links appear only once there is something for them to show."""
    world.no_role, world.leader = world.staff("no_role"), leader_of(world)
    for each in world.students[:2]:
        ask_teacher(world.counsellor, world.flag(each), "impact", world.teacher)
    ask_teacher(world.counsellor, world.flag(), "second_teacher", world.teacher)
    planned(world)
    for each in (world.teacher, world.admin, world.leader):
        each.notices.create(text="You are no longer a counsellor.")
    world.add_student(on_hold=True)
    world.school.stores_addresses = True
    world.school.save()
    make_key(world.admin)
    add_simulated(world.other_school)
    retrain_here()
    world.other_school.students.all().delete()
    return world


@pytest.mark.slow
@pytest.mark.parametrize("who", ["teacher", "counsellor", "admin", "leader"])
def test_links_from_home_lead_to_every_page_of_a_role(who, busy_school, signed_in):
    client = signed_in(getattr(busy_school, who))
    clicks, missed = crawl(client), []
    for name in sorted(set(NAMES) - set(AFTER_A_FORM)):
        route = ROUTES[name]
        if name in clicks or who not in route.allowed or "anonymous" in route.allowed or route.headers:
            continue
        # The route table makes the record that the page shows, and so the link to it.
        with transaction.atomic():
            if page_at(client, reverse(name, kwargs=route.arguments(busy_school)))[1] is not None:
                clicks = crawl(client, until=name) | clicks
                missed += [] if name in clicks else [name]
            transaction.set_rollback(True)
        busy_school.window.refresh_from_db()
    assert missed == []
    assert [name for name, count in clicks.items() if count > MOST_CLICKS] == []
