from datetime import timedelta
from random import Random

import pytest
from django.urls import reverse
from django.utils import timezone

from rules.items import ALL_ITEMS, pattern_of
from screening.audit import log
from screening.casework.second_look import asking
from screening.casework.support.documents import save_referral
from screening.casework.support.referral_summary import summary_of
from screening.checklists.paper import answers_from, code_of
from screening.consent.recording import record_consent
from screening.imports.past_records import export
from screening.models.answers import Answers, State
from screening.models.audit import LogEntry
from screening.models.cases import Case
from screening.models.checklists import Checklist
from screening.models.second_look import ParentLink, Reply
from screening.privacy.record import as_json, whole_record
from screening.refusal import Refused
from tests.support.api import Api
from tests.support.full_forms import POSTED

TYPED = "Given on paper, and typed in by Counsellor"
UNREVIEWED = "Some answers were given in Spanish. That wording is model-translated and unreviewed."


@pytest.fixture
def office(world, signed_in):
    return signed_in(world.counsellor)


@pytest.fixture
def type_class(world, office):
    def send(codes, **fields):
        said = {"teacher": world.teacher.pk, "given_how": "paper", "language": "es"}
        address = reverse("paper:type_class", args=[world.school_class.pk, world.window.pk])
        rows = {f"s{student.pk}": code for student, code in codes.items()}
        return office.post(address, said | rows | fields, follow=True).text

    return send


def type_form(client, case, side, **fields):
    said = {"given_how": "paper", "language": "en-gb", **POSTED, **fields}
    return client.post(reverse(f"paper:type_{side}", args=[case.pk]), said, follow=True).text


def referral_of(world, case):
    save_referral(world.counsellor, case, "Why")
    return summary_of(Case.objects.get(pk=case.pk))


def test_a_code_gives_back_the_answers_that_it_was_made_from():
    random = Random(1)
    for _ in range(300):
        answers = Answers.ticked(random.randint(0, ALL_ITEMS), State.FINISHED, random.choice([None, 0, 3]))
        assert answers_from(code_of(answers).lower()) == answers
    assert answers_from("b, a 2") == Answers.ticked(pattern_of(["careless", "sustain"]), State.FINISHED, 2)
    assert (answers_from(" "), answers_from("?")) == (Answers(), Answers(not_known=True))


@pytest.mark.parametrize("code", ["0", "N", "A4", "AX", "A12", "X1", "2A", "A?"])
def test_a_code_that_could_mean_two_things_is_refused(code):
    with pytest.raises(Refused):
        answers_from(code)


def test_a_printed_list_names_only_those_who_may_be_rated_and_is_logged(world, signed_in):
    record_consent(world.admin, [world.student.pk], screening=False, training=False)
    world.rate(world.students[1], ["fidgets"])
    page = signed_in(world.admin).get(reverse("paper:class", args=[world.school_class.pk])).text
    assert "Zuri" not in page and "Milo Brennan" in page and "Ines Castillo" in page
    logged = LogEntry.objects.filter(what=log.Kind.PAPER_FORM, by=world.admin)
    assert {each.student_id for each in logged} == {each.pk for each in world.students[1:]}


def test_a_typed_checklist_is_the_teachers_and_says_everywhere_who_typed_it(
    world, office, type_class, signed_in
):
    zuri, milo, ines = world.students
    assert "2 rows saved as Teacher" in type_class({zuri: "abcdeg2", milo: "x", ines: ""})
    checklist, case = zuri.checklists.get(), zuri.cases.get()
    assert (checklist.rater, checklist.typed_by, checklist.impact) == (world.teacher, world.counsellor, 2)
    assert milo.checklists.get().level and not ines.checklists.exists()
    assert LogEntry.objects.get(what=log.Kind.CHECKLIST, student=zuri).by == world.counsellor
    type_class({zuri: "abcdeg2"})
    assert zuri.checklists.get().version == 1
    for route, pk in (("casework:case", case.pk), ("casework:student", zuri.pk)):
        assert f"{TYPED}. Answered in Spanish." in office.get(reverse(route, args=[pk])).text
    history = reverse("checklists:history", args=[world.school_class.pk, world.window.pk, zuri.pk])
    assert TYPED in signed_in(world.teacher).get(history).text
    referral = referral_of(world, case)
    assert UNREVIEWED in referral["key"] and TYPED in str(dict(referral["sections"])["How given"])
    [row] = as_json(whole_record(world.counsellor, zuri, log.Action.VIEWED))["record"]["revision"]
    assert "Counsellor" in row["typed_by"] and "Teacher" in row["by"] and row["language"] == "es"
    exported = next(export.result_rows(world.counsellor, export.results(world.counsellor, None)))
    cells = dict(zip(export.HEADER, exported, strict=True))
    assert [cells[key] for key in ("rater_name", "given_how", "typed_by")] == [
        "Teacher",
        "paper",
        "Counsellor",
    ]

    world.rate(zuri, ["fidgets"])
    assert zuri.checklists.get().typed_by is None and checklist.revisions.get(version=1).typed_by


