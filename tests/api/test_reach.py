"""Who sees what, beyond the table of routes: rows, fields and filters."""

from contextlib import suppress
from datetime import timedelta
from itertools import product
from random import Random

import pytest
from django.http import Http404
from django.utils import timezone

from rules.items import ALL_ITEMS
from screening.access import scope
from screening.casework.outcomes import record_outcome
from screening.checklists.saving import add_checklist
from screening.consent.recording import record_consent
from screening.models.answers import Answers
from screening.models.audit import LogEntry
from screening.models.checklists import Checklist
from screening.models.log_kinds import ADMINISTRATIVE, Kind
from screening.models.privacy import SparedLeaver
from screening.models.schools import Enrolment, SchoolClass, Teaching
from screening.models.windows import Window
from tests.support.api import Api, answers
from tests.support.world import FLAGGED


def test_a_teacher_gets_exactly_the_rows_that_their_pages_give(world):
    random, today = Random(1), timezone.localdate()
    closed_class = SchoolClass.objects.create(school=world.school, name="Old", is_active=False)
    second_class = SchoolClass.objects.create(school=world.school, name="Art")
    for each in (closed_class, second_class):
        Teaching.objects.create(teacher=world.teacher, school_class=each)
    classes = [world.school_class, second_class, closed_class, world.other_class]
    windows = []
    for (opens, closes), every_class in product([(-9, -1), (-9, 0), (0, 9), (1, 9)], [True, False]):
        dates = {"opens_on": today + timedelta(opens), "closes_on": today + timedelta(closes)}
        windows.append(Window.objects.create(school=world.school, every_class=every_class, **dates))
        windows[-1].chosen_classes.add(second_class)
    for _ in range(24):
        first, second = random.sample(classes, 2)
        standing = {
            "is_active": random.random() < 0.8,
            "screening_consent": random.choice([None, True, False]),
        }
        student = world.add_student(school_class=first, **standing)
        Enrolment.objects.create(student=student, school_class=second, ended_on=random.choice([None, today]))
        raters = [world.teacher, world.other_teacher]
        Checklist.objects.bulk_create(
            Checklist(student=student, school_class=each, window=window, rater=random.choice(raters))
            for each, window in [*product(classes, windows), (None, None)]
        )
    on_pages = set()
    for each, window in product(classes, windows):
        with suppress(Http404):
            rows = scope.class_checklists(
                world.teacher, *scope.class_in_window(world.teacher, each.pk, window.pk)
            )
            on_pages |= set(rows)
    assert len(on_pages) > 20
    assert set(scope.visible_checklists(world.teacher)) == on_pages


def test_hidden_results_show_neither_in_a_record_nor_through_a_filter(world):
    world.school.teachers_see_results = False
    world.school.save()
    api = Api(world.teacher)
    place = {"school_class": world.school_class.pk, "window": world.window.pk, "student": world.student.pk}
    saved = api.post("checklists/", place | {"answers": answers(*FLAGGED)})
    whole = api.get(f"checklists/{saved['id']}/")
    listed = api.get("checklists/")["results"]
    assert [each["result"] for each in (saved, whole, *whole["revisions"], *listed)] == [None] * 4
    assert api.ids("checklists/?level=review") == []
    world.teacher.counselled_schools.add(world.other_school)
    assert api.ids("checklists/?level=review") == []
    world.teacher.counselled_schools.add(world.school)
    assert api.get("checklists/?level=review")["results"][0]["result"]["level"] == "review"


def test_a_checklist_says_while_it_is_set_aside(world):
    stands = world.rate(world.student)
    mistaken = add_checklist(world.student.pk, Answers(0, ALL_ITEMS), "parent", None)
    mark = world.student.answers_set_aside.create(checklist=mistaken, by=world.counsellor)
    api = Api(world.counsellor)
    listed = {each["id"]: each["set_aside"] for each in api.get("checklists/")["results"]}
    assert listed == {stands.pk: False, mistaken.pk: True}
    assert api.get(f"checklists/{mistaken.pk}/")["set_aside"] is True
    mark.delete()
    assert api.get(f"checklists/{mistaken.pk}/")["set_aside"] is False


def test_a_teacher_keeps_no_row_of_a_student_whose_consent_is_withdrawn(world):
    world.rate(world.student)
    record_consent(world.admin, [world.student.pk], False, False)
    assert not scope.class_checklists(world.teacher, world.school_class, world.window)
    assert Api(world.teacher).ids("checklists/") == []


