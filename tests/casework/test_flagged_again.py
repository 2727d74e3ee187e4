"""A case with more than one class checklist: a colleague's, or a later window's."""

from datetime import date, timedelta

import pytest

from screening.casework import cases
from screening.casework.case_file import CaseFile
from screening.casework.context import cautions_for
from screening.casework.meetings.agenda import briefings_on
from screening.casework.queue import cases_in_queue, queue_rows
from screening.casework.second_look import asking
from screening.casework.second_look.answering import Impact, answer
from screening.casework.second_look.comparison import SecondLook
from screening.models.cases import Case
from screening.models.checklists import Checklist
from screening.models.schools import Enrolment
from screening.models.windows import Window
from tests.support.full_forms import answer_in_full
from tests.support.world import FLAGGED


def flag(world, impact, student=None, **place):
    student = student or world.student
    world.rate(student, FLAGGED, impact=impact, **place)
    return student.cases.get(closed_at=None)


def next_window(world):
    today = world.school.today()
    Window.objects.update(closes_on=today - timedelta(1))
    return Window.objects.create(
        school=world.school, name="Next", opens_on=today, closes_on=today + timedelta(9)
    )


def colleague(world):
    Enrolment.objects.create(student=world.student, school_class=world.other_class)
    return {"teacher": world.other_teacher, "school_class": world.other_class}


def says(world, case, teacher, word):
    answer(asking.ask_teacher(world.counsellor, case, "impact", teacher), Impact(word, word, word))


def impact_and_finding(case):
    findings = SecondLook(CaseFile(Case.objects.get(pk=case.pk))).findings
    return queue_rows([case.pk])[0].impact, findings[2].status


@pytest.mark.parametrize("ticks", [FLAGGED, FLAGGED[:2]])
def test_a_colleagues_impact_counts_until_they_revise_it(world, ticks):
    case, other = flag(world, 0), flag(world, 2, world.students[1])
    world.rate(world.student, ticks, impact=3, **colleague(world))
    assert impact_and_finding(case) == (3, "Reported by 1 of 2 teachers")
    assert list(cases_in_queue(world.counsellor)) == [case, other]
    says(world, case, world.other_teacher, "no")
    assert impact_and_finding(case) == (0, "Not reported")


def test_a_colleagues_impact_still_counts_when_the_window_is_moved_later(world):
    case = flag(world, 0)
    world.rate(world.student, FLAGGED[:2], impact=3, **colleague(world))
    later = world.school.today() + timedelta(1)
    Window.objects.update(opens_on=later, closes_on=later)
    assert impact_and_finding(case)[0] == 3


def test_a_new_teachers_flag_shows_on_a_case_that_was_carried_over(world, signed_in):
    case, client = flag(world, 1), signed_in(world.counsellor)
    assert "Flagged again" not in client.get("/cases/").text
    flag(world, 3, window=next_window(world), **colleague(world))
    for address in ("/cases/", f"/cases/{case.pk}/"):
        page = client.get(address).text
        assert "Flagged again" in page and "Gets in the way a great deal" in page


@pytest.mark.parametrize("in_full", [False, True])
def test_a_later_flag_replaces_what_the_same_teacher_said_before(world, in_full):
    case = flag(world, 1)
    if in_full:
        answer_in_full(world, case, world.teacher, learning=0, daily_life=0)
    else:
        says(world, case, world.teacher, "no")
    assert impact_and_finding(case) == (0, "Not reported")
    flag(world, 3, window=next_window(world))
    assert impact_and_finding(case) == (3, "Reported by 1 teacher")


def test_a_milder_flag_replaces_it_too(world):
    case = flag(world, 3)
    flag(world, 1, window=next_window(world))
    assert impact_and_finding(case) == (1, "Not reported")


def test_a_reply_after_the_later_flag_joins_and_revises_that_flag(world):
    case = flag(world, 1)
    flag(world, 3, window=next_window(world))
    says(world, case, world.teacher, "no")
    assert impact_and_finding(case) == (0, "Not reported")
    assert [bool(each.reply) for each in SecondLook(CaseFile(case)).raters] == [False, True]


def test_a_new_case_says_how_the_last_one_ended(world, signed_in):
    cases.decide(world.counsellor, flag(world, 1), "closed", "Settled after a house move")
    case = flag(world, 1, window=next_window(world))
    assert "Settled after a house move" in signed_in(world.counsellor).get(f"/cases/{case.pk}/").text


@pytest.mark.parametrize(("rated_days_ago", "warned"), [(300, False), (10, True)])
def test_a_teacher_who_moved_up_with_the_class_has_not_just_met_it(world, rated_days_ago, warned):
    today = world.school.today()
    world.rate(world.student)
    world.student.checklists.update(rated_on=today - timedelta(rated_days_ago))
    world.student.enrolments.update(started_on=today)
    case = flag(world, 1, window=next_window(world))
    headings = [each.heading for each in cautions_for(CaseFile(case), [])]
    assert ("Known for under six weeks" in headings) == warned


@pytest.mark.parametrize(("age", "expected"), [(11, "Still under 12"), (12, "Not reported")])
def test_a_child_under_12_cannot_have_begun_later(world, age, expected):
    case = flag(world, 1)
    case.student.birth_date = date(world.school.today().year - age, 1, 1)
    case.student.save()
    answer_in_full(world, case, onset="12_or_older")
    assert SecondLook(CaseFile(case)).findings[3].status == expected


def test_last_years_teacher_is_not_suggested_as_the_one_to_ask(world, signed_in):
    client, address = signed_in(world.counsellor), f"/cases/{flag(world, 1).pk}/ask/impact/"
    assert client.get(address).context["form"]["teacher"].value() == world.teacher.pk
    world.student.enrolments.update(school_class=world.other_class)
    assert client.get(address).context["form"]["teacher"].value() is None


def test_an_agenda_hears_the_same_raters_as_the_case_page(world):
    case = flag(world, 0)
    world.rate(world.student, FLAGGED[:2], impact=3, **colleague(world))
    later = next_window(world)
    flag(world, 2, window=later)
    world.rate(world.student, [], window=later, teacher=world.other_teacher, school_class=world.other_class)
    from_home = Checklist.objects.get(pk=case.checklist_id)
    from_home.pk = from_home.window = from_home.school_class = from_home.rater = None
    from_home.source = Checklist.Source.PARENT
    from_home.save()
    (briefing,) = briefings_on(queue_rows([case.pk]))
    on_the_page = SecondLook(CaseFile(Case.objects.get(pk=case.pk))).raters
    assert len(on_the_page) == 4
    assert {each.checklist for each, _ in briefing.raters} == {each.checklist for each in on_the_page}
