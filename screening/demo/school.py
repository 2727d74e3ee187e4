"""The fictional school: last term screened and followed up, this term under way, and new rules to read."""

from dataclasses import dataclass
from datetime import date, timedelta
from random import Random

from django.conf import settings
from django.db import transaction
from django.utils import timezone

from rules import store
from screening.checklists.placing import place_due_windows
from screening.checklists.saving import fill_in
from screening.demo import casework
from screening.demo.children import FAMILIES, GIRLS, UNEVEN_ITEMS, Child, simulate_child
from screening.demo.consent import answer_letters
from screening.demo.families import add_addresses, set_family_languages, type_in_a_sheet
from screening.demo.letterhead import add_letterhead
from screening.demo.meetings import hold_meetings
from screening.demo.plans import start_plans
from screening.demo.progress import rate_plans
from screening.demo.referral import write_referral
from screening.demo.report import report_on
from screening.models.accounts import User
from screening.models.answers import Answers, State
from screening.models.checklists import Checklist, Revision
from screening.models.schools import Enrolment, School, SchoolClass, Student, Teaching
from screening.models.windows import Window
from screening.training.runs import retrain_here

ACCOUNTS = {
    "teacher": ("teacher@demo.example", "Tess Harlow"),
    "counsellor": ("counsellor@demo.example", "Colin Adeyemi"),
    "admin": ("admin@demo.example", "Ada Whitfield"),
    "leader": ("leader@demo.example", "Leila Marsh"),
}
_TREES = ("Ash", "Birch", "Cedar")
_YEAR_GROUPS = range(2, 9)
_CLASS_SIZE = 29
# How many rows of this term's checklist are filled in, where it is not all of them.
_ROWS_FILLED = {"3 Ash": 11, "4 Birch": 0, "5 Cedar": 18, "7 Ash": 0, "8 Birch": 6}
_DEMO_TEACHER_CLASSES = ("3 Ash", "4 Birch")


@dataclass(frozen=True)
class FilledClass:
    school_class: SchoolClass
    teacher: User
    strictness: float
    children: dict[Student, Child]


@transaction.atomic
def build_school() -> None:
    random = Random(5)
    staff = {
        role: User.objects.create_user(email, name, is_admin=role == "admin", last_login=timezone.now())
        for role, (email, name) in ACCOUNTS.items()
    }
    school = School.objects.create(
        name="Willow Brook School", consent_mode=School.ConsentMode.OPT_OUT, time_zone=settings.TIME_ZONE
    )
    add_letterhead(staff["admin"], school)
    today = school.today()
    staff["counsellor"].counselled_schools.add(school)
    classes = [
        _add_class(school, year, tree, staff["teacher"], random) for year in _YEAR_GROUPS for tree in _TREES
    ]
    children = {student.pk: child for each in classes for student, child in each.children.items()}

    last_term = _add_window(school, "Last term", today - timedelta(125), today - timedelta(100))
    earlier = _rate(last_term, classes, {}, random)
    casework.follow_up(earlier, children, staff["counsellor"], random)
    this_term = _add_window(school, "This term", today - timedelta(14), today + timedelta(45))
    current = _rate(this_term, classes, _ROWS_FILLED, random)
    place_due_windows()
    casework.open_cases(current, children, staff["counsellor"], random)
    start_plans(staff["counsellor"], staff["teacher"])
    write_referral(staff["counsellor"])
    rate_plans(staff["counsellor"])
    set_family_languages(school)
    answer_letters(staff["admin"], school, random)
    hold_meetings(staff["counsellor"], staff["teacher"])
    add_addresses(staff["admin"], school)
    type_in_a_sheet(staff["counsellor"], this_term)
    place_due_windows()
    report_on(last_term, staff["counsellor"], staff["leader"])
    retrain_here(staff["admin"])


def _add_window(school: School, name: str, opens_on: date, closes_on: date) -> Window:
    return Window.objects.create(school=school, name=name, opens_on=opens_on, closes_on=closes_on)


def _add_class(school: School, year: int, tree: str, demo_teacher: User, random: Random) -> FilledClass:
    school_class = SchoolClass.objects.create(school=school, name=f"{year} {tree}")
    teacher = demo_teacher
    if school_class.name not in _DEMO_TEACHER_CLASSES:
        name = f"{random.choice(GIRLS.split())} {random.choice(FAMILIES.split())}"
        teacher = User.objects.create_user(f"{tree}{year}@demo.example", name, last_login=timezone.now())
    Teaching.objects.create(teacher=teacher, school_class=school_class)

    by_name: dict[tuple[str, str], Child] = {}
    while len(by_name) < _CLASS_SIZE:
        child = simulate_child(random)
        by_name[child.family_name, child.given_name] = child
    children = [by_name[name] for name in sorted(by_name)]
    students = Student.objects.bulk_create(
        Student(
            school=school,
            roster_id=f"{school_class.pk:03}{number:02}",
            given_name=child.given_name,
            family_name=child.family_name,
            sex=child.sex,
            year_group=str(year),
            birth_date=_birth_date(school, year, child, random),
        )
        for number, child in enumerate(children, 1)
    )
    Enrolment.objects.bulk_create(Enrolment(student=each, school_class=school_class) for each in students)
    return FilledClass(
        school_class, teacher, random.gauss(0, 0.4), dict(zip(students, children, strict=True))
    )


def _birth_date(school: School, year: int, child: Child, random: Random) -> date:
    today = school.today()
    year_began = today.year - (today.month < school.year_starts_month)
    years_on, month = divmod(school.year_starts_month - 1 + child.months_younger, 12)
    return date(year_began - year - 5 + years_on, month + 1, random.randint(1, 28))


def _rate(
    window: Window, classes: list[FilledClass], filled: dict[str, int], random: Random
) -> list[Checklist]:
    revisions, version = [], store.active_version()
    for each in classes:
        days_ago = (window.school.today() - window.opens_on).days - random.randrange(13)
        when = timezone.now() - timedelta(days_ago)
        for student, child in list(each.children.items())[: filled.get(each.school_class.name)]:
            checklist = Checklist(
                student=student,
                window=window,
                school_class=each.school_class,
                rater=each.teacher,
                rated_on=when.astimezone(window.school.zone).date(),
            )
            ticks = child.ticks(random, each.strictness, UNEVEN_ITEMS)
            answers = Answers.ticked(ticks, State.FINISHED, child.impact(window.name))
            revision = fill_in(checklist, answers, version, each.teacher)
            checklist.saved_at = revision.saved_at = when
            revisions.append(revision)
    checklists = Checklist.objects.bulk_create(revision.checklist for revision in revisions)
    Revision.objects.bulk_create(revisions)
    return checklists
