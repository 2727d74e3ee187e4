"""Acting on many cases at once, and a teacher answering about many students."""

import re
from datetime import timedelta
from html import unescape

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from screening.casework import bulk, cases
from screening.casework.second_look import asking, drafts
from screening.casework.second_look.answering import Impact, answer
from screening.casework.second_look.invitations import answerable
from screening.models.cases import OPEN, Case
from screening.models.mail import QueuedMail
from screening.models.privacy import SparedLeaver
from screening.models.schools import Student
from screening.models.second_look import RaterInvitation, Reply
from screening.refusal import Refused
from screening.web.casework.second_look.forms import ReplyForm


def shown():
    return dict(Case.objects.order_by("pk").values_list("pk", "version"))


def ticks(response):
    return re.findall(r'name="cases" value="([^"]+)"', response.text)


def test_asking_sends_each_teacher_one_email_and_names_what_it_skips(world, settings):
    settings.MAIL_CONFIGURED = True
    colleague = world.staff("colleague", teaches=world.school_class)
    asked, changed, left, first, second = (world.flag(world.add_student()) for _ in range(5))
    concern = cases.raise_concern(world.teacher, world.student, "Drifts off")
    asking.ask_teacher(world.counsellor, asked, "impact", world.teacher)
    QueuedMail.objects.all().delete()
    seen = shown()
    cases.decide(world.counsellor, changed, "referred")
    Student.objects.filter(pk=left.student_id).update(is_active=False)
    batch = bulk.ask(world.counsellor, seen, "impact")
    assert batch.skipped == {
        asked.pk: "Asked already: Teacher.",
        changed.pk: "It changed after you saw the list. Latest: Decision: refer for assessment.",
        left.pk: "This student has left the school.",
    }
    made = RaterInvitation.objects.exclude(case=asked).values_list("case", "teacher", "case__state")
    expected = [*((each, world.teacher) for each in (first, second, concern)), (concern, colleague)]
    assert sorted(made) == [(case.pk, teacher.pk, "gathering") for case, teacher in expected]
    assert sorted(QueuedMail.objects.values_list("to", flat=True)) == [colleague.email, world.teacher.email]
    assert len(bulk.ask(world.counsellor, shown(), "impact", every_teacher=True).cases) == 4


def test_another_schools_cases_are_neither_changed_nor_named(world, signed_in):
    case, client = world.flag(), signed_in(world.other_counsellor)
    for sent in ({}, {"confirmed": ""}):
        page = client.post("/cases/close/", {"cases": f"{case.pk}:0", **sent}, follow=True)
        assert bulk.OUT_OF_REACH in page.text and case.student.name not in page.text
    assert Case.objects.get().is_open


def test_all_that_match_means_those_that_were_counted(world, signed_in):
    for _ in range(32):
        Case.objects.create(student=world.add_student())
    client = signed_in(world.counsellor)
    everything = ticks(client.get("/cases/?state=new"))[0]
    latecomer = world.flag()
    asking_first = client.post("/cases/decide/?next=/cases/", {"cases": everything}, follow=True)
    assert "Decide 32 cases" in asking_first.text
    address, sent = asking_first.redirect_chain[0][0], {"cases": ticks(asking_first)[1:], "confirmed": ""}
    unfinished = client.post(address, sent | {"reason": "Talked over"})
    assert "Talked over" in unfinished.text and unfinished.text.count(" checked>") == 31
    assert (
        "Decision saved for 31 cases"
        in client.post(address, sent | {"state": "monitoring"}, follow=True).text
    )
    assert list(Case.objects.filter(state="new").order_by("pk"))[1:] == [latecomer]


@pytest.mark.parametrize("state", cases.DECISIONS)
def test_a_bulk_decision_has_the_effects_of_a_single_one(world, state):
    alone, together = (world.flag(each) for each in world.students[:2])
    for case in (alone, together):
        asking.ask_teacher(
            world.counsellor, case, "re_rating", world.teacher, world.school.today() + timedelta(70)
        )
    cases.decide(world.counsellor, alone, state, "Why")
    bulk.decide(world.counsellor, {together.pk: together.version}, state, "Why")

    def effects(case):
        case.refresh_from_db()
        history = [(each.summary, each.text) for each in case.events.order_by("pk")]
        return case.state, case.owner, case.due_on, case.is_open, bool(case.decided_at), case.version, history

    assert effects(together) == effects(alone)


