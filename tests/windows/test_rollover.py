from datetime import timedelta

import pytest
from django.urls import reverse
from django.utils import timezone

from screening.access import scope
from screening.imports.rosters.reading.roster import Coverage
from screening.models.accounts import User
from screening.models.audit import LogEntry
from screening.models.schools import Enrolment, SchoolClass, Student
from screening.models.windows import Window, YearStart
from screening.privacy import retention
from screening.refusal import Refused
from screening.schools import students
from screening.windows import scheduling
from screening.windows.progress import classes_covered
from screening.windows.rollover import start_new_year
from screening.windows.year_plan import Fate, one_year_on
from tests.support import imports
from tests.support.browser import LAPTOP, PHONE, assert_accessible
from tests.support.threads import at_once
from tests.support.world import FLAGGED, World


def roll_over(world, third="4B", fourth=Fate.LEAVE, keep_classes=True):
    scheduling.close_now(world.admin, world.window)
    plan = {world.school_class.pk: third, world.other_class.pk: fourth}
    start_new_year(world.admin, world.school, plan, keep_classes, advance_year_groups=True)
    return {each.name: each for each in world.school.classes.filter(is_active=True)}


@pytest.mark.parametrize(
    ("name", "following"),
    [
        ("3A", "4A"),
        ("Year 9", "Year 10"),
        ("03", "04"),
        ("K", "1"),
        ("Owls", None),
        ("3/4", None),
        ("2026", None),
    ],
)
def test_one_year_on(name, following):
    assert one_year_on(name) == following


def test_students_move_up_with_their_history_and_the_top_class_leaves(world):
    case = world.flag()
    oldest = world.add_student(school_class=world.other_class, year_group="4")
    younger = world.add_student(year_group="2")
    classes = roll_over(world)
    assert set(scope.students_in(classes["4B"])) == {*world.students, younger}
    assert not scope.students_in(classes["3A"]).exists()
    groups = dict(Student.objects.values_list("pk", "year_group"))
    assert [groups[each.pk] for each in (younger, world.student, oldest)] == ["3", "4", "4"]
    assert list(Student.objects.filter(is_active=False, left_on__isnull=False)) == [oldest]
    assert scope.cases_counselled(world.counsellor).get() == case
    assert world.student.checklists.get().school_class == world.school_class


def test_no_teacher_of_the_new_year_reaches_an_old_flag_even_if_its_window_is_reopened(world, signed_in):
    world.flag()
    new_class = roll_over(world)["4B"]
    assert not Window.objects.covering(new_class).exists()
    world.window.every_class, world.window.closes_on = True, world.window.closes_on + timedelta(30)
    scheduling.save_window(world.admin, world.window)
    assert world.student in scope.students_taught(world.other_teacher)
    assert not scope.class_checklists(world.other_teacher, new_class, world.window).exists()
    old_page = f"/classes/{world.school_class.pk}/windows/{world.window.pk}/"
    for teacher in (world.teacher, world.other_teacher):
        assert signed_in(teacher).get(old_page).status_code == 404


def test_a_student_in_two_classes_stays_if_either_moves_up(world):
    students.join_class(world.admin, world.student, world.other_class, keep_others=True)
    classes = roll_over(world, third="Falcons", keep_classes=False)
    assert list(classes) == ["Falcons"] and world.student in scope.students_in(classes["Falcons"])


def test_a_window_still_to_come_passes_to_the_new_classes(world):
    later = world.window.closes_on + timedelta(60)
    coming = Window(school=world.school, name="Autumn", opens_on=later, closes_on=later, every_class=False)
    scheduling.save_window(world.admin, coming, [world.other_class])
    new_class = roll_over(world)["4B"]
    assert list(classes_covered(coming)) == [new_class]


def year_groups():
    return set(Student.objects.values_list("year_group", flat=True))


def test_a_year_is_not_started_again_even_for_the_new_classes_until_months_have_passed(world):
    plan = {each.pk: Fate.UNPLACED for each in roll_over(world).values()}
    with pytest.raises(Refused, match="already started"):
        start_new_year(world.admin, world.school, plan, True, True)
    assert year_groups() == {"4"}
    YearStart.objects.update(day=timezone.localdate() - timedelta(200))
    with pytest.raises(Refused, match="have changed"):
        roll_over(world)
    start_new_year(world.admin, world.school, plan, True, True)
    assert year_groups() == {"5"}


