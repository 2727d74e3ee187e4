from datetime import date, timedelta

import pytest
from django.utils import timezone

from screening.casework import cases, sampling
from screening.casework.case_file import CaseFile
from screening.casework.context import cautions_for
from screening.casework.second_look import asking
from screening.casework.second_look.answering import Impact, answer
from screening.casework.second_look.comparison import SecondLook
from screening.models.cases import Case
from screening.models.schools import Enrolment, School, Student
from screening.models.windows import Window
from screening.refusal import Refused
from tests.support.world import FLAGGED

YOUNGEST, OUTSIDE, NEWLY_MET = (
    "Among the youngest in the year",
    "Outside ages 6 to 13",
    "Known for under six weeks",
)


def headings(case):
    case = Case.objects.get(pk=case.pk)
    return [caution.heading for caution in cautions_for(CaseFile(case), SecondLook(CaseFile(case)).replies)]


@pytest.mark.parametrize(
    ("year_starts", "born", "expected"),
    [
        (9, date(2020, 5, 31), []),
        (9, date(2020, 6, 1), [YOUNGEST]),
        (9, date(2020, 9, 1), []),
        (1, date(2020, 12, 1), [YOUNGEST]),
        (9, date(2024, 3, 10), []),
        (9, date(2024, 3, 11), [OUTSIDE]),
        (9, date(2016, 3, 11), []),
        (9, date(2016, 3, 10), [OUTSIDE]),
        (9, None, ["No date of birth"]),
    ],
)
def test_age_on_the_day_of_rating(world, year_starts, born, expected):
    case = world.flag()
    world.student.checklists.update(rated_on=date(2030, 3, 10))
    School.objects.update(year_starts_month=year_starts)
    Student.objects.update(birth_date=born)
    assert headings(case) == expected


@pytest.mark.parametrize(("days", "expected"), [(41, [NEWLY_MET]), (42, [])])
def test_a_newcomer(world, days, expected):
    Enrolment.objects.update(started_on=timezone.localdate() - timedelta(days))
    assert headings(world.flag()) == expected


def test_a_teacher_says_that_they_have_only_just_met(world):
    case = world.flag()
    answer(asking.ask_teacher(world.counsellor, case, "impact", world.teacher), Impact(known_six_weeks="no"))
    assert headings(case) == [NEWLY_MET]


def test_earlier_windows_are_charted(world, signed_in):
    today = timezone.localdate()
    earlier = Window.objects.create(school=world.school, name="Earlier", opens_on=today, closes_on=today)
    world.rate(world.student, ("listen", "talks", "blurts"), window=earlier)
    case = world.flag()
    assert CaseFile(case).bars == [], "ratings of one day are no trend"
    earlier.checklists.update(rated_on=today - timedelta(90))
    answer(asking.make_parent_link(world.counsellor, case)[0], Impact(), 1)
    response = signed_in(world.counsellor).get(f"/cases/{case.pk}/")
    assert [(bar.inattention, bar.others) for bar in response.context["file"].bars] == [(1, 2), (6, 0)]
    assert "1 inattention and 2 other" in response.text


def test_the_sample_passes_over_those_who_cannot_be_in_it(world, monkeypatch):
    monkeypatch.setattr(sampling, "ONE_IN", 1)
    eligible, flagged, in_hand, left, refused, _unrated = (world.add_student() for _ in range(6))
    checklist = world.rate(eligible)
    cases.decide(world.counsellor, world.flag(flagged), "closed")
    for student in (in_hand, left, refused):
        world.rate(student)
    cases.raise_concern(world.teacher, in_hand, "Worried")
    Student.objects.filter(pk=left.pk).update(is_active=False)
    Student.objects.filter(pk=refused.pk).update(screening_consent=False)
    [case] = sampling.draw_sample(world.counsellor, world.window)
    assert (case.student, case.checklist, case.origin) == (eligible, checklist, "sample")


def test_a_sample_grows_with_the_window_and_is_never_redrawn(world, signed_in):
    client, address = signed_in(world.counsellor), f"/cases/samples/{world.window.pk}/"
    world.rate(world.student)
    client.post(address)
    cases.decide(world.counsellor, Case.objects.get(), "closed")
    assert "nobody more to draw" in client.post(address).text
    for _ in range(sampling.ONE_IN):
        world.rate(world.add_student())
    client.post(address)
    assert world.window.sampled_cases.values("student").distinct().count() == Case.objects.count() == 2
    with pytest.raises(Refused):
        sampling.draw_sample(world.other_counsellor, world.window)


def test_corrections_do_not_withdraw_a_sampled_case(world):
    world.rate(world.student)
    sampling.draw_sample(world.counsellor, world.window)
    world.rate(world.student, FLAGGED)
    world.rate(world.student)
    assert Case.objects.get().is_open


@pytest.mark.parametrize(
    "worry",
    [lambda world: world.flag(), lambda world: cases.raise_concern(world.teacher, world.student, "Hm")],
)
def test_a_sampled_student_who_gives_cause_for_worry_is_no_longer_low_priority(world, worry):
    world.rate(world.student)
    [sampled] = sampling.draw_sample(world.counsellor, world.window)
    case = worry(world)
    assert (case, sampled.priority, case.priority) == (sampled, Case.Priority.LOW, Case.Priority.NORMAL)
