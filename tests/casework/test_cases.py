"""Working a case: notes, decisions, outcomes, concerns, and two counsellors at once."""

from datetime import date, timedelta

import pytest
from django.urls import reverse
from django.utils import timezone

from screening.casework import cases, outcomes
from screening.models.audit import LogEntry
from screening.models.cases import Case
from screening.models.schools import Student
from screening.refusal import Refused, Stale
from screening.training.tally import tally_rows
from tests.support.threads import at_once
from tests.support.world import FLAGGED


def test_the_case_shows_the_answers_the_rule_and_its_version(world, signed_in):
    case = world.flag()
    page = signed_in(world.counsellor).get(reverse("casework:case", args=[case.pk])).text
    assert case.checklist.rule.sentence in page
    assert "Rule set version 1" in page
    assert page.count('class="yes"') == len(FLAGGED)
    assert LogEntry.objects.filter(by=world.counsellor, action="viewed", student=world.student).count() == 1


def test_a_decision_takes_ownership_and_is_dated_once(world):
    case = world.flag()
    cases.decide(world.counsellor, case, "gathering")
    assert (case.owner, case.decided_at) == (world.counsellor, None)
    cases.decide(world.counsellor, case, "monitoring")
    first = case.decided_at
    cases.decide(world.counsellor, case, "closed")
    assert case.decided_at == first and not case.is_open
    assert not world.student.outcomes.exists()


def test_monitoring_again_later_moves_the_due_date_on(world):
    case = world.flag()
    cases.decide(world.counsellor, case, "monitoring")
    case.events.update(at=timezone.now() - timedelta(weeks=7))
    Case.objects.update(due_on=timezone.localdate() - timedelta(weeks=1))
    cases.decide(world.counsellor, case, "monitoring")
    assert case.due_on == timezone.localdate() + timedelta(weeks=6)


def test_a_double_click_records_once(world, signed_in):
    case, client = world.flag(), signed_in(world.counsellor)
    for route, data in (
        ("note", {"text": "Line one\r\nLine two"}),
        ("outcome", {"confirmed": "no", "source": "clinician", "dated": timezone.localdate()}),
        ("decide", {"state": "closed", "version": 0}),
    ):
        statuses = [client.post(reverse(f"casework:{route}", args=[case.pk]), data).status_code for _ in "12"]
        assert statuses == [302, 302]
    assert case.events.count() == 3
    assert world.student.outcomes.get().confirmed is False


def test_the_second_counsellor_is_told_and_keeps_their_words(world, signed_in):
    case, colleague = world.flag(), world.staff("colleague", counsels=world.school)
    cases.decide(colleague, case, "referred", version=0)
    client, address = signed_in(world.counsellor), reverse("casework:decide", args=[case.pk])
    sent = {"state": "closed", "reason": "Has settled", "version": 0}
    response = client.post(address, sent)
    assert "refer for assessment" in response.context["form"].non_field_errors()[0]
    assert "Has settled" in response.text
    assert Case.objects.get().state == "referred"
    client.post(address, {**sent, "version": response.context["form"]["version"].value()})
    assert Case.objects.get().state == "closed"


def test_a_case_is_not_closed_over_a_concern_that_has_just_arrived(world):
    case = world.flag()
    cases.raise_concern(world.teacher, world.student, "Much worse this week")
    with pytest.raises(Stale):
        cases.decide(world.counsellor, case, "closed", version=0)


def test_a_note_from_a_stale_copy_overwrites_nothing(world):
    case = world.flag()
    cases.decide(world.counsellor, Case.objects.get(), "referred")
    cases.add_note(world.counsellor, case, "Rang home")
    assert Case.objects.get().state == "referred"


def test_reopening_never_makes_a_second_open_case(world):
    case = world.flag()
    cases.decide(world.counsellor, case, "closed")
    concern = cases.raise_concern(world.counsellor, world.student, "Parent rang")
    with pytest.raises(Refused, match="another open case"):
        cases.reopen(world.counsellor, case)
    cases.decide(world.counsellor, concern, "closed")
    cases.reopen(world.counsellor, case)
    assert case.is_open


def test_owner_priority_and_due_date_change_together(world, signed_in):
    case = world.flag()
    sent = {"owner": world.counsellor.pk, "priority": 1, "due_on": "2031-02-03", "version": 0}
    signed_in(world.counsellor).post(reverse("casework:handling", args=[case.pk]), sent)
    case.refresh_from_db()
    assert (case.owner, case.priority, case.due_on) == (world.counsellor, 1, date(2031, 2, 3))


