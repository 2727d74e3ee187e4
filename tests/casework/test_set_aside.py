"""Mistaken answers, a parent's imported checklist, and the copy of a referral that was given out."""

from datetime import timedelta

import pytest
from django.urls import reverse

from rules import store
from rules.items import ALL_ITEMS
from screening.casework import cases
from screening.casework.case_file import CaseFile
from screening.casework.context import cautions_for
from screening.casework.second_look import asking
from screening.casework.second_look.answering import Impact, answer
from screening.casework.second_look.comparison import SecondLook
from screening.casework.second_look.set_aside import set_aside
from screening.casework.support import documents
from screening.casework.support.referral_summary import summary_of
from screening.checklists.saving import fill_in
from screening.models.answers import Answers
from screening.models.cases import Case
from screening.models.checklists import Checklist
from screening.models.support import Disclosure

YES = Impact("yes", "yes", "yes", "yes", "no", "Meant her brother")
GIVEN = {"recipient": "Dr Okafor", "purpose": "Assessment", "basis": "written_consent"}


@pytest.fixture
def case(world):
    case = world.flag()
    documents.save_referral(world.counsellor, case, "Please assess")
    return case


def look(case):
    return SecondLook(CaseFile(Case.objects.get(pk=case.pk)))


def add_answers(world, case, kind, days_ago=30):
    if kind == "imported":
        rated_on = world.school.today() - timedelta(days_ago)
        checklist = Checklist(student=case.student, source="parent", rated_on=rated_on)
        fill_in(checklist, Answers(ALL_ITEMS, ALL_ITEMS), store.active_version(), None)
        checklist.save()
    elif kind == "parent":
        answer(asking.make_parent_link(world.counsellor, case, "Aunt")[0], YES, ALL_ITEMS)
    else:
        teacher = world.other_teacher if kind == "second_teacher" else world.teacher
        answer(
            asking.ask_teacher(world.counsellor, case, kind, teacher),
            YES,
            None if kind == "impact" else ALL_ITEMS,
        )


@pytest.mark.parametrize("kind", ["parent", "imported", "impact", "second_teacher", "re_rating"])
def test_answers_set_aside_count_nowhere_until_they_are_put_back(world, case, signed_in, kind):
    def all_that_counts():
        now = look(case)
        return summary_of(now.file.case), now.file.bars, cautions_for(now.file, now.replies)

    client, without = signed_in(world.counsellor), all_that_counts()
    add_answers(world, case, kind)
    with_them, (rater,) = all_that_counts(), look(case).respondents
    assert with_them != without
    cases.decide(world.counsellor, case, "closed")

    for _ in "12":
        page = client.post(
            reverse("second_look:set_aside", args=[case.pk, rater.key]),
            {"reason": "Wrong child"},
            follow=True,
        )
    assert all_that_counts() == without and "Put back" in page.text
    assert case.events.get(what="set_aside").text == "Wrong child"
    record = client.get(reverse("privacy:record_json", args=[case.student_id])).json()["record"]
    assert record["setaside"][0]["reply"] == (record["request"][0]["id"] if rater.reply else None)
    assert (">Set aside<" in client.get(f"/students/{case.student_id}/").text) == (kind != "impact")

    for _ in "12":
        client.post(reverse("second_look:put_back", args=[case.pk, rater.key]))
    assert all_that_counts() == with_them
    assert case.events.filter(what="put_back").count() == 1


def test_one_case_cannot_set_aside_the_answers_of_another(world, case, signed_in):
    add_answers(world, case, "parent")
    address = reverse(
        "second_look:set_aside", args=[world.flag(world.students[1]).pk, look(case).respondents[0].key]
    )
    assert signed_in(world.counsellor).post(address).status_code == 404


def test_a_parents_imported_checklist_is_a_second_setting_unless_it_is_old(world, case, signed_in):
    add_answers(world, case, "imported", days_ago=400)
    assert look(case).findings[0].status == "Not known yet"
    assert "over a year older" in signed_in(world.counsellor).get(f"/cases/{case.pk}/").text
    add_answers(world, case, "imported")
    assert look(case).findings[0].status == "Reported by 1 teacher and 1 parent"


def test_a_parents_reply_to_an_earlier_case_is_not_taken_for_an_import(world, case):
    add_answers(world, case, "parent")
    cases.decide(world.counsellor, case, "closed")
    assert look(cases.raise_concern(world.teacher, world.student, "Again")).respondents == []


def test_a_disclosure_keeps_the_summary_as_it_was_given(world, case, signed_in):
    def paper(address):
        return client.get(address).text.partition("<article")[2].partition("</article>")[0]

    client, today = signed_in(world.counsellor), reverse("support:referral", args=[case.pk])
    add_answers(world, case, "parent")
    given = paper(today)
    disclosure = documents.record_disclosure(world.counsellor, case, **GIVEN, dated=world.school.today())
    set_aside(world.counsellor, case, look(case).respondents[0])
    documents.save_referral(world.counsellor, case, "Other words")

    assert "Aunt" in given and "Aunt" not in paper(today)
    assert paper(reverse("support:copy", args=[case.pk, disclosure.pk])) == given
    record = client.get(reverse("privacy:record", args=[case.student_id])).text
    assert "Please assess" in record and "Aunt (At home" in record
    again = documents.record_disclosure(world.counsellor, case, **GIVEN, dated=world.school.today())
    assert again != disclosure and again.copy["reason"] == "Other words"


def test_a_summary_that_changed_after_printing_is_not_kept_unawares(world, case, signed_in):
    client = signed_in(world.counsellor)
    version = client.get(reverse("support:referral", args=[case.pk])).context["version"]
    add_answers(world, case, "parent")
    address = reverse("support:disclosure", args=[case.pk], query={"version": version})
    sent = {
        **GIVEN,
        "dated": world.school.today(),
        "version": client.get(address).context["form"]["version"].value(),
    }
    refused = client.post(address, sent)
    assert "has changed since" in refused.text and "Aunt" in refused.text and not case.disclosures.exists()
    client.post(address, sent | {"version": refused.context["form"]["version"].value()})
    assert "Aunt" in case.disclosures.get().copy_in_words


def test_an_earlier_disclosure_says_that_it_has_no_copy(world, case, signed_in):
    earlier = Disclosure.objects.create(case=case, by=world.counsellor, dated=world.school.today(), **GIVEN)
    client = signed_in(world.counsellor)
    for route, pk in (
        ("casework:case", case.pk),
        ("support:referral", case.pk),
        ("privacy:record", case.student_id),
    ):
        assert "before copies were kept" in client.get(reverse(route, args=[pk])).text
    assert client.get(reverse("support:copy", args=[case.pk, earlier.pk])).status_code == 404