def test_of_two_admins_at_once_only_one_starts_the_year(transactional_db):
    world = World()

    def start():
        try:
            return bool(roll_over(world))
        except Refused:
            return False

    assert sorted(at_once(start, start)) == [False, True]
    assert year_groups() == {"4"}


def test_class_names_are_compared_as_on_pages_and_in_imports(world):
    SchoolClass.objects.filter(pk=world.other_class.pk).update(name="Year  4")
    classes = roll_over(world, third=" year 4")
    assert set(classes) == {"3A", "Year  4"} and world.student in scope.students_in(classes["Year  4"])


def test_next_years_roster_takes_the_class_from_last_years_hand_added_teacher(world, signed_in):
    roll_over(world, third=Fate.UNPLACED, fourth=Fate.UNPLACED)
    imports.apply(
        "Student ID,First name,Last name,School,Class,Teacher email\n"
        f"{world.student.roster_id},Zuri,Abara,Oak Primary,4B,new@example.org\n",
        coverage=Coverage.SCHOOLS,
    )
    fourth, today = world.school.classes.get(name="4B", is_active=True), timezone.localdate()
    window = Window(school=world.school, name="Autumn", opens_on=today, closes_on=today)
    scheduling.save_window(world.admin, window)
    new_teacher = User.objects.get(email="new@example.org")
    world.rate(world.student, FLAGGED, teacher=new_teacher, school_class=fourth, window=window)
    assert list(fourth.teachings.values_list("teacher", "kind")) == [(new_teacher.pk, "class_teacher")]
    assert signed_in(world.other_teacher).get(f"/classes/{fourth.pk}/windows/{window.pk}/").status_code == 404


def test_the_page_needs_a_choice_for_each_class_and_no_open_window(world, signed_in):
    admin, address = signed_in(world.admin), reverse("windows:new_year", args=[world.school.pk])
    third, fourth = world.school_class.pk, world.other_class.pk
    assert "Name the class" in admin.post(address, {f"step_{third}": "move", f"step_{fourth}": "leave"}).text
    plan = {f"step_{third}": "unplaced", f"step_{fourth}": "leave"}
    assert "still open" in admin.post(address, plan).context["form"].non_field_errors()[0]
    scheduling.close_now(world.admin, world.window)
    check = admin.post(address, plan).url
    assert admin.post(check, {"previewed": admin.get(check).context["year"].digest}).status_code == 302
    assert Student.objects.filter(is_active=True).count() == 3
    assert not world.school.classes.filter(is_active=True).exists()


def test_only_what_was_previewed_is_carried_out(world, signed_in):
    scheduling.close_now(world.admin, world.window)
    admin, address = signed_in(world.admin), reverse("windows:new_year", args=[world.school.pk])
    plan = {f"step_{world.school_class.pk}": "unplaced", f"step_{world.other_class.pk}": "leave"}
    for change in (
        lambda: world.add_student(school_class=world.other_class),
        lambda: admin.post(address, {**plan, "advance_year_groups": "on"}),
    ):
        check = admin.post(address, plan).url
        previewed = admin.get(check).context["year"].digest
        change()
        assert "changed since you saw them" in admin.post(check, {"previewed": previewed}).text
    assert not YearStart.objects.exists()


def with_a_choir(world):
    """Gives the choir and two of its singers, whose other class is the top one."""
    choir = SchoolClass.objects.create(school=world.school, name="Choir")
    oldest = [world.add_student(name, "Top", world.other_class) for name in ("Ada", "Bo")]
    for student in (*oldest, world.student):
        students.join_class(world.admin, student, choir, keep_others=True)
    scheduling.close_now(world.admin, world.window)
    return choir, oldest


def test_a_choir_keeps_nobody_at_a_school_that_their_class_has_left(world):
    choir, oldest = with_a_choir(world)
    plan = {world.school_class.pk: "4B", world.other_class.pk: Fate.LEAVE, choir.pk: "Choir"}
    start_new_year(world.admin, world.school, plan, True, True)
    assert set(Student.objects.filter(is_active=False)) == set(oldest)
    assert not any(each.enrolments.filter(ended_on=None) for each in oldest)
    assert world.student.enrolments.filter(ended_on=None).count() == 2


