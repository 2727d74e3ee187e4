"""Whom the queue shows first, who counts as known, and walking through the list."""

import re
from datetime import timedelta
from html import unescape
from importlib import import_module
from random import Random

import pytest
from django.apps import apps

from rules.full_form import FULL_ITEMS
from rules.ordering import need
from screening.casework import cases
from screening.casework.digest import _body
from screening.casework.outcomes import record_outcome
from screening.casework.queue import cases_in_queue, queue_counts, queue_rows
from screening.casework.queue_order import UNGRADED_YES
from screening.casework.second_look import asking
from screening.casework.second_look.answering import Impact, answer
from screening.models.cases import Case
from screening.models.checklists import Checklist
from screening.models.full_form import FullForm
from screening.models.places import Place
from screening.models.schools import SchoolClass
from screening.models.second_look import SetAside
from tests.support.api import Api
from tests.support.plans import save_plan


def flagged(world, impact=None, place=None):
    case = world.flag(world.add_student())
    Checklist.objects.filter(pk=case.checklist_id).update(impact=impact)
    Place.objects.filter(checklist=case.checklist_id).delete()
    if place is not None:
        Place.objects.create(checklist_id=case.checklist_id, ticks=6, percentile=place, allowance=0)
    return case


def order(world, **filters):
    return list(cases_in_queue(world.counsellor, **filters))


def handle(world, case, priority=2, days=5):
    cases.update_case(world.counsellor, case, None, priority, world.school.today() + timedelta(days))
    return case


def test_new_cases_follow_the_rule_of_need(world):
    random = Random(3)
    given = [
        (random.choice([None, 0, 1, 2, 3]), random.choice([None, random.uniform(70, 100)])) for _ in range(20)
    ]
    needs = {flagged(world, *each): need(*each, 6) for each in given}
    assert order(world) == sorted(needs, key=lambda case: (-needs[case], case.pk))


def test_nobody_gets_lost_and_a_counsellors_priority_wins(world):
    low = handle(world, flagged(world, 3, 99), priority=3)
    low_and_overdue = handle(world, flagged(world, 0, 80), priority=3, days=-1)
    sample = Case.objects.create(student=world.add_student(), origin="sample", priority=3)
    in_hand, mild, with_news = flagged(world, 3, 99), flagged(world, 0, 85), flagged(world, 1, 85)
    cases.decide(world.counsellor, in_hand, "monitoring")
    answer(asking.ask_teacher(world.counsellor, with_news, "impact", world.teacher), Impact("unsure"))
    unmeasured, severe = flagged(world), flagged(world, 3, 99)
    concern = cases.raise_concern(world.teacher, world.add_student(), "Drifts off")
    overdue, high = handle(world, flagged(world, 0, 80), days=-1), handle(world, flagged(world, 0, 70), 1)
    expected = [
        high,
        overdue,
        severe,
        concern,
        unmeasured,
        with_news,
        mild,
        in_hand,
        sample,
        low_and_overdue,
        low,
    ]
    assert order(world) == expected


def test_an_upgrade_tells_a_chosen_priority_from_a_default(world):
    def sample():
        return Case.objects.create(student=world.add_student(), origin="sample", priority=3)

    drawn, lowered, lowered_and_taken = (
        sample(),
        handle(world, handle(world, sample(), 2), 3),
        handle(world, sample(), 2),
    )
    cases.update_case(world.counsellor, lowered_and_taken, world.counsellor, 3, drawn.due_on)
    high, _, low = (handle(world, flagged(world), priority) for priority in (1, 2, 3))
    Case.objects.update(priority_set=False)
    import_module("screening.migrations.0023_priority_set").mark_chosen(apps, None)
    assert set(Case.objects.filter(priority_set=True)) == {lowered, lowered_and_taken, high, low}


def test_a_samples_low_priority_stays_only_if_a_counsellor_chose_it(world):
    sample = Case.objects.create(student=world.student, origin="sample", priority=3)
    handle(world, handle(world, sample, 2), 3)
    assert world.flag().priority == Case.Priority.LOW


@pytest.mark.parametrize(
    ("ticked", "same_teacher", "said", "expected"),
    [
        (3, True, "no", 0),
        (3, False, "no", 3),
        (3, True, "yes", 3),
        (1, True, "yes", 1),
        (0, True, "yes", UNGRADED_YES),
        (None, False, "yes", UNGRADED_YES),
        (1, True, "unsure", 1),
        (None, True, "unsure", None),
    ],
)
def test_a_later_reply_counts_until_it_is_set_aside(world, ticked, same_teacher, said, expected):
    case, teacher = flagged(world, ticked), world.teacher if same_teacher else world.other_teacher
    asked = asking.ask_teacher(world.counsellor, case, "impact", teacher)
    answer(asked, Impact(said, said, said))
    assert queue_rows([case.pk])[0].impact == expected
    SetAside.objects.create(student=case.student, reply=asked.reply, by=world.counsellor)
    assert queue_rows([case.pk])[0].impact == ticked


