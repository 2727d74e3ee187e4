"""Simulated installations on which every feature has been used: `open_site(NAME)`.

To the staff of `benchmarks.district` they add everywhere@, who counsels every school, and leader@.
The first class and the first open case in it are the fullest, and are the ones that the benchmarks open.
"""

import argparse
import atexit
import os
from datetime import timedelta
from random import Random

from benchmarks.district import CLASS_SIZE, fill_schools, insert, open_database
from tests.support.servers import PostgreSQL

SITES = {
    "school": "a school of 600",
    "secondary": "a school of 2,000 in eight classes each, with ten years of windows",
    "district": "100,000 students in 167 schools",
}
SUBJECTS, CLASSES_A_TEACHER = 7, 12
WEEKS_RATED, WEEKS_OF_FULLEST_PLAN, PLANS_IN_FIRST_CLASS = 12, 40, 8


def site_arguments(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("site", nargs="?", choices=SITES, default="district")
    parser.add_argument("--postgresql", action="store_true", help="start a server, and use that")
    parser.add_argument("--only", default="", metavar="REGEX", help="time only what has a name like this")
    calm = "count only requests around which the yardstick, a fixed loop, takes less than this"
    parser.add_argument("--calm", type=float, default=float("inf"), metavar="MS", help=calm)
    return parser


def open_site(name: str, postgresql: bool = False) -> None:
    if postgresql:
        server = PostgreSQL("--shared_buffers=512MB")
        atexit.register(server.__exit__)
        os.environ["DATABASE_URL"] = server.url()

    def fill() -> None:
        if name == "secondary":
            fill_schools(2_000, classes_a_school=100, past_windows=29, days_apart=122)
            _add_subject_classes()
        else:
            fill_schools(600 if name == "school" else 100_000)
        use_every_feature()

    open_database(name, fill)
    print(f"Simulated: {SITES[name]}", flush=True)


def person(handle: str):
    from screening.models.accounts import User

    return User.objects.get(email=f"{handle}@district.example")


def fullest_case():
    from screening.models.cases import OPEN, Case

    return Case.objects.filter(OPEN, checklist__school_class=1).earliest("pk")


def _add_subject_classes() -> None:
    """Every subject teacher rates each student in this year's three windows."""
    from rules.items import ALL_ITEMS
    from screening.models.checklists import Checklist, Revision
    from screening.models.schools import Enrolment, SchoolClass, Student, Teaching
    from screening.models.windows import Window

    random, students = Random(3), list(Student.objects.order_by("pk").values_list("pk", flat=True))
    places = []
    for subject in range(SUBJECTS):
        # Sets are drawn afresh for each subject, from within a year group's worth of students.
        mixed = sorted(students, key=lambda each: (each // 300, random.random()))
        for start in range(0, len(mixed), CLASS_SIZE):
            made = SchoolClass.objects.create(school_id=1, name=f"Subject {subject}, set {start}")
            teacher = 1 + Teaching.objects.filter(school_class__name__startswith="Sub").count() // (
                CLASSES_A_TEACHER - 1
            )
            Teaching.objects.create(teacher_id=teacher, school_class=made)
            places += [(each, made.pk, teacher) for each in mixed[start : start + CLASS_SIZE]]
    insert(Enrolment, "student school_class", (each[:2] for each in places))
    earlier = {}
    for student, *scored in Checklist.objects.values_list("student", "yes", "level", "rule_id"):
        earlier.setdefault(student, []).append(scored)
    rated = [
        (*place, window.pk, str(window.opens_on), *random.choice(earlier[place[0]]))
        for window in Window.objects.all()[:3]
        for place in places
    ]
    first = Checklist.objects.latest("pk")
    same = {"answered": ALL_ITEMS, "rule_set_id": first.rule_set_id, "version": 1}
    insert(Checklist, "student school_class rater window rated_on yes level rule_id", rated, **same)
    history = ((n, row[2], *row[5:]) for n, row in enumerate(rated, first.pk + 1))
    insert(Revision, "checklist by yes level rule_id", history, **same)


def use_every_feature() -> None:
    from screening.models.accounts import User
    from screening.models.schools import School
    from screening.models.totals import FixedTotals
    from screening.totals.fixing import fix_closed_windows
    from screening.training.runs import retrain_here

    schools = School.objects.all()
    User.objects.create_user("everywhere@district.example", "Everywhere").counselled_schools.set(schools)
    User.objects.create_user("leader@district.example", "Leader").led_schools.set(schools)
    _fill_log()
    _write_to_families()
    _work_the_first_class()
    _work_other_cases()
    fixed = -1
    while fixed < (fixed := FixedTotals.objects.count()):
        fix_closed_windows()
    retrain_here()


def _fill_log() -> None:
    """An entry for each checklist, four seconds after the one before."""
    from django.db import connection
    from django.utils import timezone

    from screening.models.audit import LogEntry
    from screening.models.checklists import Checklist

    saves = list(Checklist.objects.order_by("pk").values_list("rater", "student"))
    first, stored = timezone.now() - timedelta(0, 4 * len(saves)), connection.ops.adapt_datetimefield_value
    rows = ((stored(first + timedelta(0, 4 * n)), *save) for n, save in enumerate(saves))
    insert(LogEntry, "at by student", rows, action="changed", what="checklist")


def _write_to_families() -> None:
    """Each has an address, and was emailed a letter. Two in three replied."""
    from django.utils import timezone

    from screening.consent.notice import wording_now
    from screening.models.consent import ConsentLetter, ConsentRecord
    from screening.models.families import ParentAddress, ParentEmail
    from screening.models.schools import School, Student

    School.objects.update(stores_addresses=True)
    school, admin = School.objects.get(pk=1), person("admin").pk
    for place, language in enumerate(school.languages):
        chosen = list(school.students.values_list("pk", flat=True))[place :: len(school.languages)]
        Student.objects.filter(pk__in=chosen).update(language=language)
    students = list(Student.objects.order_by("pk").values_list("pk", "school"))
    addresses = [(n, f"parent{n}@family.example") for n, _ in students]
    insert(ParentAddress, "student address", addresses, state="roster")
    letters = ((n, at, f"{n:064}") for n, at in students)
    insert(ConsentLetter, "student school token_hash", letters, made_by_id=admin)
    sent = {"kind": "consent", "language": "en-gb", "by_id": admin, "delivery": "sent"}
    insert(ParentEmail, "student letter to", ((n, n, to) for n, to in addresses), **sent)
    said = {"dated": timezone.localdate(), "screening": True, "training": True, "source": "online"}
    said |= {"parent_name": "A Parent", "relationship": "mother", "wording": wording_now(school, "en-gb")}
    insert(ConsentRecord, "student letter", ((n, n) for n, _ in students if n % 3), **said)
    Student.objects.filter(pk__in=ConsentRecord.objects.values("student")).update(
        screening_consent=True, training_consent=True
    )


def _work_the_first_class() -> None:
    """Through the workflows, so that the pages which are opened have all that real ones have."""
    from django.utils import timezone

    from screening.casework import cases
    from screening.casework.meetings import actions, planning
    from screening.casework.progress.reading import update_verdicts
    from screening.casework.second_look import asking
    from screening.casework.second_look.answering import Impact, answer
    from screening.casework.second_look.outside_scores import add_score
    from screening.casework.support import documents, plans
    from screening.models.schools import Student
    from tests.support.full_forms import full_form

    counsellor, case, today = person("counsellor1"), fullest_case(), timezone.localdate()
    teachers = [person(f"teacher{n}") for n in range(1, 7)]
    answer(asking.ask_teacher(counsellor, case, "impact", teachers[0]), Impact("yes", "no", "yes", "yes"))
    for teacher in teachers[1:]:
        answer(asking.ask_teacher(counsellor, case, "second_teacher", teacher), Impact(), full_form())
    answer(asking.make_parent_link(counsellor, case)[0], Impact(), full_form())
    for number in range(30):
        cases.add_note(counsellor, case, f"Note {number}")
    add_score(counsellor, case.student, "attainment", "Reading", "96", today)
    goals = [plans.GoalDraft(each, 3, 7) for each in "ABC"]
    made = [plans.save_plan(counsellor, case, "Sit near the front.", goals, "daily")]
    _rate([(goal.pk, each.pk) for goal in made[0].goals.all() for each in teachers], WEEKS_OF_FULLEST_PLAN, 1)
    others = Student.objects.exclude(pk=case.student_id).order_by("pk")[: PLANS_IN_FIRST_CLASS - 1]
    made += [plans.start_plan(counsellor, each, "Sit near the front.", goals) for each in others]
    _rate([(goal.pk, teachers[0].pk) for plan in made[1:] for goal in plan.goals.all()], WEEKS_RATED, 7)
    for plan in made:
        update_verdicts(plan)
    (meeting,) = planning.put_on_agenda(counsellor, [plan.case_id for plan in made], today)
    for plan in made:
        actions.add(counsellor, plan.case, "Call home", today - timedelta(1), counsellor, meeting=meeting)
    documents.save_letter(counsellor, case, "Dear parent")
    documents.save_referral(counsellor, case, "Please assess.")


def _rate(goals_and_teachers: list[tuple[int, int]], weeks: int, span: int) -> None:
    from django.utils import timezone

    from rules.progress import monday_of
    from screening.models.goals import Goal
    from screening.models.progress import ProgressRating

    random, first = Random(1), monday_of(timezone.localdate()) - timedelta(weeks=weeks)
    Goal.objects.filter(pk__in={goal for goal, _ in goals_and_teachers}).update(began_on=first)
    days = [str(first + timedelta(day)) for day in range(0, 7 * weeks, span) if day % 7 < 5]
    rows = ((*pair, day, random.randint(2, 8)) for day in days for pair in goals_and_teachers)
    insert(ProgressRating, "goal teacher period value", rows, span=span, plan_used=True, version=1)


def _work_other_cases() -> None:
    """Half of the open cases have asked a teacher. A quarter have the full form, a plan and a meeting."""
    from django.utils import timezone

    from screening.models.accounts import User
    from screening.models.cases import OPEN, Case, CaseEvent
    from screening.models.event_kinds import Event
    from screening.models.full_form import FullForm
    from screening.models.goals import Goal
    from screening.models.meetings import AgendaItem, CaseAction, Meeting
    from screening.models.second_look import RaterInvitation, Reply
    from screening.models.support import SupportPlan
    from tests.support.full_forms import full_form

    now, today, random = timezone.now(), timezone.localdate(), Random(2)
    own = User.objects.filter(email__startswith="counsellor").values_list("counselled_schools", "pk")
    counsellors = dict(own)
    cases = Case.objects.filter(OPEN, plan=None).select_related("checklist", "student").order_by("pk")
    cases = list(cases)[::2]
    for case in cases:
        case.owner_id = counsellors[case.student.school_id]
    for school, counsellor in counsellors.items():
        own = Case.objects.filter(pk__in=[each.pk for each in cases if each.student.school_id == school])
        due_on = today + timedelta(school % 9 - 2)
        own.update(owner=counsellor, state="gathering", touched=True, decided_at=now, due_on=due_on)
    CaseEvent.objects.bulk_create(
        CaseEvent.of(Event.PLAN_SHARED, case=each, by_id=each.owner_id) for each in cases * 3
    )
    asked = RaterInvitation.objects.bulk_create(
        RaterInvitation(
            case=each,
            kind="second_teacher" if place % 2 else "impact",
            asks_full_form=bool(place % 2),
            teacher_id=each.checklist.rater_id + place % 2,
            asked_by_id=each.owner_id,
            school_id=each.student.school_id,
            opens_on=today,
        )
        for place, each in enumerate(cases)
    )
    replies = Reply.objects.bulk_create(Reply(invitation=each, answered_at=now) for each in asked[1::2])
    FullForm.objects.bulk_create(full_form(random.randrange(18), reply=each) for each in replies)

    cases = cases[1::2]
    plans = SupportPlan.objects.bulk_create(
        SupportPlan(case=each, text="Sit near the front.", shared=True, saved_by_id=each.owner_id, version=1)
        for each in cases
    )
    reach = ((each.pk, each.case.checklist.school_class_id) for each in plans)
    insert(SupportPlan.classes.through, "supportplan schoolclass", reach)
    goals = Goal.objects.bulk_create(
        Goal(plan=plan, wording=each, baseline=3, target=7, began_on=today)
        for plan in plans
        for each in "ABC"
    )
    _rate([(each.pk, each.plan.case.checklist.rater_id) for each in goals], WEEKS_RATED, 7)
    meetings = {
        (school, week): Meeting.objects.create(school_id=school, held_on=today + timedelta(2 - 7 * week))
        for school in counsellors
        for week in range(6)
    }
    items = AgendaItem.objects.bulk_create(
        AgendaItem(meeting=meetings[each.student.school_id, place % 6], case=each)
        for place, each in enumerate(cases)
    )
    CaseAction.objects.bulk_create(
        CaseAction(
            case=each.case,
            meeting=each.meeting,
            text="Call home",
            owner_id=each.case.owner_id,
            added_by_id=each.case.owner_id,
            due_on=each.meeting.held_on + timedelta(14),
            done_at=now if random.random() < 0.7 else None,
        )
        for each in items
    )
