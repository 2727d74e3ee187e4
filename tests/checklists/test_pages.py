import re
import time
from datetime import date, timedelta
from urllib.parse import parse_qs, urlsplit

import pytest
from django.urls import reverse
from django.utils import timezone

from rules.items import ALL_ITEMS, KEYS, pattern_of
from screening.access import scope
from screening.checklists.saving import add_checklist
from screening.consent.recording import record_consent
from screening.models.answers import Answers, State
from screening.models.audit import LogEntry
from screening.models.checklists import Checklist
from screening.models.schools import Student, Teaching
from screening.models.windows import SignOff, Window
from screening.windows.progress import progress_of
from tests.support.world import FLAGGED


def address(world, route="class", *student):
    return reverse(f"checklists:{route}", args=[world.school_class.pk, world.window.pk, *student])


def blank_row(student, yes=(), press=None):
    fields = {"version": 0, "state": "unfinished", "shown": "unfinished:0", "yes": list(yes)}
    return {
        f"s{student.pk}-{name}": value
        for name, value in (fields | ({"press": press} if press else {})).items()
    }


@pytest.fixture
def teacher(world, signed_in):
    return signed_in(world.teacher)


def test_a_plain_post_saves_only_the_rows_that_were_touched(world, teacher):
    first, second, third = world.students
    post = blank_row(first, press="finish") | blank_row(second, ["talks"]) | blank_row(third)
    assert teacher.post(address(world), post).url.endswith(f"#s{first.pk}")
    saved = {each.student: (each.yes, each.answered) for each in Checklist.objects.all()}
    assert saved == {first: (0, ALL_ITEMS), second: (pattern_of(["talks"]),) * 2}


def test_a_class_of_200_is_saved_in_one_post(world, teacher):
    post = {}
    for _ in range(200):
        post |= blank_row(world.add_student(), KEYS, "finish")
    assert teacher.post(address(world), post).status_code == 302
    assert Checklist.objects.filter(level="review").count() == 200


def test_the_class_page_takes_as_many_queries_for_40_as_for_3(world, teacher, django_assert_max_num_queries):
    world.rate(world.student, FLAGGED)
    teacher.get(address(world))
    with django_assert_max_num_queries(20) as small:
        teacher.get(address(world))
    queries = len(small)
    for _ in range(37):
        world.rate(world.add_student(), FLAGGED)
    with django_assert_max_num_queries(queries):
        teacher.get(address(world))


def test_a_student_who_left_meanwhile_is_reported_and_the_rest_are_saved(world, teacher):
    gone, stays, _ = world.students
    gone.enrolments.update(ended_on=timezone.localdate())
    page = teacher.post(address(world), blank_row(gone, ["talks"]) | blank_row(stays, ["fidgets"], "finish"))
    assert "no longer on the list. You entered: Talks too much" in page.text
    assert list(Checklist.objects.values_list("student", "yes")) == [(stays.pk, pattern_of(["fidgets"]))]


def test_a_student_of_another_class_cannot_be_rated_or_seen(world, teacher):
    outsider = world.add_student("Quentin", school_class=world.other_class)
    assert (
        teacher.post(address(world, "row", outsider.pk), {"version": 0, "state": "finished"}).status_code
        == 404
    )
    assert "Quentin" not in teacher.post(address(world), blank_row(outsider, press="finish")).text
    assert not Checklist.objects.exists()


@pytest.mark.parametrize("post", [{}, {"version": 0, "state": "finished", "yes": "sleepy"}, {"version": "x"}])
def test_an_unreadable_row_is_refused(world, teacher, post):
    assert teacher.post(address(world, "row", world.student.pk), post).status_code == 400
    assert not Checklist.objects.exists()


@pytest.mark.parametrize("shown", [True, False])
def test_a_school_can_keep_results_from_teachers(world, teacher, shown):
    world.school.teachers_see_results = shown
    world.school.save()
    saved = teacher.post(
        address(world, "row", world.student.pk), {"version": 0, "state": "finished", "yes": FLAGGED}
    )
    pages = [saved, teacher.get(address(world)), teacher.get(address(world, "history", world.student.pk))]
    assert [("level-review" in page.text, "Rule set" in page.text) for page in pages] == [(shown, shown)] * 3


def test_a_new_teacher_sees_nothing_of_a_closed_window(world, teacher, signed_in):
    world.rate(world.student, FLAGGED)
    world.window.closes_on = timezone.localdate() - timedelta(1)
    world.window.save()
    Teaching.objects.create(teacher=world.other_teacher, school_class=world.school_class)
    newcomer = signed_in(world.other_teacher)
    assert "level-review" in teacher.get(address(world)).text
    assert ["Your answers from" in each.get("/").text for each in (teacher, newcomer)] == [
        True,
        False,
    ]
    assert "level-review" not in newcomer.get(address(world)).text
    assert newcomer.get(address(world, "history", world.student.pk)).status_code == 404


