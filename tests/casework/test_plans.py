"""Goals, versions, ending a plan, starting one without a flag, and the report card."""

from random import Random

import pytest
from django.urls import reverse

from rules.full_form import FULL_KEYS
from rules.goals import GOALS, items_of_concern
from rules.items import pattern_of
from screening.casework import cases
from screening.casework.support import plans, sharing
from screening.casework.support.plans import GoalDraft
from screening.consent.recording import record_consent
from screening.models.cases import Case
from screening.models.goals import Goal
from screening.models.support import SupportPlan
from screening.privacy.merging import merge_students
from screening.refusal import Refused, Stale
from tests.support.api import Api
from tests.support.plans import FINISHES, GOAL_FIELDS, HAND_UP, save_plan


def sent_as_shown(client, address, **changes):
    form = client.get(address).context["form"]
    values = {field.name: field.value() for field in form}
    shown = {name: value for name, value in values.items() if value is not None and value is not False}
    return client.post(address, shown | changes)


def running(plan):
    return list(plan.goals.filter(ended_on=None).values_list("pk", "wording"))


def test_the_library_covers_every_item_and_leads_with_what_raters_saw_most():
    assert tuple(GOALS) == FULL_KEYS
    form = dict.fromkeys(FULL_KEYS, 1) | {"turn": 3, "talks": 2}
    assert items_of_concern([pattern_of(["loses", "talks"])], [form]) == ["talks", "turn", "loses"]


@pytest.mark.parametrize(
    "goals",
    [
        [],
        [GoalDraft(f"Goal {each}", 1, 2) for each in range(4)],
        [GoalDraft("Waits", 7, 7)],
        [GoalDraft("Waits", 3, 11)],
        [GoalDraft(" ", 3, 7)],
        [GoalDraft("Waits", 3, 7), GoalDraft("waits.", 1, 2)],
        [GoalDraft("Manages her ADHD", 3, 7)],
    ],
)
def test_bad_goals_are_refused_and_open_no_case(world, goals):
    with pytest.raises(Refused):
        plans.start_plan(world.counsellor, world.student, "Steps", goals)
    assert not Case.objects.exists()


def test_whatever_is_saved_no_version_changes_and_a_wording_keeps_its_goal(world):
    random, case, said, ids = Random(14), world.flag(), [], {}
    for _ in range(25):
        wordings = random.sample("ABCDE", random.randint(1, 3))
        goals, text = [GoalDraft(each, 2, random.randint(7, 8)) for each in wordings], random.choice("xy")
        plan = save_plan(world.counsellor, case, text, goals, shared=random.random() < 0.8)
        now = (text, sorted(each[:3] for each in goals))
        if said[-1:] != [now]:
            said.append(now)
        assert all(ids.setdefault(wording, pk) == pk for pk, wording in running(plan))
        assert sorted(wording for _, wording in running(plan)) == sorted(wordings)
    assert said == [
        (each.text, sorted((goal["wording"], goal["baseline"], goal["target"]) for goal in each.goals))
        for each in plan.versions.all()
    ]


def test_new_words_make_a_new_goal_unless_they_are_a_correction(world, signed_in):
    plan = save_plan(world.counsellor, world.flag(), goals=[GoalDraft("Wiats", 0, 7)])
    client, address = signed_in(world.counsellor), reverse("support:edit_plan", args=[plan.case_id])
    first = plan.goals.get().pk
    sent_as_shown(client, address, wording_1="Waits", same_1="on")
    assert running(plan) == [(first, "Waits")]
    sent_as_shown(client, address, wording_1="Shares")
    assert running(plan)[0][0] != first and Goal.objects.get(pk=first).ended_on == world.school.today()
    sent_as_shown(client, reverse("support:bring_back", args=[plan.case_id, 1]))
    assert running(plan) == [(first, "Wiats")] and plan.versions.count() == 4


def test_only_counsellors_read_earlier_versions(world, signed_in):
    case = world.flag()
    save_plan(world.counsellor, case, "Old steps", [FINISHES])
    plan = save_plan(world.counsellor, case, "New steps")
    old = signed_in(world.counsellor).get(reverse("support:plan_version", args=[case.pk, 1])).text
    assert "Old steps" in old and FINISHES.wording in old and "New steps" not in old
    taught = signed_in(world.teacher).get(reverse("support:shared_plan", args=[plan.pk])).text
    assert HAND_UP.wording in taught and not any(each in taught for each in ("Old steps", FINISHES.wording))


