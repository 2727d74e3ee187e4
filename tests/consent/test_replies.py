"""Whose answer holds, when parents and the office all have a say."""

import random
import re
from datetime import timedelta

import pytest
from django.urls import reverse

from screening.checklists.newcomers import record_parents_yes
from screening.consent import replies
from screening.consent.letters import cancel_letter
from screening.consent.notice import wording_now
from screening.consent.recording import record_consent
from screening.models.consent import ANSWERS, ConsentRecord
from screening.models.schools import Student
from screening.privacy.erasure import erase
from screening.privacy.merging import merge_students
from screening.refusal import Refused
from screening.schools.students import add_student
from tests.support.api import Api
from tests.support.letters import held, letter_for, reply

YES, SCREENING_ONLY, NO = ANSWERS.values()
FATHER = ("Ben Abara", "father")


def disagreeing():
    return [student.given_name for student, _ in replies.disagreements(Student.objects.all())]


def test_a_parent_changes_their_mind_by_the_same_letter(world):
    letter = letter_for(world)
    for answer, name in [
        ("no", "Ada Abara"),
        ("both", "ada  ABARA"),
        ("both", "Ada Abara"),
        ("screening", "Ada Abara"),
    ]:
        reply(letter, answer, name)
        assert held(world.student) == ANSWERS[answer] and not disagreeing()
    assert ConsentRecord.objects.count() == 3


def test_an_old_page_sent_again_is_the_parents_last_word(world):
    letter = letter_for(world)
    for answer in ("no", "both", "no"):
        reply(letter, answer, csrfmiddlewaretoken=answer)
    assert held(world.student) == NO


def test_another_letter_can_withdraw_a_yes_but_not_lift_a_no(world):
    first, second = letter_for(world), letter_for(world)
    reply(first, "both"), reply(second, "no")
    assert held(world.student) == NO and not disagreeing()
    reply(first, "both")
    assert held(world.student) == NO and disagreeing() == ["Zuri"]


@pytest.mark.parametrize("refusal", ["no", "screening"])
def test_a_no_stands_against_every_yes_that_is_not_meant_to_replace_it(world, signed_in, refusal):
    letter, admin, api, pk = letter_for(world), signed_in(world.admin), Api(world.admin), world.student.pk
    yes = {"answer": "both", "dated": world.school.today()}
    reply(letter, refusal)
    reply(letter, "both", *FATHER)
    replies.enter_slip(world.admin, pk, "both")
    assert api.post("consent/", {"students": [pk], "screening": True, "training": True}, 201)["overruled"]
    record_consent(None, [pk], *YES, changed_minds=())
    admin.post(reverse("consent:rest", args=[world.school_class.pk]), yes)
    admin.post(
        reverse("consent:listed", args=[world.school.pk]), yes | {"students": "00001", "refusals_seen": ""}
    )
    assert "Tick this to replace it" in admin.post(reverse("consent:student", args=[pk]), yes).text
    with pytest.raises(Refused):
        record_parents_yes(world.teacher, world.school_class, pk)
    assert held(world.student) == ANSWERS[refusal]

    admin.post(reverse("consent:student", args=[pk]), yes | {"changed_mind": "on"})
    assert held(world.student) == YES and not disagreeing()


@pytest.mark.parametrize("answer", ANSWERS)
def test_a_reply_takes_the_place_of_a_teachers_yes_that_left_training_unasked(world, answer):
    record_parents_yes(world.teacher, world.school_class, world.student.pk)
    replies.undo_slip(world.admin, replies.enter_slip(world.admin, world.student.pk, answer))
    assert held(world.student) == SCREENING_ONLY
    reply(letter_for(world), answer)
    assert held(world.student) == ANSWERS[answer] and not disagreeing()


def test_screening_only_told_to_the_office_is_a_real_no(world):
    record_parents_yes(world.teacher, world.school_class, world.student.pk)
    record_consent(world.admin, [world.student.pk], *SCREENING_ONLY)
    reply(letter_for(world), "both")
    assert held(world.student) == SCREENING_ONLY and disagreeing() == ["Zuri"]


def test_a_tick_on_an_old_page_does_not_lift_a_no_that_came_since(world, signed_in):
    letter, admin = letter_for(world), signed_in(world.admin)
    address = reverse("consent:student", args=[world.student.pk])

    def say_yes(page):
        seen = re.search(r'name="last_seen" value="(\d+)"', page.text)[1]
        yes = {"answer": "both", "dated": world.school.today(), "changed_mind": "on"}
        return admin.post(address, yes | {"last_seen": seen})

    reply(letter, "screening")
    opened = admin.get(address)
    reply(letter, "no", *FATHER)
    warned = say_yes(opened)
    assert "after you opened this page" in warned.text and held(world.student) == NO
    assert say_yes(warned).status_code == 302 and held(world.student) == YES


def test_a_no_told_to_the_office_stands_against_a_yes_online_whatever_its_date(world):
    letter = letter_for(world)
    reply(letter, "both")
    record_consent(world.admin, [world.student.pk], *NO, world.school.today() - timedelta(9))
    reply(letter, "both", *FATHER)
    assert held(world.student) == NO and disagreeing() == ["Zuri"]