def test_withdrawn_consent_hides_earlier_answers(world, teacher):
    world.rate(world.student, FLAGGED)
    Student.objects.filter(pk=world.student.pk).update(screening_consent=False)
    page = teacher.get(address(world)).text
    assert "no consent" in page and "level-review" not in page
    assert teacher.get(address(world, "history", world.student.pk)).status_code == 404


def test_progress_counts_answered_students_who_are_still_to_be_rated(world):
    first, second, third = world.students
    moved, refused = world.add_student(), world.add_student(screening_consent=False)
    for student in (first, moved):
        world.rate(student)
    world.rate(second, state=State.NOT_KNOWN)
    world.rate(third, ["talks"], State.UNFINISHED)
    moved.enrolments.update(ended_on=timezone.localdate())
    [progress] = progress_of([(world.window, world.school_class)])
    assert (progress.answered, progress.students, progress.finished) == (2, 3, False)
    assert refused.enrolments.exists()


def test_a_name_stays_text(world, teacher):
    student = world.add_student("<script>alert(1)</script>")
    saved = teacher.post(address(world, "row", student.pk), {"version": 0, "state": "finished"})
    for text in (saved.json()["result"], teacher.get(address(world)).text):
        assert "&lt;script&gt;alert" in text and "<script>alert" not in text


def test_adding_a_student_twice_asks_whether_it_is_another_child(world, teacher):
    new = {"given_name": "Noor", "family_name": "Aziz"}
    assert teacher.post(address(world, "add_student"), new).status_code == 302
    assert "already has a student of this name" in teacher.post(address(world, "add_student"), new).text
    assert teacher.post(address(world, "add_student"), new | {"different_child": "on"}).status_code == 302
    assert world.school_class.enrolments.filter(student__given_name="Noor").count() == 2


@pytest.mark.parametrize(("entered", "consent"), [({}, None), ({"parent_agreed": "on"}, True)])
def test_in_an_opt_in_school_a_newcomer_needs_a_parents_yes(world, teacher, entered, consent):
    world.school.consent_mode = "opt_in"
    world.school.save()
    teacher.post(address(world, "add_student"), {"given_name": "Noor", **entered})
    student = Student.objects.get(given_name="Noor")
    assert (student.screening_consent, bool(student.training_consent)) == (consent, False)


def test_day_month_order_is_not_guessed(world, teacher):
    page = teacher.post(address(world, "add_student"), {"given_name": "Noor", "birth_date": "03/04/2018"})
    assert "Enter a valid date" in page.text


@pytest.mark.parametrize(("classmates_year", "year"), [("3", "3"), ("4", "")])
def test_a_newcomer_takes_the_year_group_of_a_class_that_has_only_one(world, teacher, classmates_year, year):
    world.add_student(year_group=classmates_year)
    teacher.post(address(world, "add_student"), {"given_name": "Noor"})
    assert Student.objects.get(given_name="Noor").year_group == year


def test_a_class_is_not_signed_off_over_ticks_that_were_never_scored(world, teacher):
    world.window.mode = "concern_only"
    world.window.save()
    page = teacher.post(address(world), blank_row(world.student, FLAGGED) | {"sign_off": ""}, follow=True)
    assert "have ticks but are not finished" in page.text and not SignOff.objects.exists()
    world.rate(world.student, FLAGGED)
    teacher.post(address(world), {"sign_off": ""})
    assert SignOff.objects.exists()


def test_home_takes_as_many_queries_for_six_as_for_one(world, teacher, django_assert_max_num_queries):
    teacher.get("/")
    with django_assert_max_num_queries(20) as one:
        teacher.get("/")
    queries = len(one)
    for name in "BCDEF":
        world.school.classes.create(name=name).teachings.create(teacher=world.teacher)
    with django_assert_max_num_queries(queries):
        assert teacher.get("/").text.count("Raise a concern<") == 6


def test_a_concern_can_be_raised_with_no_window_open(world, teacher):
    world.window.delete()
    refused = world.add_student(screening_consent=False)
    class_list = reverse("casework:class_concern", args=[world.school_class.pk])
    assert class_list in teacher.get("/").text
    page = teacher.get(class_list).text
    offered = [reverse("casework:raise_concern", args=[each.pk]) in page for each in (world.student, refused)]
    assert offered == [True, False]