def test_a_spared_leaver_is_seen_only_by_an_admin_who_counsels_their_school(world):
    leaver = world.add_student(is_active=False, left_on="2020-01-01")
    SparedLeaver.objects.create(student=leaver, left_on=leaver.left_on)
    here = world.staff("here", counsels=world.school, is_admin=True)
    elsewhere = world.staff("away", teaches=world.school_class, counsels=world.other_school, is_admin=True)
    seen = [leaver.pk in Api(each).ids("students/") for each in (world.admin, elsewhere, here)]
    assert seen == [False, False, True]


def test_nothing_that_an_admin_can_read_depends_on_answers_cases_or_outcomes(world):
    api = Api(world.admin)
    world.rate(world.student)
    addresses = [address for address in api.get("").values() if not address.endswith(("docs/", "schema/"))]
    addresses += [f"/api/v1/students/{world.student.pk}/", f"/api/v1/windows/{world.window.pk}/progress/"]

    def everything():
        return [api.client.get(address).content for address in addresses]

    before = everything()
    case = world.flag()
    record_outcome(world.counsellor, world.student, True, "clinician", timezone.localdate(), case)
    assert everything() == before
    for query in ("level=review", "ordering=cases", "cases__state=new"):
        api.get(f"students/?{query}", 400)


def test_being_an_admin_adds_nothing_to_a_teacher_or_counsellor(world):
    world.flag()
    both = world.staff("both", teaches=world.other_class, counsels=world.other_school, is_admin=True)
    api = Api(both)
    assert api.ids("checklists/") == api.ids(f"cases/?student={world.student.pk}") == []


def test_a_teacher_gets_a_class_list_and_no_more(world):
    outsider = world.add_student("Zuri", school_class=world.other_class)
    Enrolment.objects.create(student=world.student, school_class=world.other_class)
    api = Api(world.teacher)
    assert api.ids("students/") == [each.pk for each in world.students]
    [found] = api.post("students/search/", {"text": "zuri"})["results"]
    assert (found["id"], found["classes"]) == (world.student.pk, [world.school_class.pk])
    assert not {"birth_date", "roster_id", "screening_consent"} & set(found)
    api.get(f"students/?school_class={world.other_class.pk}", 404)
    api.patch(f"students/{outsider.pk}/", {"given_name": "X"}, 404)
    api.patch(f"students/{world.student.pk}/", {"given_name": "X"}, 403)


def test_a_record_named_in_a_body_is_as_out_of_reach_as_one_in_an_address(world):
    teacher, counsellor = Api(world.other_teacher), Api(world.other_counsellor)
    row = {"window": world.window.pk, "student": world.student.pk, "answers": answers()}
    for school_class in (world.school_class, world.other_class):
        teacher.post("checklists/", row | {"school_class": school_class.pk}, 404)
    for api in (teacher, counsellor):
        api.post("concerns/", {"student": world.student.pk, "reason": "Worried"}, 404)
    finding = {"student": world.student.pk, "confirmed": True, "source": "clinician", "dated": "2024-01-01"}
    counsellor.post("outcomes/", finding, 404)
    assert (
        Api(world.teacher).post("concerns/", {"student": world.student.pk, "reason": "Worried"}, 204) is None
    )
    assert world.student.cases.get().origin == "concern"


@pytest.mark.parametrize(
    ("who", "address", "what"),
    [
        ("admin", "students/", Kind.ROSTER_ENTRY),
        ("admin", "consent/", Kind.CONSENT),
        ("teacher", "checklists/", "checklist"),
        ("counsellor", "students/", "student"),
        ("counsellor", "cases/", "case"),
        ("counsellor", "outcomes/", "outcome"),
    ],
)
def test_each_child_who_is_read_is_logged(world, who, address, what):
    for student in world.students:
        record_outcome(
            world.counsellor, student, True, "clinician", timezone.localdate(), world.flag(student)
        )
        record_consent(world.admin, [student.pk], True, True)
    Api(getattr(world, who)).get(f"{address}?limit=2")
    viewed = LogEntry.objects.filter(action="viewed").values_list("by", "what", "student")
    assert sorted(viewed) == [(getattr(world, who).pk, what, each.pk) for each in world.students[:2]]
    assert (what in ADMINISTRATIVE) == (who == "admin")