def test_one_step_undoes_a_close_with_its_requests_and_drafts(world, signed_in):
    _, busy, _ = (world.flag(each) for each in world.students)
    asking.revoke(world.counsellor, asking.ask_teacher(world.counsellor, busy, "impact", world.other_teacher))
    link = asking.make_parent_link(world.counsellor, busy)[0]
    drafts.save(link, "a browser", {"comment": ["Half done"]})
    answer(asking.ask_teacher(world.counsellor, busy, "impact", world.teacher), Impact("yes"))
    kept = Case.objects.order_by("pk").values(
        "state", "owner", "due_on", "decided_at", "closed_at", "has_news"
    )
    before, client = list(kept.all()), signed_in(world.counsellor)
    page = client.post("/cases/close/", {"cases": ticks(client.get("/cases/")), "confirmed": ""}, follow=True)
    assert "Closed 3 cases" in page.text and not Case.objects.filter(OPEN) and not answerable()
    drafts.delete_stranded()
    undo = unescape(re.search(r'action="(/cases/reopen/[^"]+)"', page.text)[1])
    assert "Reopened 3 cases" in client.post(undo, {"cases": ticks(page), "confirmed": ""}, follow=True).text
    assert list(kept.all()) == before and list(answerable()) == [link] and link.drafts.exists()
    assert "Closed 3 cases" not in client.get(page.redirect_chain[-1][0]).text
    assert (
        "It is open already" in client.post(undo, {"cases": ticks(page), "confirmed": ""}, follow=True).text
    )


def test_a_student_never_gets_two_open_cases_from_reopening(world):
    for _ in range(2):
        cases.decide(world.counsellor, cases.raise_concern(world.teacher, world.student, "Hm"), "closed")
    batch = bulk.reopen(world.counsellor, shown())
    assert list(batch.skipped.values()) == ["This student has another open case."]
    assert Case.objects.get(OPEN).state == "gathering"


def test_a_close_that_would_erase_a_record_is_left_to_its_own_page(world):
    case, left_on = world.flag(), world.school.today() - timedelta(4000)
    Student.objects.filter(pk=case.student_id).update(is_active=False, left_on=left_on)
    SparedLeaver.objects.create(student=case.student, left_on=left_on)
    assert "erase" in bulk.decide(world.counsellor, shown(), "closed").skipped[case.pk]


def test_the_work_is_limited_and_its_queries_do_not_grow(world):
    def queries(more):
        Case.objects.all().delete()
        for _ in range(more):
            Case.objects.create(student=world.add_student())
        with CaptureQueriesContext(connection) as captured:
            bulk.ask(world.counsellor, shown(), "impact")
            bulk.decide(world.counsellor, shown(), "closed")
            assert len(bulk.reopen(world.counsellor, shown()).cases) == more
        return len(captured)

    queries(1)
    assert queries(2) == queries(12)
    with pytest.raises(Refused, match="at most 500"):
        bulk.decide(world.counsellor, dict.fromkeys(range(501), 0), "closed")


def test_a_partly_filled_page_sends_what_is_finished_and_keeps_the_rest(world, signed_in):
    done, half, unknown, ended, blank = (
        asking.ask_teacher(world.counsellor, world.flag(world.add_student()), "impact", world.teacher)
        for _ in range(5)
    )
    anothers = asking.ask_teacher(world.counsellor, world.flag(), "impact", world.other_teacher)
    long = asking.ask_teacher(world.counsellor, anothers.case, "re_rating", world.teacher)
    cases.decide(world.counsellor, ended.case, "closed")
    whole = {field.name: field.field.choices[0][0] for field in ReplyForm(None, "impact").impact_fields}
    entered = {
        **dict.fromkeys((done, ended, anothers), whole),
        half: {"learning": whole["learning"], "comment": "Tries hard"},
        unknown: {"not_known": "on"},
        blank: {"comment": ""},
    }
    sent = {f"s{asked.pk}-{name}": value for asked, each in entered.items() for name, value in each.items()}
    client = signed_in(world.teacher)
    page = client.post("/classes/questions/", sent, follow=True)
    assert dict(Reply.objects.values_list("invitation", "not_known")) == {done.pk: False, unknown.pk: True}
    said = [page.context[name] for name in ("unfinished", "too_late", "long")]
    assert (list(page.context["sent"]), said) == ([done, unknown], [[half], 2, [long]])
    later = client.get("/classes/questions/")
    assert [asked for asked, *_ in later.context["short"]] == [half, blank]
    assert "Tries hard" in later.text and later.text.count(" checked>") == 1