def test_an_ended_plan_keeps_its_ratings_and_can_start_again(world, signed_in):
    plan, client = save_plan(world.counsellor, world.flag()), signed_in(world.counsellor)
    goal = plan.goals.get()
    goal.ratings.create(teacher=world.teacher, period=world.school.today(), value=5)
    sent_as_shown(client, reverse("support:end_plan", args=[plan.case_id]), reason="Settled")
    assert not sharing.goals_to_rate(world.teacher) and not sharing.plans_shared_with(world.teacher)
    assert HAND_UP.wording in client.get(reverse("support:plan", args=[plan.case_id])).text
    with pytest.raises(Stale, match="was ended"):
        save_plan(world.counsellor, plan.case, version=plan.version)
    sent_as_shown(client, reverse("support:edit_plan", args=[plan.case_id]))
    assert sharing.goals_to_rate(world.teacher).get() == goal and goal.ratings.get().value == 5


def test_a_plan_starts_from_the_students_page_with_no_flag(world, signed_in):
    client, address = signed_in(world.counsellor), reverse("support:start_plan", args=[world.student.pk])
    assert address in client.get(reverse("casework:student", args=[world.student.pk])).text
    refused = sent_as_shown(client, address, text="My steps", goal_1="turn", baseline_1=6, target_1=4)
    assert "higher than its baseline" in refused.text and "My steps" in refused.text
    assert not Case.objects.exists()
    sent_as_shown(client, address, text="My steps", **GOAL_FIELDS)
    case = Case.objects.get()
    assert (case.origin, case.state, case.owner) == ("plan", "monitoring", world.counsellor)
    assert sharing.goals_to_rate(world.teacher).get().library_key == "blurts"
    cases.decide(world.counsellor, case, "closed")
    late = client.post(address, {"text": "From an old tab", "version": 0, **GOAL_FIELDS})
    assert "saved this plan after" in late.text and "From an old tab" in late.text
    assert Case.objects.count() == 1


def test_no_plan_starts_without_consent(world):
    record_consent(world.admin, [world.student.pk], screening=False, training=False)
    with pytest.raises(Refused):
        plans.start_plan(world.counsellor, world.student, "Steps", [HAND_UP])


def test_a_new_case_leads_to_the_plan_that_is_still_running(world, signed_in):
    plan = save_plan(world.counsellor, world.flag())
    cases.decide(world.counsellor, plan.case, "closed")
    later = cases.raise_concern(world.teacher, world.student, "Again")
    response = signed_in(world.counsellor).get(reverse("support:plan", args=[later.pk]))
    assert response.url == reverse("support:plan", args=[plan.case_id])


def test_a_merge_leaves_teachers_one_plan_even_from_a_closed_case(world):
    earlier, later = (save_plan(world.counsellor, world.flag(each)) for each in world.students[:2])
    cases.decide(world.counsellor, later.case, "closed")
    merge_students(world.admin, *(each.pk for each in world.students[:2]))
    assert sharing.goals_to_rate(world.teacher).get().plan == earlier
    assert SupportPlan.objects.get(pk=later.pk).ended_on and Goal.objects.count() == 2


def test_the_report_card_holds_the_goals_and_nothing_else(world, signed_in):
    plan = save_plan(world.counsellor, world.flag(), "Private steps", [HAND_UP, FINISHES], rhythm="daily")
    client, address = signed_in(world.teacher), reverse("support:shared_card", args=[plan.pk])
    card = client.get(address).text.partition("<article")[2].partition("</article")[0]
    assert all(each in card for each in (HAND_UP.wording, "aiming for 8", "After lunch", world.school.name))
    assert not any(each in card.lower() for each in ("private", "adhd", "diagnos", "counsellor", "plan"))
    assert "Wednesday" in client.get(address, {"rows": "weekly"}).text


def test_goals_in_the_api(world):
    plan, api, teacher = save_plan(world.counsellor, world.flag()), Api(world.counsellor), Api(world.teacher)
    first, new = plan.goals.get().pk, {"student": world.student.pk, "baseline": 2, "target": 6}
    api.post(f"goals/{first}/end/", status=422)
    api.post("goals/", new, 400)
    api.post("goals/", new | {"student": world.students[1].pk, "wording": "Waits"}, 422)
    api.post("goals/", new | {"library_key": "blurts"}, 422)
    teacher.post("goals/", new | {"library_key": "turn"}, 403)
    added = api.post("goals/", new | {"library_key": "turn"}, 201)
    assert (added["wording"], added["plan"], added["rhythm"]) == (GOALS["turn"], plan.pk, "weekly")
    api.patch(f"goals/{first}/", {"target": 2}, 422)
    assert api.patch(f"goals/{first}/", {"target": 9})["target"] == 9
    for _ in "12":
        assert api.post(f"goals/{first}/end/")["ended_on"] == str(world.school.today())
    assert teacher.ids("goals/") == api.ids("goals/?is_running=true") == [added["id"]]
    assert len(api.ids(f"goals/?student={world.student.pk}")) == 2 and plan.versions.count() == 4