def test_outsiders_are_refused_by_the_functions_too(world):
    case, today = world.flag(), timezone.localdate()
    for user in (world.other_counsellor, world.admin, world.other_teacher):
        for act, arguments in (
            (cases.add_note, (case, "Hello")),
            (cases.decide, (case, "closed")),
            (cases.raise_concern, (world.student, "Hello")),
            (outcomes.record_outcome, (world.student, True, "clinician", today)),
        ):
            with pytest.raises(Refused):
                act(user, *arguments)
        assert cases.assign(user, [case.pk], None) == 0
    assert not case.events.exists()


def test_a_teacher_cannot_tell_from_a_concern_whether_a_case_was_open(world, signed_in):
    flagged, unflagged = world.students[:2]
    world.flag(flagged)
    replies = []
    for student in (flagged, unflagged):
        address = reverse("casework:raise_concern", args=[student.pk])
        response = signed_in(world.teacher).post(address, {"reason": "Drifts off"}, follow=True)
        replies.append((response.redirect_chain, [str(each) for each in response.context["messages"]]))
        assert student.cases.get().events.get().text == "Drifts off"
    assert replies[0] == replies[1]


def test_a_concern_brings_the_latest_checklist_and_needs_consent(world):
    checklist = world.rate(world.student, FLAGGED[:2])
    assert cases.raise_concern(world.teacher, world.student, "Quiet, and lost").checklist == checklist
    Student.objects.update(screening_consent=False)
    with pytest.raises(Refused, match="consent"):
        cases.raise_concern(world.teacher, world.students[1], "Restless")


def test_an_existing_diagnosis_needs_no_case_and_a_mistake_can_be_removed(world, signed_in):
    world.rate(world.student)
    client = signed_in(world.counsellor)
    sent = {"confirmed": "yes", "source": "clinician", "dated": timezone.localdate() - timedelta(400)}
    assert (
        "ADHD confirmed"
        in client.post(reverse("casework:diagnosis", args=[world.student.pk]), sent, follow=True).text
    )
    assert not Case.objects.exists()
    assert tally_rows() == [(0, "no_concern", True, 1)]
    client.post(reverse("casework:remove_outcome", args=[world.student.outcomes.get().pk]))
    assert tally_rows() == [(0, "no_concern", None, 1)]


def test_a_known_diagnosis_is_shown_with_a_later_flag(world, signed_in):
    outcomes.record_outcome(world.counsellor, world.student, True, "clinician", timezone.localdate())
    case, client = world.flag(), signed_in(world.counsellor)
    assert "Has a diagnosis" in client.get("/cases/").text
    assert "has been assessed" in client.get(f"/cases/{case.pk}/").text


@pytest.mark.parametrize(
    ("source", "days", "message"),
    [("teacher", 0, "clinician"), ("clinician", 1, "future"), ("clinician", -9000, "born")],
)
def test_an_impossible_outcome_is_refused(world, source, days, message):
    with pytest.raises(Refused, match=message):
        outcomes.record_outcome(
            world.counsellor, world.student, True, source, timezone.localdate() + timedelta(days)
        )


def test_typed_text_stays_text(world, signed_in):
    case = cases.raise_concern(world.teacher, world.student, "<b>bold</b>")
    page = signed_in(world.counsellor).get(f"/cases/{case.pk}/").text
    assert "&lt;b&gt;bold" in page and "<b>bold" not in page


def test_an_outcome_is_not_recorded_over_a_colleagues_unseen_one(world, signed_in):
    case, today, client = world.flag(), world.school.today(), signed_in(world.counsellor)
    address = reverse("casework:outcome", args=[case.pk])
    sent = {"confirmed": "no", "source": "clinician", "dated": today}
    sent["version"] = client.get(address).context["form"]["version"].value()
    colleague = world.staff("colleague", counsels=world.school)
    outcomes.record_outcome(colleague, world.student, True, "clinician", today - timedelta(1))
    refused = client.post(address, sent)
    assert "Colleague recorded an outcome after" in refused.text and world.student.outcomes.count() == 1
    client.post(address, sent | {"version": refused.context["form"]["version"].value()})
    assert world.student.outcomes.count() == 2


def test_of_two_opposite_outcomes_at_once_one_is_refused(world, transactional_db):
    def record(counsellor, confirmed):
        try:
            return outcomes.record_outcome(
                counsellor, world.student, confirmed, "clinician", world.school.today()
            )
        except Refused as refusal:
            return refusal

    colleague = world.staff("colleague", counsels=world.school)
    results = at_once(lambda: record(world.counsellor, True), lambda: record(colleague, False))
    results.remove(world.student.outcomes.get())
    assert "has recorded the opposite" in str(*results)
