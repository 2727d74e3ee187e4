"""What an admin is led to do next, and what a counsellor can read."""

import re

import pytest
from django.urls import reverse

from rules import store
from rules.document import to_json
from screening.training.activation import activate
from screening.training.rule_files import import_rules
from screening.training.runs import retrain_here
from tests.training.records import add_children, add_simulated, count_of

READABLE = [
    reverse("training:home"),
    reverse("training:history"),
    *(
        reverse(f"training:{name}", args=[version])
        for name in ("version", "try", "paper_rules")
        for version in (1, 2, 3)
    ),
]


def main_of(response):
    assert response.status_code == 200
    return re.search(r"<main.*</main>", response.text, re.DOTALL)[0]


def main_actions(client, url):
    return re.findall(r'(?:<a class="button" [^>]*|<button)>([^<]+)', main_of(client.get(url)))


def advised(action, cut=4):
    report = retrain_here().rule_set.report
    report["advice"]["action"] = action
    return store.add(count_of(cut), "trained", report=report, compared_with_id=1)


@pytest.fixture
def versions(world):
    add_simulated(world.school, 400)
    retrain_here()
    import_rules(world.admin, to_json(count_of(4)).encode())


@pytest.mark.parametrize(
    ("action", "on_version", "on_home"),
    [
        ("activate", "Activate these rules", "Read version 3"),
        ("keep", "Stay with version 1", "Retrain"),
        ("wait", "Stay with version 1", "Retrain"),
    ],
)
def test_an_admin_has_one_main_action_which_follows_the_advice(world, signed_in, action, on_version, on_home):
    admin, version = signed_in(world.admin), advised(action).version
    assert main_actions(admin, reverse("training:version", args=[version])) == [on_version]
    assert main_actions(admin, reverse("training:home")) == [on_home]


def test_advice_is_not_followed_once_the_active_rules_have_changed(world, signed_in):
    admin, earlier, later = signed_in(world.admin), advised("activate"), advised("activate", 5)
    activate(world.admin, later)
    for stored, actions in ((earlier, ["Retrain"]), (later, [])):
        url = reverse("training:version", args=[stored.version])
        assert main_actions(admin, url) == actions
    assert main_actions(admin, reverse("training:home")) == ["Retrain"]


def test_a_counsellor_is_offered_nothing_that_they_cannot_open(world, signed_in, versions):
    counsellor = signed_in(world.counsellor)
    pages = "".join(main_of(counsellor.get(url)) for url in READABLE)
    links = set(re.findall(r'(?:href|action)="(/[^"#]*)', pages))
    assert links == set(READABLE)


def test_no_page_of_a_counsellor_follows_another_schools_records(world, signed_in, versions):
    def read():
        pages = (main_of(counsellor.get(url)) for url in READABLE)
        return [re.sub(r'value="\w{64}"|students in your schools, on .*?, and', "", page) for page in pages]

    counsellor = signed_in(world.counsellor)
    before = read()
    assert "about 400 current students in your schools" in counsellor.get(READABLE[0]).text
    add_children(world.other_school, [8191] * 200, [False] * 50)
    assert read() == before
    assert "about 600 current students" in signed_in(world.admin).get(READABLE[0]).text


def test_a_case_links_to_the_version_that_flagged_it(world, signed_in):
    page = signed_in(world.counsellor).get(f"/cases/{world.flag().pk}/").text
    assert f'href="{reverse("training:version", args=[1])}"' in page
