"""Home lists what is waiting for each of a person's roles, and drops it once it is done."""

from datetime import timedelta

import pytest
from django.urls import reverse
from django.utils import timezone
from lxml import html

from rules import store
from rules.models import StoredRuleSet
from screening.casework import cases
from screening.casework.meetings import actions, planning
from screening.casework.sampling import draw_sample
from screening.casework.second_look.asking import ask_teacher
from screening.models.answers import State
from screening.models.audit import LogEntry
from screening.models.backups import BackupPlan
from screening.models.schools import School, Teaching
from screening.models.windows import Window
from screening.windows.scheduling import close_now
from tests.support.backups import make_key
from tests.support.totals import close_and_fix, leader_of

CLEAR = "Nothing needs doing today."


@pytest.fixture
def home(signed_in):
    return lambda user, **options: html.fromstring(signed_in(user, **options).get("/").text)


@pytest.fixture
def tasks(home):
    return lambda user: home(user).xpath("//ul[@class='tasks']/li/div//p[1]/strong/text()")


@pytest.fixture
def set_up(world):
    world.other_school.delete()
    make_key(world.admin)


def test_four_roles_share_one_list_with_the_most_urgent_first(world, set_up, home, tasks):
    everyone = world.staff("everyone", teaches=world.school_class, counsels=world.school, is_admin=True)
    everyone.led_schools.add(world.school)
    close_and_fix(world)
    today = world.school.today()
    world.window = Window.objects.create(school=world.school, name="Next", opens_on=today, closes_on=today)
    actions.add(world.counsellor, world.flag(), "Call home", today - timedelta(1), world.counsellor)
    BackupPlan.objects.update(problem="The folder is gone.")
    assert tasks(everyone) == [
        "Backups are failing.",
        "1 action is overdue",
        "Checklist for 3A",
        "1 class has not finished",
        "1 new case",
        "A new report is ready",
    ]
    assert home(everyone).xpath("//main//a[@class='button']/text()") == ["Go to backups"]


def test_a_teachers_list_empties_as_they_work(world, home, tasks):
    case = world.flag()
    action = actions.add(world.counsellor, case, "Collect work", world.school.today(), world.teacher)
    ask_teacher(world.counsellor, case, "impact", world.teacher)
    assert tasks(world.teacher) == [
        "Zuri Abara: Collect work",
        "Checklist for 3A",
        "Questions from the counsellor",
    ]
    for each in world.students[1:]:
        world.rate(each)
    actions.mark(world.teacher, action, done=True)
    cases.decide(world.counsellor, case, "closed")
    page = home(world.teacher).text_content()
    assert CLEAR in page and "Mark as not done" in page and "Open checklist for 3A" in page


def test_a_counsellor_gets_counts_of_their_own_school_and_no_name(world, home, tasks):
    case, today = world.flag(), world.school.today()
    planning.put_on_agenda(world.counsellor, [case.pk], today)
    actions.add(world.counsellor, case, "Call home", today + timedelta(7), world.counsellor)
    actions.add(world.counsellor, case, "Write home", today + timedelta(8), world.counsellor)
    logged = LogEntry.objects.count()
    assert tasks(world.counsellor) == [
        "Team meeting today",
        "1 new case",
        "1 action of yours is due within a week",
    ]
    assert "Zuri" not in home(world.counsellor).text_content() and LogEntry.objects.count() == logged
    assert CLEAR in home(world.other_counsellor).text_content()


def test_a_counsellors_own_actions_are_listed_for_them_alone_and_logged(world, signed_in):
    actions.add(world.counsellor, world.flag(), "Call home", world.school.today(), world.counsellor)
    colleague, before = world.staff("colleague", counsels=world.school), LogEntry.objects.latest("pk").pk
    assert "Call home" not in signed_in(colleague).get(reverse("meetings:list")).text
    assert "Call home" in signed_in(world.counsellor).get(reverse("meetings:list")).text
    assert LogEntry.objects.get(pk__gt=before).student == world.student


