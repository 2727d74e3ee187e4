from datetime import date, timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from screening.casework.cases import decide
from screening.checklists.saving import sign_off
from screening.consent.recording import record_consent
from screening.models.answers import State
from screening.models.cases import Case, Outcome
from screening.models.checklists import Checklist
from screening.models.schools import Enrolment, School, SchoolClass
from screening.models.support import SupportPlan
from screening.models.windows import Window
from screening.schools.students import transfer
from screening.totals.counting import count_screening
from screening.totals.counts import ALL
from tests.support.browser import LAPTOP, PHONE, assert_accessible
from tests.support.plans import save_plan
from tests.support.totals import screen
from tests.support.world import FLAGGED

OLDEST, YOUNGEST = date(2016, 9, 1), date(2017, 8, 31)


@pytest.fixture
def overview(world, signed_in):
    client = signed_in(world.counsellor)
    return lambda **query: client.get("/overview/", query)


def values(page, chart):
    return [bar.value for bar in page.context["parts"][chart]]


def earlier_window(world, **fields):
    day = world.school.today() - timedelta(300)
    return Window.objects.create(school=world.school, name="Earlier", opens_on=day, closes_on=day, **fields)


def test_it_opens_with_missed_girls_and_over_flagged_young_children(world, overview):
    screen(world, 0, 20, sex="F", birth_date=OLDEST, year_group="10")
    screen(world, 4, 16, sex="F", birth_date=YOUNGEST, year_group="10")
    screen(world, 4, 16, sex="M", birth_date=OLDEST, year_group="2")
    screen(world, 12, 8, sex="M", birth_date=YOUNGEST, year_group="2")
    page = overview()
    assert "Girls are flagged about a quarter as often as boys." in page.text
    assert "more than three times as often as the oldest" in page.text
    assert values(page, "by_sex") == ["10%", "40%"]
    assert [line.label for line in page.context["parts"]["by_year"]] == ["Year 2", "Year 3", "Year 10"]
    # A random token may hold "3A" by chance.
    shown = page.text.replace(str(page.context["csrf_token"]), "")
    assert not any(name in shown for name in (world.teacher.name, "3A", "Pupil", "Zuri"))


def test_each_stage_counts_a_student_once_and_only_what_followed_the_flag(world, overview):
    improved, planned, referred, late, ended_before, opened_later, _ = screen(world, 7, 3)
    for case in (improved, planned):
        save_plan(world.counsellor, case)
    SupportPlan.objects.filter(case=improved).update(verdict="improving")
    for case in (improved, referred, late, ended_before, opened_later):
        decide(world.counsellor, case, "referred", "Asked for.")
    now = timezone.now()
    Checklist.objects.filter(student=late.student).update(rated_on=now.date() - timedelta(50))
    Case.objects.filter(pk=ended_before.pk).update(closed_at=now - timedelta(30))
    Case.objects.filter(pk=opened_later.pk).update(opened_at=now + timedelta(60))
    page = overview()
    assert (values(page, "path"), values(page, "times")) == (["10", "7", "4", "2", "1", "3"], ["3", "3"])


def test_only_finished_checklists_of_students_here_with_consent_count(world, overview):
    moved, withdrawn, *_ = screen(world, 4, 8)
    transfer(world.admin, moved.student, world.other_school)
    record_consent(world.admin, [withdrawn.student_id], screening=False, training=False)
    world.rate(world.students[0], state=State.NOT_KNOWN)
    world.rate(world.students[1], FLAGGED, State.UNFINISHED)
    world.add_student(school_class=world.other_class)
    world.add_student(is_active=False)
    page = overview()
    assert (page.context["parts"]["students"], values(page, "path")[:2]) == ("14", ["10", "2"])


def test_signing_off_screens_a_class_where_only_students_of_concern_are_rated(world, overview):
    Window.objects.update(mode="concern_only")
    world.window.refresh_from_db()
    world.flag()
    assert values(overview(), "path")[:2] == ["1", "1"]
    sign_off(world.teacher, world.school_class, world.window)
    assert values(overview(), "path")[:2] == ["3", "1"]


