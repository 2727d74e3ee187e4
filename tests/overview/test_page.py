from datetime import date, timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from screening.consent.recording import record_consent
from screening.models.answers import State
from screening.models.cases import Case, Outcome
from screening.models.checklists import Checklist
from screening.models.schools import Enrolment, School, SchoolClass
from screening.models.windows import Window
from screening.schools.students import transfer
from screening.windows.progress import progress_of
from tests.support.browser import LAPTOP, PHONE, assert_accessible
from tests.support.world import FLAGGED

OLDEST, YOUNGEST = date(2016, 9, 1), date(2017, 8, 31)


def screen(world, flagged, clear, **fields):
    students = [world.add_student(**fields) for _ in range(flagged + clear)]
    for number, student in enumerate(students):
        world.rate(student, FLAGGED if number < flagged else ())
    return students


@pytest.fixture
def overview(world, signed_in):
    client = signed_in(world.counsellor)
    return lambda **query: client.get("/overview/", query)


def shown(measure, dimension):
    return {
        bar.label: bar.figure and (bar.figure.students, round(bar.figure.mean, 2))
        for bar in measure.charts[dimension]
    }


def earlier_window(world, **fields):
    day = world.school.today() - timedelta(300)
    return Window.objects.create(school=world.school, name="Earlier", opens_on=day, closes_on=day, **fields)


def test_missed_girls_and_over_flagged_young_children_show(world, overview):
    screen(world, 0, 15, sex="F", birth_date=OLDEST, year_group="10")
    screen(world, 3, 12, sex="F", birth_date=YOUNGEST, year_group="10")
    screen(world, 3, 12, sex="M", birth_date=OLDEST, year_group="2")
    screen(world, 9, 6, sex="M", birth_date=YOUNGEST, year_group="2")
    flag_rate = overview().context["flag_rate"]
    assert shown(flag_rate, "Sex") == {"Girls": (30, 0.1), "Boys": (30, 0.4)}
    assert shown(flag_rate, "Age within the year") == {"Oldest": (30, 0.1), "Youngest": (30, 0.4)}
    assert list(shown(flag_rate, "Year group now")) == ["Year 2", "Year 10"]
    assert shown(flag_rate, "Window") == {"This term": (60, 0.25)}
    assert flag_rate.total.likely_range == pytest.approx((0.158, 0.372), abs=0.001)


def test_small_groups_are_joined_or_hidden(world, overview):
    screen(world, 1, 8, sex="M")
    assert overview().context["flag_rate"].total is None
    screen(world, 0, 20, sex="F")
    assert shown(overview().context["flag_rate"], "Sex") == {}
    screen(world, 2, 0, sex="X")
    page = overview()
    assert shown(page.context["flag_rate"], "Sex") == {"Girls": (20, 0), "Boys + Other": (11, 0.27)}
    assert not any(name in page.text for name in (world.teacher.name, "3A", "Pupil", "Zuri"))


def test_completion_agrees_with_the_windows_own_count(world, overview):
    screen(world, 1, 9)
    world.rate(world.students[0], state=State.NOT_KNOWN)
    world.rate(world.students[1], FLAGGED, State.UNFINISHED)
    world.add_student(school_class=world.other_class)
    world.add_student(screening_consent=False)
    world.add_student(is_active=False)
    classes = progress_of((world.window, each) for each in (world.school_class, world.other_class))
    assert (sum(each.answered for each in classes), sum(each.students for each in classes)) == (11, 14)
    assert shown(overview().context["completion"], "Window") == {"This term": (14, 0.79)}


def test_students_who_have_changed_school_or_withdrawn_consent_are_in_no_figure(world, overview):
    moved, withdrawn, *_ = screen(world, 4, 8)
    transfer(world.admin, moved, world.other_school)
    record_consent(world.admin, [withdrawn.pk], screening=False, training=False)
    context = overview().context
    assert shown(context["flag_rate"], "Sex") == {"Girls": (10, 0.2)}
    assert shown(context["completion"], "Sex") == {"Girls": (13, 0.77)}


def test_this_years_classes_are_not_counted_against_last_years_window(world, overview):
    screen(world, 2, 10)
    earlier, old_class = (
        earlier_window(world),
        SchoolClass.objects.create(school=world.school, is_active=False),
    )
    Checklist.objects.update(window=earlier, school_class=old_class)
    Enrolment.objects.create(student=world.student, school_class=old_class, ended_on=world.school.today())
    completion = overview(window=earlier.pk).context["completion"]
    assert shown(completion, "Window") == {"Earlier": (13, 0.92), "This term": (15, 0)}


def test_decisions_and_outcomes_count_each_student_once(world, overview):
    students, now = screen(world, 10, 12), timezone.now()
    Case.objects.update(opened_at=now - timedelta(9), decided_at=now - timedelta(3))
    for number, student in enumerate(students):
        for confirmed in (True, number % 5 == 0):
            Outcome.objects.create(student=student, confirmed=confirmed, dated=now.date(), source="clinician")
    context = overview().context
    assert shown(context["decision"], "Window") == {"This term": (10, 6)}
    assert shown(context["borne_out"], "Sex") == {"Girls": (10, 0.2)}
    assert shown(context["missed"], "Sex") == {"Girls": (12, 0.25)}


def test_a_counsellor_sees_only_their_own_schools(world, overview, signed_in):
    day = world.school.today()
    other = Window.objects.create(school=world.other_school, name="Theirs", opens_on=day, closes_on=day)
    screen(world, 5, 5)
    for query in ({"school": world.other_school.pk}, {"window": other.pk}, {"school": "x"}):
        assert overview(**query).status_code == 404
    assert signed_in(world.other_counsellor).get("/overview/").context["flag_rate"].total is None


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
        in page.get_by_role("table", name="Flag rate by sex").get_by_role("row", name="Boys").inner_text()
    )


def test_a_window_counts_from_the_day_it_opens_at_the_school(world, overview):
    """These zones are 25 hours apart, so their dates always differ."""
    ahead, behind = "Pacific/Kiritimati", "Pacific/Pago_Pago"
    Window.objects.update(opens_on=School(time_zone=ahead).today())
    for zone, windows in ((ahead, 1), (behind, 0)):
        School.objects.update(time_zone=zone)
        assert len(overview().context["windows"]) == windows