def test_a_sample_is_suggested_from_when_a_window_closes_until_it_is_drawn(world, tasks):
    world.rate(world.student)
    assert tasks(world.counsellor) == []
    close_now(world.admin, world.window)
    assert tasks(world.counsellor) == ["Check a random sample"]
    draw_sample(world.counsellor, world.window)
    assert tasks(world.counsellor) == ["1 new case"]


def test_a_report_is_new_until_its_leader_reads_it(world, signed_in, home, tasks):
    leader = leader_of(world)
    assert "The next comes when “This term”" in home(leader).text_content()
    close_and_fix(world)
    signed_in(world.counsellor).get(reverse("overview:report"))
    assert tasks(leader) == ["A new report is ready"]
    signed_in(leader).get(reverse("overview:report"))
    assert CLEAR in home(leader).text_content()


def test_an_admin_hears_of_unfinished_classes_in_the_last_week(world, set_up, tasks):
    assert tasks(world.admin) == []
    Window.objects.update(closes_on=world.school.today() + timedelta(7))
    assert tasks(world.admin) == ["1 class has not finished"]
    for each in world.students:
        world.rate(each)
    assert tasks(world.admin) == []


def test_with_opt_out_parents_are_told_before_the_first_window(world, set_up, tasks):
    world.window.delete()
    assert tasks(world.admin) == ["Ask parents for consent", "Open a screening window"]
    later = world.school.today() + timedelta(9)
    Window.objects.create(school=world.school, name="Later", opens_on=later, closes_on=later)
    assert tasks(world.admin) == []


@pytest.mark.parametrize(
    "action, listed", [("activate", ["New rules are ready"]), ("keep", []), ("wait", [])]
)
def test_only_rules_worth_activating_are_a_task(action, listed, world, set_up, tasks):
    starter = store.active_version()
    report = {"advice": {"action": action, "wait": None}, "outcomes_yes": 30, "outcomes_no": 70}
    StoredRuleSet.objects.create(
        version=2, origin="trained", document={}, report=report, compared_with_id=starter
    )
    assert tasks(world.admin) == listed


def test_a_warnings_own_form_can_be_sent_from_home(world, set_up, signed_in):
    BackupPlan.objects.update(restored_as_of=timezone.now())
    admin = signed_in(world.admin, enforce_csrf_checks=True)
    [form] = html.fromstring(admin.get("/").text).xpath("//ul[@class='tasks']//form")
    admin.post(form.action, {**form.fields, "take_over": ""})
    assert BackupPlan.current().restored_as_of is None


def test_only_the_teachers_part_is_translated_and_each_part_names_its_language(world, home):
    Teaching.objects.create(teacher=world.counsellor, school_class=world.school_class)
    world.flag()
    lines = home(world.counsellor, headers={"accept-language": "es"}).xpath("//ul[@class='tasks']/li")
    assert [(each.get("lang"), each.findtext(".//strong")) for each in lines] == [
        ("es", "Cuestionario de 3A"),
        ("en-GB", "1 new case"),
    ]


def test_a_class_name_stays_text(world, home):
    world.school.classes.filter(name="3A").update(name="<b>3A</b>")
    page = home(world.teacher)
    assert "Start checklist for <b>3A</b>" in page.text_content() and not page.xpath("//main//b")


def test_a_teacher_is_told_whom_to_ask_at_their_own_school(world, home):
    assert home(world.teacher).xpath("//details//dd//text()") == ["Counsellor", "Admin"]


def test_a_teacher_is_told_why_there_are_no_results(world, signed_in):
    address = reverse("checklists:class", args=[world.school_class.pk, world.window.pk])
    assert "What the results mean" in signed_in(world.teacher).get(address).text
    School.objects.update(teachers_see_results=False)
    page = signed_in(world.teacher).get(address).text
    assert "Why can I not see results?" in page and "What the results mean" not in page


def test_a_link_in_an_old_reminder_leads_home(world, signed_in):
    assert signed_in(world.teacher).get("/classes/").url == "/"


def test_a_class_with_only_an_unfinished_row_is_in_progress(world, signed_in):
    teacher = signed_in(world.teacher)
    assert "Not started" in teacher.get("/").text
    world.rate(world.student, ["listen"], State.UNFINISHED)
    assert "In progress" in teacher.get("/").text