def test_this_years_classes_are_not_counted_against_last_years_window(world, overview):
    screen(world, 2, 10)
    earlier = earlier_window(world)
    old_class = SchoolClass.objects.create(school=world.school, is_active=False)
    Checklist.objects.update(window=earlier, school_class=old_class)
    Enrolment.objects.create(student=world.student, school_class=old_class, ended_on=world.school.today())
    assert [line.cells[:2] for line in overview().context["by_window"]] == [["0", "0%"], ["12", "92%"]]


def test_last_years_completion_counts_the_class_of_that_year_in_which_nobody_was_rated(world):
    today, earlier = world.school.today(), earlier_window(world)
    world.rate(world.student)
    Checklist.objects.update(window=earlier)
    world.add_student(school_class=world.other_class)
    SchoolClass.objects.filter(school=world.school).close(today - timedelta(200))
    for name, closed_days_ago in ("The year before", 565), ("The year after", 1):
        world.add_student(school_class=SchoolClass.objects.create(school=world.school, name=name))
        SchoolClass.objects.filter(name=name).close(today - timedelta(closed_days_ago))
    assert count_screening([earlier])[earlier.pk][ALL] == {"students": 4, "screened": 1}


def test_year_groups_are_not_shown_once_leavers_would_be_mixed_with_those_who_moved_up(world, overview):
    screen(world, 2, 10)
    assert "By year group" in overview().text
    SchoolClass.objects.update(is_active=False)
    assert "By year group" not in (page := overview().text) and "have moved up" in page


def test_outcomes_count_each_students_latest(world, overview):
    screen(world, 10, 12)
    for number, student in enumerate(world.school.students.exclude(checklists=None).order_by("pk")):
        for confirmed in (True, number % 5 == 0):
            Outcome.objects.create(
                student=student, confirmed=confirmed, dated=date.today(), source="clinician"
            )
    assert "<td>2 of 10</td><td>3 of 12</td>" in overview().text


def test_a_counsellor_sees_only_their_own_schools(world, overview, signed_in):
    day = world.school.today()
    other = Window.objects.create(school=world.other_school, name="Theirs", opens_on=day, closes_on=day)
    screen(world, 5, 5)
    for query in ({"school": world.other_school.pk}, {"window": other.pk}, {"school": "x"}):
        assert overview(**query).status_code == 404
    assert set(values(signed_in(world.other_counsellor).get("/overview/"), "path")) == {"0"}


def test_the_number_of_queries_is_fixed(world, overview):
    def queries():
        with CaptureQueriesContext(connection) as made:
            overview()
        return len(made)

    overview()
    few = queries()
    screen(world, 10, 10)
    earlier_window(world, mode="concern_only", every_class=False)
    assert queries() == few


def test_it_is_accessible_on_a_laptop_and_a_phone(world, browse):
    screen(world, 4, 12, sex="F")
    screen(world, 8, 8, sex="M")
    earlier_window(world)
    world.counsellor.counselled_schools.add(world.other_school)
    page = browse(world.counsellor)
    page.goto(f"/overview/?school={world.school.pk}")
    for viewport in (LAPTOP, PHONE):
        page.set_viewport_size(viewport)
        assert_accessible(page)
    assert (
        "50%"
        in page.get_by_role("table", name="Flagged, by sex").get_by_role("row", name="Boys").inner_text()
    )


def test_a_window_counts_from_the_day_it_opens_at_the_school(world, overview):
    """These zones are 25 hours apart, so their dates always differ."""
    ahead, behind = "Pacific/Kiritimati", "Pacific/Pago_Pago"
    Window.objects.update(opens_on=School(time_zone=ahead).today())
    for zone, windows in ((ahead, 1), (behind, 0)):
        School.objects.update(time_zone=zone)
        assert len(overview().context["windows"]) == windows
