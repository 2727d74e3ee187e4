"""Stored places, and the view of a class or a year that draws on them."""

from datetime import timedelta

import pytest
from django.utils import timezone

from rules.ordering import need
from screening.casework.places import place_in_words
from screening.casework.queue import cases_in_queue
from screening.checklists import placing
from screening.checklists.tasks import keep_places_current
from screening.consent.recording import record_consent
from screening.models.answers import State
from screening.models.audit import LogEntry
from screening.models.places import Place, Placing
from screening.models.schools import School, Student
from screening.models.windows import Window
from screening.privacy.erasure import erase
from screening.privacy.merging import merge_students
from tests.support.api import token_headers
from tests.support.browser import PHONE, assert_accessible

PAGE = "/students/groups/"


def ticks(count):
    return 2**count - 1


@pytest.fixture
def school(world):
    """`student` has 3 ticks from a sparing teacher. `ordinary` has 6, and a flag, from a free one."""
    world.rate(world.student, ticks(3))
    for student in [*world.students[1:], *(world.add_student() for _ in range(8))]:
        world.rate(student)
    for count in (1, 2, 2, 3, 3, 3, 3, 3, 7, 8, 6):
        world.ordinary = world.add_student(school_class=world.other_class)
        world.rate(world.ordinary, ticks(count), teacher=world.other_teacher, school_class=world.other_class)
    keep_places_current()
    return world


def place(student):
    return Place.objects.filter(checklist__student=student).first()


def words(student):
    return place_in_words(student.checklists.get())


def listed(client, name, **query):
    return [student for student, _ in client.get(PAGE, {"list": name, **query}).context["rows"]]


def test_a_place_is_given_in_words_and_changes_no_level(school, signed_in):
    assert words(school.student) == [
        "Within Year 3 alone: more ticks than 59 in 100 students.",
        "Among all year groups together: higher than 97 in 100, after allowing for how each teacher rates.",
        "This teacher ticks less than colleagues do, or has an easier class. "
        "The place among all year groups has been raised for that.",
    ]
    assert (school.student.checklists.get().level, school.student.cases.count()) == ("no_concern", 0)
    client = signed_in(school.counsellor)
    assert "59 in 100" in client.get(f"/students/{school.student.pk}/").text
    assert "ticks more than colleagues" in client.get(f"/cases/{school.ordinary.cases.get().pk}/").text


def test_the_api_gives_places_to_counsellors_only(school, client):
    def seen_by(user):
        return client.get(
            f"/api/v1/checklists/{school.student.checklists.get().pk}/", headers=token_headers(user)
        ).json()["place"]

    assert seen_by(school.counsellor)["adjusted_percentile"] == pytest.approx(100 * 21.5 / 22)
    school.teacher.counselled_schools.add(school.other_school)
    assert seen_by(school.teacher) is None


def test_a_correction_hides_the_old_place_until_the_next_turn(school):
    school.rate(school.student, ticks(9))
    assert words(school.student) == []
    keep_places_current()
    assert words(school.student)[0].startswith("Within Year 3 alone: more ticks than 95 in 100")
    school.rate(school.student, ticks(9), State.UNFINISHED)
    keep_places_current()
    assert place(school.student) is None


def test_a_turn_with_nothing_changed_reads_no_answers(school, django_assert_num_queries):
    with django_assert_num_queries(2):
        keep_places_current()


def test_a_partly_rated_class_gets_no_allowance_and_moves_nobody(school):
    before = place(school.student).percentile
    school_class = school.school.classes.create(name="5C")
    teacher = school.staff("third", teaches=school_class)
    students = [school.add_student(school_class=school_class) for _ in range(9)]
    for student in students[:5]:
        school.rate(student, ticks(10), teacher=teacher, school_class=school_class)
    keep_places_current()
    assert (place(students[0]).allowance, place(students[0]).percentile) == (0, 100)
    assert place(school.student).percentile == before
    school.rate(students[5], state=State.NOT_KNOWN, teacher=teacher, school_class=school_class)
    keep_places_current()
    assert place(students[0]).allowance < 0


@pytest.mark.parametrize(
    "change",
    [
        lambda: Window.objects.update(mode="concern_only"),
        lambda: School.objects.update(consent_mode="opt_in"),
    ],
)
def test_only_whole_classes_of_students_who_may_be_screened_are_placed(school, change):
    change()
    keep_places_current()
    assert not Place.objects.exists()


def test_a_small_year_group_has_no_norm_and_a_small_school_no_places(school):
    Student.objects.filter(pk__in=[each.pk for each in school.students]).update(year_group="4")
    Placing.objects.update(at=timezone.now() - placing.REDO_OPEN_AFTER)
    keep_places_current()
    assert words(school.student)[0].startswith("Among all year groups")
    for student in school.students:
        erase(school.admin, student)
    keep_places_current()
    assert not Place.objects.exists()


def close_long_ago(days):
    day = timezone.localdate() - timedelta(days)
    Window.objects.update(opens_on=day, closes_on=day)
    keep_places_current()