def test_a_parents_full_form_counts_on_a_case_with_no_checklist(world):
    case = cases.raise_concern(world.teacher, world.student, "Drifts off")
    form = FullForm(ratings={item.key: 1 for item in FULL_ITEMS}, learning=1, friendships=3, daily_life=0)
    answer(asking.make_parent_link(world.counsellor, case)[0], Impact(), form)
    assert queue_rows([case.pk])[0].impact == 3


def test_a_second_full_form_replaces_the_first_until_it_is_set_aside(world):
    case = flagged(world)
    for step in (3, 1):
        ratings = {item.key: 1 for item in FULL_ITEMS}
        asked = asking.make_parent_link(world.counsellor, case)[0]
        answer(asked, Impact(), FullForm(ratings=ratings, learning=step, friendships=0, daily_life=0))
    assert queue_rows([case.pk])[0].impact == 1
    SetAside.objects.create(student=case.student, reply=asked.reply, by=world.counsellor)
    assert queue_rows([case.pk])[0].impact == 3


def test_a_row_says_why_and_who_has_replied(world, signed_in):
    case, third = flagged(world, 3, 97.6), world.staff("third", teaches=world.other_class)
    for teacher in (world.teacher, world.other_teacher):
        answer(asking.ask_teacher(world.counsellor, case, "impact", teacher), Impact("yes"))
    asking.ask_teacher(world.counsellor, case, "impact", third)
    asking.ask_teacher(
        world.counsellor, case, "re_rating", world.teacher, world.school.today() + timedelta(9)
    )
    table = signed_in(world.counsellor).get("/cases/").text.partition("<tbody>")[2]
    for words in ("a great deal", "6 of 13 items", "than 97 in 100", "2 of 3 replied. Waiting for Third"):
        assert words in table
    assert "Normal" not in table


def test_known_students_are_not_new_anywhere(world, signed_in):
    diagnosed, on_plan, ruled_out = world.students
    today = world.school.today()
    record_outcome(world.counsellor, diagnosed, True, "clinician", today)
    record_outcome(world.counsellor, ruled_out, True, "clinician", today - timedelta(9))
    record_outcome(world.counsellor, ruled_out, False, "clinician", today)
    earlier = cases.raise_concern(world.teacher, on_plan, "Drifts off")
    save_plan(world.counsellor, earlier, "Sit near the front")
    cases.decide(world.counsellor, earlier, "closed")
    *known, new = (world.flag(each) for each in world.students)
    assert (order(world), order(world, state="new"), order(world, state="known")) == (
        [new, *known],
        [new],
        known,
    )
    assert "New: 1\nKnown already, by a diagnosis or a support plan: 2" in _body(
        queue_counts(world.counsellor)
    )
    api = Api(world.counsellor)
    by_api = [
        sorted(api.ids(f"cases/?state=new{more}")) for more in ("&is_known=true", "&is_known=false", "")
    ]
    assert by_api == [[each.pk for each in part] for part in (known, [new], [*known, new])]
    assert [api.get(f"cases/{each.pk}/")["is_known"] for each in (*known, new)] == [True, True, False]
    client = signed_in(world.counsellor)
    for address in (f"/cases/{known[1].pk}/", f"/students/{on_plan.pk}/"):
        assert ">Known</span>" in client.get(address).text
    on_plan.enrolments.update(school_class=world.other_class)
    assert order(world, state="known") == known[:1]


def test_the_class_filter_keeps_to_one_school(world, signed_in):
    world.flag()
    other = cases.raise_concern(world.counsellor, world.add_student(school_class=world.other_class), "Quiet")
    far = SchoolClass.objects.create(school=world.other_school, name="Elm One")
    client = signed_in(world.counsellor)

    def listed(query):
        return [row.case for row in client.get(f"/cases/?{query}").context["rows"]]

    assert listed(f"school_class={world.other_class.pk}") == [other]
    assert "Elm One" not in client.get(f"/cases/?school_class={far.pk}").text
    world.counsellor.counselled_schools.add(world.other_school)
    assert listed(f"school_class={world.other_class.pk}") == [other]
    assert len(listed(f"school={world.school.pk}&school_class={far.pk}")) == 2


def link(response, text):
    return unescape(re.search(rf'href="([^"]+)">{text}<', response.text)[1])


@pytest.mark.parametrize("decision", ["monitoring", "closed"])
@pytest.mark.parametrize("filters", [{}, {"state": "new"}, {"search": "pupil"}])
def test_next_case_visits_each_case_once_whatever_is_decided(world, signed_in, filters, decision):
    made = [flagged(world, 3, 99 - number) for number in range(5)]
    client = signed_in(world.counsellor)
    page = client.get(link(client.post("/cases/", filters, follow=True), made[1].student.name))
    cases.decide(world.counsellor, made[3], "closed")
    visited = []
    while page.resolver_match.url_name == "case":
        visited.append(case := page.context["case"])
        address = f"/cases/{case.pk}/decision/{page.context['next_query']}"
        page = client.post(address, {"state": decision, "version": case.version}, follow=True)
        page = client.get(link(page, "Next case"), follow=True)
    assert visited == [made[1], made[2], made[4]]
    assert "last case in this list" in page.text and page.context["form"].filters == filters