def test_typing_replaces_nothing_unseen_and_loses_nothing(world, type_class):
    zuri, milo, ines = world.students
    world.rate(zuri, ["fidgets"])
    page = type_class({zuri: "A1", milo: "AZ", ines: "B1"})
    assert "only they can change that" in page and 'value="AZ"' in page and "1 row saved" in page
    assert zuri.checklists.get().yes == pattern_of(["fidgets"])
    assert "changed after you opened the page" in type_class({ines: "C1"})
    type_class({ines: ""}, **{f"s{ines.pk}-was": "B1", f"s{ines.pk}-version": 1})
    assert ines.checklists.get().answers == Answers()
    assert 'value="D"' in type_class({milo: "D"}, teacher=world.other_teacher.pk)
    assert not Checklist.objects.filter(student=milo).exists()


@pytest.mark.parametrize("has_expired", [False, True])
def test_a_typed_form_takes_the_place_of_a_parents_link(world, office, client, has_expired):
    case = world.flag()
    asked, token = asking.make_parent_link(world.counsellor, case, "Mother")
    if has_expired:
        ParentLink.objects.update(expires_at=timezone.now() - timedelta(1))
    page = type_form(office, case, "home", link=asked.link_id, given_how="interpreter", language="other")
    assert "Given through an interpreter, and typed in by Counsellor. Answered in another language." in page
    assert Reply.objects.get().invitation.asked_of == "Mother"
    assert client.get(reverse("second_look:parent", args=[token])).status_code == 410
    assert "model-translated" not in referral_of(world, case)["key"]
    assert "answered or revoked since" in type_form(office, case, "home", link=asked.link_id)


def test_a_teachers_typed_form_answers_their_request_once(world, office):
    case = world.flag()
    asked = asking.ask_teacher(world.counsellor, case, "second_teacher", world.teacher)
    assert f"Teacher answered. {TYPED}" in type_form(office, case, "school", teacher=world.teacher.pk)
    assert "on the case already" in type_form(office, case, "school", teacher=world.teacher.pk)
    assert Reply.objects.get().invitation == asked


def test_the_api_says_who_gave_answers_and_who_typed_them(world, office, type_class):
    type_class({world.student: "ABCDEG"})
    type_form(office, world.student.cases.get(), "school", teacher=world.teacher.pk, given_how="phone")
    for path, rater, how in (("checklists", "rater", "paper"), ("full-forms", "teacher", "phone")):
        [row] = Api(world.counsellor).get(f"{path}/")["results"]
        assert (row[rater], row["typed_by"], row["given_how"]) == (world.teacher.pk, world.counsellor.pk, how)


def test_no_form_is_typed_without_consent(world, office):
    case = world.flag()
    record_consent(world.admin, [world.student.pk], screening=False, training=False)
    type_form(office, case, "home", parent_label="Father")
    assert not Reply.objects.exists() and not case.invitations.exists()


def test_a_reply_on_screen_records_its_language(world, client):
    case = world.flag()
    _, token = asking.make_parent_link(world.counsellor, case)
    client.post(reverse("second_look:parent", args=[token]), POSTED, headers={"Accept-Language": "es-MX"})
    assert Reply.objects.get().how_given == "Answered in Spanish."
    assert UNREVIEWED in referral_of(world, case)["key"]