@pytest.mark.parametrize("how", ["erase", "merge", "refuse"])
def test_a_closed_window_is_placed_again_without_a_student_who_goes(school, how):
    close_long_ago(30)
    gone = school.students[1]
    if how == "erase":
        erase(school.admin, gone)
    elif how == "merge":
        merge_students(school.admin, school.students[2].pk, gone.pk)
    else:
        record_consent(school.admin, [gone.pk], screening=False, training=False)
    assert Place.objects.count() == 21
    keep_places_current()
    assert place(school.student).percentile == pytest.approx(100 * 20.5 / 21)


def test_an_erasure_while_places_are_worked_out_leaves_the_window_due(school, monkeypatch):
    work_out = placing._places
    Placing.objects.all().delete()
    with monkeypatch.context() as patch:
        patch.setattr(
            placing, "_places", lambda rated: erase(school.admin, school.ordinary) or work_out(rated)
        )
        keep_places_current()
    assert (Place.objects.count(), Placing.objects.count()) == (21, 0)


def test_last_years_norm_keeps_last_years_group_or_says_nothing(school):
    Student.objects.update(year_group="4")
    close_long_ago(400)
    assert "Within Year 3" in words(school.student)[0]
    Place.objects.all().delete()
    Placing.objects.all().delete()
    keep_places_current()
    assert words(school.student)[0].startswith("Among all year groups")


def test_a_place_stays_at_its_school(school):
    school.student.school = school.other_school
    school.student.save()
    assert words(school.student) == []


def test_the_queue_orders_new_flags_by_the_rule_that_the_benchmark_measures(school):
    for count, student in enumerate(school.students, 6):
        school.rate(student, ticks(count))
    keep_places_current()
    Place.objects.filter(checklist__student=school.ordinary).delete()
    for impact, student in zip((3, 0, 2), school.students, strict=True):
        student.checklists.update(impact=impact)
    rows = cases_in_queue(school.counsellor).values_list(
        "checklist__impact", "checklist__place__percentile", "checklist__yes"
    )
    needs = [need(impact, percentile, yes.bit_count()) for impact, percentile, yes in rows]
    assert len(set(needs)) == 6 and needs == sorted(needs, reverse=True)


def test_a_child_who_stands_out_is_listed_and_a_concern_comes_back_to_the_list(school, signed_in):
    client = signed_in(school.counsellor)
    assert listed(client, "stands_out") == [school.student]
    assert list(LogEntry.objects.filter(what="class or year results").values_list("student", flat=True)) == [
        school.student.pk
    ]
    address = f"/students/{school.student.pk}/concern/?next=/students/groups/%3Flist%3Dstands_out"
    assert address in client.get(PAGE, {"list": "stands_out"}).text
    page = client.post(address, {"reason": "Stands out"}, follow=True)
    assert "Case is open" in page.text and page.context["shown"] == "stands_out"


def test_watch_twice_and_rising_go_by_each_students_last_two_windows(world, signed_in):
    today = timezone.localdate()
    windows = [
        Window.objects.create(
            school=world.school, name="Before", opens_on=today - timedelta(days), closes_on=today
        )
        for days in (90, 50)
    ]
    counts = {
        "twice": (4, None, 4),
        "once": (4, 2, 4),
        "rising": (0, 1, 4),
        "low": (0, 0, 3),
        "refused": (0, 4, 4),
    }
    students = {name: world.add_student() for name in counts}
    for name, own in counts.items():
        for window, count in zip([*windows, world.window], own, strict=True):
            if count is not None:
                world.rate(students[name], ticks(count), window=window)
    record_consent(world.admin, [students["refused"].pk], screening=False, training=False)
    client = signed_in(world.counsellor)
    assert listed(client, "watch") == [students[name] for name in ("twice", "once", "rising")]
    assert listed(client, "watch_twice") == [students["twice"]]
    assert listed(client, "rising") == [students["rising"]]
    assert client.get(PAGE).context["windows"] == [world.window, *reversed(windows)]


def test_groups_are_those_of_the_counsellors_own_school(world, signed_in):
    other = world.add_student(school_class=world.other_class, year_group="03")
    client, outsider = signed_in(world.counsellor), signed_in(world.other_counsellor)
    assert listed(client, "", group=f"class-{world.other_class.pk}") == [other]
    assert listed(client, "", group="year-Year 3") == [*world.students, other]
    assert listed(outsider, "", group=f"class-{world.other_class.pk}") == []
    assert outsider.get(PAGE, {"school": world.school.pk}).status_code == 404


def test_the_lists_in_a_browser(browse, school):
    page = browse(school.counsellor, viewport=PHONE)
    page.goto("/students/")
    page.get_by_role("link", name="Classes and years").click()
    page.get_by_label("Class or year group").select_option(label="3A")
    page.get_by_role("button", name="Show").click()
    page.get_by_role("link", name="Stands out").click()
    assert_accessible(page)
    page.get_by_role("link", name="Zuri Abara", exact=True).click()
    page.get_by_text("59 in 100").wait_for()
    assert_accessible(page)