@pytest.mark.parametrize("keeping_first", [True, False])
def test_a_no_outlasts_a_merge_and_both_letters_go_on_working(world, keeping_first):
    first, second = world.students[:2]
    mothers, fathers = letter_for(world, first), letter_for(world, second)
    reply(mothers, "no")
    record_consent(world.admin, [second.pk], *YES)
    kept, other = (first, second) if keeping_first else (second, first)
    merge_students(world.admin, kept.pk, other.pk)
    assert reply(fathers, "both", *FATHER).status_code == reply(mothers, "no").status_code == 200
    assert held(kept) == NO


def test_a_no_outlasts_erasure_and_the_parents_name_does_not(world):
    reply(letter_for(world), "no")
    erase(world.admin, Student.objects.get(pk=world.student.pk))
    back = Student(school=world.school, roster_id="00001", given_name="Zuri", family_name="Abara")
    add_student(world.admin, back, world.school_class, None)
    assert held(back) == NO and not ConsentRecord.objects.exclude(parent_name="").exists()


def test_the_office_is_shown_a_disagreement_until_it_keeps_the_no(world, signed_in):
    letter, admin = letter_for(world), signed_in(world.admin)
    reply(letter, "no"), reply(letter, "both", *FATHER)
    address = reverse("consent:school", args=[world.school.pk])
    page = admin.get(address).text
    assert "Ada Abara (mother)" in page and "Ben Abara (father)" in page
    assert f"{address}#disagreements" in admin.get(reverse("home")).text
    keep = reverse("consent:keep_no", args=[world.student.pk, ConsentRecord.objects.latest("pk").pk])
    admin.post(keep)
    assert not disagreeing() and held(world.student) == NO
    reply(letter, "both", "Cy Abara", "guardian")
    admin.post(keep)
    assert disagreeing() == ["Zuri"]
    reply(letter, "both")
    assert held(world.student) == YES and not disagreeing()


def test_the_strictest_of_everyones_last_word_holds(world):
    chance, letter, last_words = random.Random(15), letter_for(world), {}
    for _ in range(45):
        who, answer = chance.choice(["Ada", "Ben", "slip", "undo", "admin"]), chance.choice(list(ANSWERS))
        slips = [each for each in last_words if isinstance(each, ConsentRecord)]
        if who == "admin":
            record_consent(
                world.admin, [world.student.pk], *ANSWERS[answer], changed_minds=[world.student.pk]
            )
            last_words = {each: said for each, said in last_words.items() if said == answer} | {who: answer}
        elif who == "slip":
            if slip := replies.enter_slip(world.admin, world.student.pk, answer):
                last_words[slip] = answer
        elif who != "undo":
            replies.answer_online(letter.row, answer, who, "carer", wording_now(world.school, "en-gb"))
            last_words[who] = answer
        elif slips:
            replies.undo_slip(world.admin, slips[-1])
            del last_words[slips[-1]]
        assert held(world.student) == min(map(ANSWERS.get, last_words.values()), default=(None, None))


@pytest.fixture
def send(world, signed_in):
    admin, address = signed_in(world.admin), reverse("consent:class", args=[world.school_class.pk])
    return lambda **sent: admin.post(address, sent, follow=True).text


def test_a_slip_is_entered_once_with_its_letters_wording_and_can_be_undone(world, send):
    letter = letter_for(world)
    assert "Recorded as no" in send(no=world.student.pk)
    assert "already recorded" in send(scanned=replies.slip_number(letter.row, "no"))
    slip = ConsentRecord.objects.get()
    assert slip.wording == letter.row.wording and held(world.student) == NO
    assert "an earlier “no” stands" in send(both=world.student.pk)
    send(undo=slip.pk)
    assert held(world.student) == YES and "already undone" in send(undo=slip.pk)
    listed = Api(world.admin).get("consent/")["results"]
    assert [(each["source"], each["language"], each["notice_version"]) for each in listed] == [
        ("slip", "en-gb", 0)
    ]


def test_undo_is_only_for_slips(world, send):
    reply(letter_for(world), "no")
    send(undo=ConsentRecord.objects.get().pk)
    assert held(world.student) == NO


def test_a_scan_finds_a_child_in_any_class_and_refuses_what_is_not_their_slip(world, send):
    child, mover = world.add_student(school_class=world.other_class), world.students[1]
    letter, lost, moved = letter_for(world, child), letter_for(world), letter_for(world, mover)
    cancel_letter(world.admin, lost.row)
    Student.objects.filter(pk=mover.pk).update(school=world.other_school)
    number = replies.slip_number(letter.row, "screening")
    mistyped = number[:-1] + str(9 - int(number[-1]))
    for scanned in (mistyped, "9" * 40, "", "\0", letter.link, letter.code):
        assert "not a slip" in send(scanned=scanned)
    assert "was cancelled" in send(scanned=replies.slip_number(lost.row, "both"))
    assert "another school" in send(scanned=replies.slip_number(moved.row, "both"))
    assert "left this class" in send(both=child.pk) and not ConsentRecord.objects.exists()
    send(scanned=number)
    assert held(child) == SCREENING_ONLY
