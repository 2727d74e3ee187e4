"""The support plan, the letter and the referral."""

from datetime import timedelta

import pytest
from django.urls import reverse
from django.utils import timezone

from screening.casework import cases, sampling
from screening.casework.second_look import asking
from screening.casework.second_look.answering import Impact, answer
from screening.casework.support import documents, drafts, sharing
from screening.models.audit import LogEntry
from screening.models.cases import Case
from screening.models.schools import Enrolment
from screening.refusal import Refused
from tests.support.plans import GOAL_FIELDS, save_plan


def test_a_teacher_sees_the_plan_and_nothing_else_of_the_case(world, signed_in):
    case = world.flag()
    cases.add_note(world.counsellor, case, "Private matter")
    plan = save_plan(world.counsellor, case, "- Sit near the front\n\n• One step at a time")
    response = signed_in(world.teacher).get(reverse("support:shared_plan", args=[plan.pk]))
    assert plan.steps == ["Sit near the front", "One step at a time"]
    assert "One step at a time" in response.text
    for secret in ("Private matter", "/cases/", "Review", "Flagged"):
        assert secret not in response.text


def test_a_plan_outlasts_its_case_until_it_is_replaced_or_the_student_moves_on(world):
    def shared():
        return [plan.text for plan in sharing.plans_shared_with(world.teacher)]

    case = world.flag()
    save_plan(world.counsellor, case, "First", shared=False)
    assert shared() == []
    save_plan(world.counsellor, case, "First")
    cases.decide(world.counsellor, case, "closed")
    assert shared() == ["First"]
    save_plan(world.counsellor, cases.raise_concern(world.teacher, world.student, "Again"), "Second")
    assert shared() == ["Second"]
    Enrolment.objects.update(ended_on=timezone.localdate())
    assert shared() == []


@pytest.mark.parametrize("kind", ["plan", "letter", "referral"])
def test_one_counsellor_does_not_overwrite_another_unawares(world, signed_in, kind):
    case, colleague = world.flag(), world.staff("colleague", counsels=world.school)
    address, client = reverse(f"support:edit_{kind}", args=[case.pk]), signed_in(world.counsellor)
    signed_in(colleague).post(address, {**GOAL_FIELDS, "text": "Theirs", "version": 0})
    response = client.post(address, {**GOAL_FIELDS, "text": "My own words", "version": 0})
    assert "Colleague saved this" in response.text and "My own words" in response.text
    assert getattr(Case.objects.get(), kind).text == "Theirs"
    client.post(
        address,
        {**GOAL_FIELDS, "text": "My own words", "version": response.context["form"]["version"].value()},
    )
    assert getattr(Case.objects.get(), kind).text == "My own words"


def test_the_draft_letter_is_neutral_and_gives_the_reason_that_holds_now(world):
    def reason():
        letter = drafts.letter(Case.objects.get(), world.counsellor)
        assert "not a diagnosis" in letter
        assert not any(word in letter.lower() for word in ("adhd", "disorder", "flag", "symptom"))
        return [words for words in ("at random", "We have noticed", "It suggests") if words in letter]

    student = world.add_student("{child}")
    world.rate(student)
    sampling.draw_sample(world.counsellor, world.window)
    assert reason() == ["at random"]
    cases.raise_concern(world.teacher, student, "Drifts off")
    assert reason() == ["We have noticed"]
    world.flag(student)
    assert reason() == ["It suggests"]
    world.rate(student)
    assert reason() == ["We have noticed"]


def test_a_reason_that_is_too_long_is_handed_back_whole(world, signed_in):
    client, address = signed_in(world.counsellor), reverse("support:edit_referral", args=[world.flag().pk])
    refused = client.post(address, {"text": "word " * 200 + "ending", "version": 0}).text
    assert "at most 700" in refused and "ending" in refused and "maxlength" not in refused
    assert client.post(address, {"text": "A line\r\n" * 100, "version": 0}).status_code == 302


def test_the_referral_leaves_out_notes_and_comments(world, signed_in):
    case = world.flag()
    cases.add_note(world.counsellor, case, "Private matter")
    answer(asking.make_parent_link(world.counsellor, case, "Aunt")[0], Impact(comment="In confidence"), 3)
    documents.save_referral(world.counsellor, case, "Please assess")
    page = signed_in(world.counsellor).get(reverse("support:referral", args=[case.pk])).text
    assert "Please assess" in page and "Aunt" in page
    assert "Private matter" not in page and "In confidence" not in page


def test_a_disclosure_refers_the_case_and_is_logged_without_its_details(world):
    case, today = world.flag(), timezone.localdate()
    details = ("Dr Okafor", "Assessment", "written_consent")
    with pytest.raises(Refused, match="future"):
        documents.record_disclosure(world.counsellor, case, *details, today + timedelta(1))
    with pytest.raises(Refused, match="Write the referral"):
        documents.record_disclosure(world.counsellor, case, *details, today)
    documents.save_referral(world.counsellor, case, "Please assess")
    for _ in "12":
        documents.record_disclosure(world.counsellor, case, *details, today)
    assert (case.state, case.disclosures.get().recipient) == ("referred", "Dr Okafor")
    assert LogEntry.objects.get(action="exported").what == "referral summary"