@pytest.mark.parametrize("viewport", [LAPTOP, PHONE])
def test_a_year_is_previewed_then_started_once_whatever_back_or_a_colleague_does(browse, viewport):
    world = World()
    _, (ada, bo) = with_a_choir(world)
    page, colleague = browse(world.admin, viewport=viewport), browse(world.staff("head", is_admin=True))
    for each in (page, colleague):
        each.goto(reverse("windows:new_year", args=[world.school.pk]))
        for name, step, to in [("3A", "move", "4B"), ("4B", "leave", ""), ("Choir", "move", "Choir")]:
            each.get_by_label(f"Students of {name}").select_option(step)
            each.get_by_label(f"Next class after {name}").fill(to)
        each.get_by_role("button", name="Continue").click()
    page.get_by_role("link", name="Change your choices").click()
    page.get_by_role("button", name="Continue").click()
    page.get_by_label("Ada Top stays").check()
    assert_accessible(page)
    assert year_groups() == {"3"}
    assert LogEntry.objects.filter(action="viewed", student=bo).exists()

    page.get_by_role("button", name="Start the new year").click()
    page.get_by_text("The new year has started").wait_for()
    page.go_back()
    page.reload()
    colleague.get_by_role("button", name="Start the new year").click()
    for each in (page, colleague):
        each.get_by_text("Admin already started the new year").wait_for()
        assert not each.locator("main button").count()
    assert list(Student.objects.filter(is_active=False)) == [bo]
    assert Student.objects.get(pk=ada.pk).year_group == "4"


def move_everyone(world, days_ago=0):
    day = timezone.localdate() - timedelta(days_ago)
    Enrolment.objects.filter(school_class=world.school_class).end(day)
    Enrolment.objects.bulk_create(
        Enrolment(student=each, school_class=world.other_class) for each in world.students
    )


@pytest.mark.parametrize(("days_ago", "is_warned"), [(0, True), (100, True), (300, False)])
def test_a_school_whose_roster_has_moved_everyone_up_is_warned_and_must_confirm(
    world, signed_in, days_ago, is_warned
):
    scheduling.close_now(world.admin, world.window)
    admin, address = signed_in(world.admin), reverse("windows:new_year", args=[world.school.pk])
    assert "a second time" not in admin.get(address).text
    move_everyone(world, days_ago)
    steps = {f"step_{each.pk}": "leave" for each in world.school.classes.all()}
    for page in admin.get(address), admin.post(address, steps, follow=True):
        assert ("move them up a second time" in page.text) is is_warned
    assert ("still in last year&#x27;s classes" in page.text) is is_warned
    check, start = page.request["PATH_INFO"], {"previewed": page.context["year"].digest}
    admin.post(check, start)
    assert YearStart.objects.exists() is not is_warned
    admin.post(check, start | {"not_moved_up": "on"})
    assert YearStart.objects.count() == 1


@pytest.mark.parametrize("by_roster", [True, False])
def test_last_years_window_keeps_its_count_when_its_classes_have_other_students(world, signed_in, by_roster):
    world.flag()
    if by_roster:
        long_ago = timezone.localdate() - timedelta(200)
        Window.objects.update(opens_on=long_ago, closes_on=long_ago)
        move_everyone(world)
    else:
        roll_over(world)
    page = signed_in(world.admin).get(world.window.get_absolute_url())
    assert page.context["done"] == [("3A", 1)]
    assert "None done yet" not in page.text and ">Delete<" not in page.text
    assert "Your answers from" not in signed_in(world.teacher).get("/").text


def test_a_past_window_for_concerns_gives_no_count(world, signed_in):
    Window.objects.update(mode=Window.Mode.CONCERN_ONLY)
    world.flag()
    roll_over(world)
    assert "Checklists done" not in signed_in(world.admin).get(world.window.get_absolute_url()).text


def test_a_leaver_who_is_kept_for_a_case_is_counted_no_more_than_one_who_is_erased(world, signed_in):
    world.flag()
    roll_over(world, third=Fate.LEAVE)
    Student.objects.filter(is_active=False).update(left_on=timezone.localdate() - timedelta(800))
    retention.set_years(world.admin, 2)
    retention.erase_expired()
    assert Student.objects.filter(pk=world.student.pk).exists()
    assert signed_in(world.admin).get(world.window.get_absolute_url()).context["done"] == []
