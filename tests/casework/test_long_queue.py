"""A queue too long to put in order whole, and the SQL that is kept for it from one request to the next."""

from datetime import timedelta
from random import Random

import pytest
from django.utils import timezone

from screening.access import scope
from screening.casework import bulk, cases
from screening.casework.meetings import actions
from screening.casework.queue import cases_in_queue, queue_counts, queue_rows
from screening.casework.queue_listing import Listing
from screening.models.cases import Case
from screening.models.schools import School, SchoolClass
from screening.web.casework.views import queue as queue_page
from screening.web.casework.views import students as students_page
from tests.casework.test_queue_order import flagged, link
from tests.support.plans import save_plan


@pytest.fixture
def in_order(world):
    """Fourteen cases over several bands."""
    random = Random(5)
    for _ in range(14):
        case = flagged(world, random.choice([None, 0, 1, 2, 3]), random.uniform(70, 100))
        priority = random.choice([1, 2, 2, 2, 3])
        Case.objects.filter(pk=case.pk).update(
            priority=priority,
            priority_set=priority != 2,
            state=random.choice(["new", "monitoring"]),
            due_on=world.school.today() + timedelta(random.choice([-1, 3, 4])),
        )
    return [case.pk for case in cases_in_queue(world.counsellor)]


@pytest.fixture
def short_pages(monkeypatch):
    monkeypatch.setattr(bulk, "MOST_AT_ONCE", 5)
    monkeypatch.setattr(queue_page, "PAGE_SIZE", 3)


def test_any_stretch_is_that_part_of_the_whole_order(world, in_order):
    listing = Listing(cases_in_queue(world.counsellor))
    assert len(listing) == 14
    for start in range(16):
        for length in (0, 1, 4, 20):
            assert list(listing.stretch(start, length)) == in_order[start:][:length]
    for case in Case.objects.all():
        assert listing.stretch_from(case, 4) == in_order[in_order.index(case.pk) :][:4]
    assert listing.stretch_from(Case(pk=10**6), 4) == in_order[:4]


def test_select_all_covers_the_rows_on_show(world, signed_in, in_order, short_pages):
    client, labels = signed_in(world.counsellor), {}
    for number in range(1, 6):
        page, onward = client.get("/cases/", {"page": number}), in_order[3 * number - 3 :]
        assert [row.case.pk for row in page.context["rows"]] == onward[:3]
        assert [int(tick.split(":")[0]) for tick in page.context["every_tick"].split()] == onward[:5]
        labels[number] = page.text.partition("data-select-all> ")[2].partition("<")[0]
    assert labels[1] == "Select the first 5 cases"
    assert labels[2] == "Select 5 cases, from this page on"
    assert labels[5] == "Select 2 cases, from this page on"


@pytest.mark.parametrize(("first", "ending"), [(3, "last of 5 cases"), (12, "last case in this list")])
@pytest.mark.parametrize("from_list", [True, False])
def test_next_case_says_whether_the_list_goes_on(
    world, signed_in, in_order, short_pages, first, ending, from_list
):
    client, case = signed_in(world.counsellor), Case.objects.get(pk=in_order[first])
    listed = link(client.get("/cases/", {"page": first // 3 + 1}), case.student.name)
    page, visited = client.get(listed if from_list else f"/cases/{case.pk}/"), []
    while page.resolver_match.url_name == "case":
        visited.append(page.context["case"].pk)
        page = client.get(link(page, "Next case"), follow=True)
    assert visited == in_order[first:][:5] and ending in page.text


def test_a_counsellor_of_many_schools_sees_theirs_and_no_other(world):
    schools = [School.objects.create(name=f"School {number}") for number in range(12)]
    own = {world.school: world.flag().pk}
    for school in (*schools, world.other_school):
        student = world.add_student(school_class=SchoolClass.objects.create(school=school, name="One"))
        own[school] = Case.objects.create(student=student, origin="concern").pk
    for count in range(len(own) + 1):
        world.counsellor.counselled_schools.set(list(own)[:count])
        for found in (scope.all_cases_counselled, scope.cases_counselled, cases_in_queue):
            assert {case.pk for case in found(world.counsellor)} == set(list(own.values())[:count])


def test_a_row_changes_when_the_day_does(world, monkeypatch):
    earlier, today = cases.raise_concern(world.teacher, world.student, "Drifts off"), world.school.today()
    save_plan(world.counsellor, earlier, "Sit near the front")
    cases.decide(world.counsellor, earlier, "closed")
    case = world.flag()
    actions.add(world.counsellor, case, "Call home", today, world.counsellor)
    Case.objects.filter(pk=case.pk).update(state="new")
    world.student.enrolments.update(ends_on=today + timedelta(1))

    def seen():
        (row,) = queue_rows([case.pk])
        return row.known_for, row.has_overdue_action, queue_counts(world.counsellor)["known"]

    assert seen() == ("Has a support plan", False, 1)
    tomorrow = timezone.now() + timedelta(1)
    monkeypatch.setattr(timezone, "now", lambda: tomorrow)
    assert seen() == ("", True, 0)


def test_a_search_that_matches_too_many_says_so(world, signed_in, monkeypatch):
    monkeypatch.setattr(students_page, "MOST_FOUND", 2)
    made, client = [world.add_student("Quin", name) for name in "CAB"], signed_in(world.counsellor)
    page = client.post("/students/", {"search": "quin"}, follow=True)
    assert list(page.context["page"]) == made[1:] and "The first 2 students" in page.text
    assert "1 student." in client.post("/students/", {"search": "quin c"}, follow=True).text
