import subprocess
from datetime import timedelta
from random import Random

import pytest
from django.urls import reverse

from screening.models.audit import LogEntry
from screening.models.schools import School
from screening.models.totals import FixedTotals
from screening.models.windows import Window
from screening.staff import people
from screening.totals import fixing
from screening.totals.counts import FOLLOW_UP, TIMELY
from tests.support.api import Api
from tests.support.browser import LAPTOP, PHONE, assert_accessible
from tests.support.totals import Shifting, close_and_fix, leader_of, screen, wait_for_the_next_copy
from tests.support.two_step import turn_on_two_step


@pytest.fixture
def copy(world, monkeypatch):
    monkeypatch.setattr(fixing, "_random", Shifting())
    screen(world, 11, 49, sex="F")
    screen(world, 33, 27, sex="M")
    return close_and_fix(world)


def test_an_admin_gives_the_role_and_leaving_ends_it(world, signed_in, settings):
    admin = signed_in(world.admin)
    admin.post("/staff/add/", {"name": "Head", "email": "head@example.org", "led_schools": [world.school.pk]})
    leader = world.school.leaders.get()
    assert "at 1 school" in admin.get("/staff/", {"role": "leader", "school": world.school.pk}).text
    assert "Leader at Oak Primary" in admin.get(reverse("staff:person", args=[leader.pk])).text
    assert Api(world.admin).ids(f"staff/?leader_at={world.school.pk}") == [leader.pk]
    link = admin.post(reverse("staff:new_link", args=[leader.pk]), follow=True)
    assert link.status_code < 300 and leader.sign_in_links.exists()
    client, api = signed_in(leader), Api(leader)
    assert api.get("me/")["roles"] == ["leader"]
    assert "There is no report yet" in client.get("/").text and "No report yet" in client.get("/report/").text
    settings.REQUIRE_TWO_STEP = True
    assert client.get("/report/").url == reverse("mfa_activate_totp")
    turn_on_two_step(leader)
    assert client.get("/report/").status_code == 200
    people.mark_as_left(world.admin, leader)
    api.get("totals/", status=401)
    assert not world.school.leaders.exists()
    assert [each.what for each in LogEntry.objects.filter(what__endswith="leader").order_by("pk")] == [
        "leader",
        "not_leader",
    ]


def test_the_page_and_the_api_say_the_same(world, copy, signed_in):
    leader = leader_of(world)
    page, api = signed_in(leader).get("/report/"), Api(leader)
    figures = api.get(f"totals/{copy.pk}/")["figures"]
    assert figures == api.get("totals/combined/")["figures"]
    assert figures["findings"][0] == "Girls are flagged about a third as often as boys."
    assert all(sentence in page.text for sentence in figures["findings"])
    assert figures["all"]["flagged"] == {"precision": "about", "students": 45, "percent": 36}
    assert [(bar.value, bar.note) for bar in page.context["report"].parts["path"]] == [
        ("115+", "92%+ of students"),
        ("45", "36% of those screened"),
        ("<10", "<23% of those flagged"),
        ("<10", "<23% of those flagged"),
        ("\N{EN DASH}", "Too few to show"),
        ("<10", "<23% of those flagged"),
    ]
    assert LogEntry.objects.filter(what="report", by=leader).count() == 3


def test_a_leader_reaches_only_their_own_schools(world, copy, signed_in):
    leader = leader_of(world, world.other_school)
    client, api = signed_in(leader), Api(leader)
    for query in (f"school={world.school.pk}", f"period={copy.pk}"):
        assert (
            client.get(f"/report/?{query}").status_code
            == client.post(f"/report/issue/?{query}").status_code
            == 404
        )
    assert (api.ids("totals/"), api.get("totals/combined/")) == ([], {"totals": [], "figures": None})
    api.get(f"totals/{copy.pk}/", status=404)


def test_a_report_is_issued_once_and_the_earlier_one_stays(world, copy, signed_in):
    leader = leader_of(world)
    client, api = signed_in(leader), Api(leader)
    assert "A new report can be issued from" in client.get("/report/").text
    api.post(f"totals/{copy.pk}/issue/", status=422)
    wait_for_the_next_copy()
    assert "Issue a new report" in client.get("/report/").text
    assert "The report is issued." in client.post("/report/issue/", follow=True).text
    assert "There is a later report" in client.get("/report/", {"period": copy.pk}).text
    wait_for_the_next_copy()
    [second] = api.ids("totals/?is_latest=true")
    assert [api.post(f"totals/{second}/issue/", status=201, key="a")["number"] for _ in range(2)] == [3, 3]


def simulated_copy(school, random):
    def group(students, stages=FOLLOW_UP):
        flagged = round(students * random.uniform(0.08, 0.2))
        later = {stage: round(flagged * random.uniform(0.2, 0.7)) for stage in stages}
        return {"students": students, "screened": round(students * 0.85), "flagged": flagged, **later}

    counts = {"all": group(1400, FOLLOW_UP + TIMELY)} | {
        f"year:Year {year}": group(100) for year in range(14)
    }
    flagged = {"girls": 40, "boys": 120, "oldest": 40, "middle": 60, "youngest": 80}
    counts |= {name: {"screened": 600, "flagged": each} for name, each in flagged.items()}
    counts["all"]["improved"] = counts["all"]["supported"] * 3 // 4
    day = school.today() - timedelta(random.randrange(20, 50))
    window = Window.objects.create(school=school, name="Autumn", opens_on=day, closes_on=day)
    FixedTotals.objects.create(window=window, number=1, fixed_on=day, counts=counts)


@pytest.mark.parametrize("schools", [1, 36, 90, 167])
def test_it_prints_on_two_sheets_and_is_accessible(schools, world, browse, tmp_path):
    random = Random(schools)
    names = [
        f"{number:03} {random.choice(['Hill School', 'St Anne Church Primary'])}" for number in range(schools)
    ]
    led = School.objects.bulk_create(School(name=name, address="1 High Street") for name in names)
    for school in led:
        simulated_copy(school, random)
    page = browse(leader_of(world, *led))
    page.goto(reverse("overview:report"))
    assert page.get_by_role("listitem").filter(has_text="More than").count() == 3
    for paper in ("A4", "Letter"):
        page.pdf(format=paper, path=(pdf := tmp_path / f"{paper}.pdf"))
        text = subprocess.run(["pdftotext", pdf, "-"], capture_output=True, text=True, check=True).stdout
        assert text.count("\f") == 2
        assert "Every number is approximate" in text.split("\f")[0]
        assert all(name[:8] in text for name in names)
    for viewport in (LAPTOP, PHONE):
        page.set_viewport_size(viewport)
        assert_accessible(page)