def test_polling_is_neither_logged_nor_a_sign_of_life(world, teacher):
    world.rate(world.student)
    session = teacher.session
    session["last_seen"] = last_seen = time.time() - 600
    session.save()
    entries = LogEntry.objects.count()
    versions = teacher.get(address(world, "versions")).json()["versions"]
    assert versions == {str(each.pk): int(each == world.student) for each in world.students}
    assert LogEntry.objects.count() == entries
    assert teacher.get(address(world, "row", world.student.pk)).json()["version"] == 1
    assert (LogEntry.objects.count(), teacher.session["last_seen"]) == (entries + 1, last_seen)


def test_a_row_cannot_be_fetched_without_consent_or_by_a_new_teacher_after_closing(world, teacher, signed_in):
    refused = world.students[1]
    for student in (world.student, refused):
        world.rate(student, FLAGGED)
    Student.objects.filter(pk=refused.pk).update(screening_consent=False)
    assert teacher.get(address(world, "row", refused.pk)).status_code == 404
    Window.objects.update(closes_on=world.school.today() - timedelta(1))
    newcomer = signed_in(world.staff("new", teaches=world.school_class))
    assert newcomer.get(address(world, "row", world.student.pk)).json()["yes"] == []


def test_the_first_rater_keeps_a_row_that_a_colleague_corrected(world, teacher):
    checklist = world.rate(world.student, ["talks"])
    world.rate(world.student, ["fidgets"], teacher=world.staff("co_teacher", teaches=world.school_class))
    Window.objects.update(closes_on=world.school.today() - timedelta(1))
    assert "Your answers from" in teacher.get("/").text
    assert "Last saved by Co Teacher" in teacher.get(address(world)).text
    assert "Talks too much" in teacher.get(address(world, "history", world.student.pk)).text
    assert list(scope.visible_checklists(world.teacher)) == [checklist]


def test_only_namesakes_are_shown_with_their_birth_dates(world, teacher):
    world.add_student("Zoë", "Lee", birth_date=date(2018, 2, 1))
    world.add_student("Zoe", "Lee", birth_date=None, screening_consent=False)
    born = re.findall(r'class="born">([^<]+)', teacher.get(address(world)).text)
    assert sorted(born) == ["Born 1 Feb 2018", "No date of birth"]


def test_a_concern_raised_from_details_names_the_way_back(world, teacher):
    world.rate(world.student)
    link = re.search(r'href="([^"]+)">Raise a concern', teacher.get(f"{address(world)}?order=given").text)[1]
    assert parse_qs(urlsplit(link).query)["next"] == [f"{address(world)}?order=given#s{world.student.pk}"]


def test_a_teacher_records_a_later_yes_only_for_their_own_newcomer(world, teacher):
    world.school.consent_mode = "opt_in"
    world.school.save()
    for name in ("Noor", "Omar"):
        teacher.post(address(world, "add_student"), {"given_name": name})
    noor, omar = Student.objects.filter(family_name="").order_by("given_name")
    record_consent(world.admin, [omar.pk], screening=False, training=False)
    links = [address(world, "parents_yes", each.pk) for each in (noor, omar, world.student)]
    assert [link in teacher.get(address(world)).text for link in links] == [True, False, False]
    assert [teacher.post(link).status_code for link in links] == [302, 404, 404]
    assert world.rate(noor).level == "no_concern"


@pytest.mark.parametrize(("field", "told"), [("birth_date", "date of birth"), ("joined_on", "in the future")])
def test_a_newcomers_impossible_date_is_refused_and_the_typing_kept(world, teacher, field, told):
    page = teacher.post(address(world, "add_student"), {"given_name": "Noor", field: "2199-01-01"})
    assert told in str(page.context["form"].errors) and 'value="Noor"' in page.text
    assert not Student.objects.filter(given_name="Noor").exists()


@pytest.mark.parametrize("zone", ["Pacific/Kiritimati", "Pacific/Pago_Pago"])
def test_a_one_day_window_and_its_answers_keep_the_schools_own_date(world, teacher, zone):
    world.school.time_zone = zone
    world.school.save()
    today = world.school.today()
    Window.objects.update(opens_on=today, closes_on=today)
    teacher.post(address(world, "row", world.student.pk), {"version": 0, "state": "finished"})
    add_checklist(world.student.pk, Answers(0, ALL_ITEMS), "parent", None)
    assert [each.rated_on for each in Checklist.objects.all()] == [today, today]
    assert "Continue checklist" in teacher.get("/").text
    assert scope.visible_checklists(world.staff("co_teacher", teaches=world.school_class)).count() == 1
