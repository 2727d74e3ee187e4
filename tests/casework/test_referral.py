"""What the referral says, and that it prints on two pages."""

import random
import subprocess
from io import BytesIO

import pytest
from django.urls import reverse
from PIL import Image

from rules.full_form import FULL_KEYS
from rules.items import ALL_ITEMS
from screening.casework import cases
from screening.casework.case_file import CaseFile
from screening.casework.outcomes import record_outcome
from screening.casework.second_look import asking
from screening.casework.second_look.answering import Impact, answer
from screening.casework.second_look.comparison import SecondLook
from screening.casework.second_look.explanations import save_explanations
from screening.casework.support import documents
from screening.casework.support.fitting import CUT, Entry, fitted, lines_needed
from screening.casework.support.referral_background import comments_on
from screening.casework.support.referral_summary import summary_of
from screening.models.accounts import User
from screening.models.cases import Case, OtherFinding
from screening.models.checklists import Checklist
from screening.models.full_form import FullForm, OtherConcern
from screening.models.schools import School, SchoolLogo, Student
from screening.models.second_look import RaterInvitation
from screening.models.support import Disclosure
from screening.schools.letterhead import encode_logo, save_letterhead
from tests.support.browser import PHONE, assert_accessible
from tests.support.plans import HAND_UP, save_plan
from tests.support.progress import rate_weeks

PROSE = "Has found lessons hard for a year. "
GIVEN = {"recipient": "Dr Okafor", "purpose": "Assessment", "basis": "written_consent"}


def full_form(often=FULL_KEYS, **answers):
    usual = {"learning": 3, "friendships": 1, "daily_life": 2, "duration": "6_to_12_months"}
    ratings = {key: 2 * (key in often) for key in FULL_KEYS}
    return FullForm(ratings=ratings, onset="under_7", medication="no", **usual | answers)


def parent_says(world, case, label, ratings, comment=""):
    invitation = asking.make_parent_link(world.counsellor, case, label)[0]
    answer(invitation, Impact(comment=comment), ratings)
    return f"request {invitation.pk}"


def summary(world, case, comments=()):
    documents.save_referral(world.counsellor, case, "Please assess", comments=comments)
    return summary_of(Case.objects.get(pk=case.pk))


def said(summary, heading):
    return ["".join(entry) for entry in dict(summary["sections"]).get(heading, ())]


def logo(width=900):
    Image.new("RGB", (width, 200), "teal").save(file := BytesIO(), "PNG")
    return encode_logo(BytesIO(file.getvalue()))


def test_each_rater_has_counts_by_domain_whichever_form_they_had(world):
    case = world.flag()
    parent_says(world, case, "Aunt", ALL_ITEMS)
    form = full_form(
        ["avoids", "loses", "turn"], concerns=["reading", "mood"], strengths="Kind.\nDraws well."
    )
    parent_says(world, case, "Father", form)
    written = summary(world, case)
    rows = {question: answers[1:] for *_, rows in written["table"]["sections"] for question, answers in rows}
    counts = [counts[1:] for _, counts, _ in written["table"]["sections"][:2]]
    assert counts == [["8 of 8", "2 of 9"], ["5 of 5", "1 of 9"]]
    assert rows["Finds it hard to wait for their turn"] == ["", "2"]
    assert (rows["Learning"], rows["Age when it began"]) == (["", "A great deal"], ["", "Under 7"])
    assert said(written, "Strengths") == ["Father: Kind.\nDraws well."]
    assert said(written, "Other concerns") == ["Reading, mood: raised by Father."]
    assert written["shortened"] == []


def test_it_says_who_has_only_just_met_the_student(world):
    case = world.flag()
    answer(asking.ask_teacher(world.counsellor, case, "impact", world.teacher), Impact(known_six_weeks="no"))
    assert f"under six weeks. {world.teacher.name} had" in " ".join(
        said(summary(world, case), "Bear in mind")
    )


def test_support_tried_includes_earlier_plans_and_says_whether_teachers_saw_them(world):
    earlier = world.flag()
    save_plan(world.counsellor, earlier, "Sit near the front\nOne step at a time")
    cases.decide(world.counsellor, earlier, "closed")
    case = cases.raise_concern(world.teacher, world.student, "Again")
    for shared, standing in (
        (False, "no record that teachers saw"),
        (True, "see it now"),
        (False, "no longer"),
    ):
        save_plan(world.counsellor, case, "Movement breaks", shared=shared)
        latest, first = said(summary(world, case), "Support tried")
        assert standing in latest
        assert "\n• Sit near the front\n• One step at a time\nGoal: Puts a hand up" in first


def test_only_picked_comments_are_printed_and_ticks_survive_a_colleagues_save(world, signed_in):
    case, client = world.flag(), signed_in(world.counsellor)
    keys = [parent_says(world, case, "Aunt", 3, words) for words in ("First <b>", "Second", "Private")]
    summary(world, case)
    address, typed = reverse("support:edit_referral", args=[case.pk]), {"text": "Help", "comments": keys[:2]}
    stale = client.post(address, typed | {"version": 0})
    assert stale.context["form"]["comments"].value() == keys[:2] and "First &lt;b&gt;" in stale.text
    page = client.post(address, typed | {"version": 1}, follow=True).text
    assert "First &lt;b&gt;" in page and "Second" in page and "Private" not in page


def test_a_copy_keeps_the_letterhead_that_it_was_given_with(world, signed_in):
    save_letterhead(world.admin, world.school, "Old Road", "", logo())
    case = world.flag()
    summary(world, case)
    given = documents.record_disclosure(world.counsellor, case, **GIVEN, dated=world.school.today())
    save_letterhead(world.admin, world.school, "New Road", "", remove_logo=True)
    page = signed_in(world.counsellor).get(reverse("support:copy", args=[case.pk, given.pk])).text
    assert "Old Road" in page and SchoolLogo.objects.get().digest in page


def test_a_copy_from_the_one_page_layout_shows_whole(world, signed_in):
    words = [f"word{number}x" for number in range(18)]
    take = iter(words).__next__
    copy = {key: take() for key in ("dated", "student", "details", "author", "reason", "limits")} | {
        "findings": [{"question": take(), "status": take(), "because": take(), "tone": ""}],
        "table": {
            "raters": [{key: take() for key in ("name", "role", "dated", "ticked")}],
            "sections": [[take(), [[take(), [take()]]]]],
        },
        "raters_left_out": 2,
        "background": [[take(), [take()]]],
    }
    case = world.flag()
    old = Disclosure.objects.create(
        case=case, by=world.counsellor, dated=world.school.today(), copy=copy, **GIVEN
    )
    page = signed_in(world.counsellor).get(reverse("support:copy", args=[case.pk, old.pk])).text
    for shown in (page, old.copy_in_words):
        assert [each for each in [*words, "for space: 2"] if each not in shown] == []


@pytest.mark.parametrize("seed", range(30))
def test_fitted_text_is_whole_words_within_its_lines_and_every_cut_is_marked(seed):
    chance = random.Random(seed)

    def text():
        words = chance.choices(["a", "reading", "WWWWWW", "end.\n", "x" * 90], [9, 9, 2, 2, 0.1], k=300)
        return " ".join(words[: chance.choice([1, 8, 30, 300])])

    sections = [("Part", [Entry("Who:", text()) for _ in range(chance.choice([1, 2, 9]))]) for _ in range(6)]
    lines = chance.choice([20, 40, 4000])
    result = fitted(sections, 48, lines)
    assert sum(lines_needed("".join(e), 48, len(e.lead)) for _, entries in result for e in entries) <= lines
    for (_, entries), (_, kept) in zip(sections, result, strict=True):
        if not kept[-1].lead:
            assert f"{len(entries) - len(kept) + 1} more" in kept.pop().text
        for whole, printed in zip(entries, kept, strict=False):
            words = printed.text.removesuffix(CUT).split()
            assert words == whole.text.split()[: len(words)]
            assert printed.text.endswith(CUT) == (words != whole.text.split())
            assert lines < 4000 or not printed.text.endswith(CUT)


def pages_printed(page, folder):
    counts = []
    for paper in ("A4", "Letter"):
        page.pdf(format=paper, path=(pdf := folder / f"{paper}.pdf"))
        info = subprocess.run(["pdfinfo", pdf], capture_output=True, text=True, check=True).stdout
        counts.append(info.partition("Pages:")[2].split()[0])
    return counts


def test_a_short_referral_is_one_page(world, browse, tmp_path):
    case, page = world.flag(), browse(world.counsellor)
    summary(world, case)
    page.goto(reverse("support:referral", args=[case.pk]))
    assert pages_printed(page, tmp_path) == ["1", "1"]


def crowded_case(world, words, raters, longest_names):
    """Every text is as long as it may be."""

    def text(length):
        return (words * length)[:length].strip()

    def name(model, field):
        length = model._meta.get_field(field).max_length
        return ("Wilhelmina Vanderbilt-Okonkwo " * 9)[: length if longest_names else 29].strip()

    counsellor, today = world.counsellor, world.school.today()
    Student.objects.update(
        **{each: name(Student, each) for each in ("given_name", "family_name")},
        birth_date=today.replace(year=today.year - 15, month=8, day=1),
    )
    School.objects.update(name=name(School, "name"))
    save_letterhead(world.admin, world.school, name(School, "address"), "0" * 40, logo())
    case = world.flag()
    goals = [HAND_UP._replace(wording=f"{number} {text(148)}") for number in range(1 + (raters + 2) % 3)]
    plan = save_plan(counsellor, case, text(10_000), goals)
    rate_weeks(plan, world.teacher, [3, 4] * 20, daily=True)
    impact = Impact("yes", "no", "yes", "yes", "no", text(10_000))
    Checklist.objects.update(impact=3)
    answer(asking.ask_teacher(counsellor, case, "impact", world.teacher), impact)
    for number in range(raters):
        form = full_form(FULL_KEYS[number:], strengths=text(10_000), concerns=OtherConcern.values[number:])
        teacher = world.staff(f"teacher_{number}", teaches=world.other_class)
        answer(asking.ask_teacher(counsellor, case, "second_teacher", teacher), impact, form)
        rate_weeks(plan, teacher, [5, 4, 3], plan_used=number % 2 == 0, weeks_ago=3 * number)
        day, scale = today.replace(year=today.year - number, day=1), text(100)
        case.student.outside_scores.create(name=scale, score=text(200), dated=day, recorded_by=counsellor)
        record_outcome(counsellor, case.student, False, "clinician", day, other_findings=OtherFinding.values)
    parent_says(world, case, name(RaterInvitation, "parent_label"), full_form(), text(10_000))
    User.objects.update(name=name(User, "name"))
    RaterInvitation.objects.update(subject="Design and technology, Mathematics set 4, Tutor group 10 Willow")
    save_explanations(counsellor, case, {"sleep": "possible", "vision": "unlikely"})
    documents.save_referral(counsellor, case, text(700), comments=comments_on(SecondLook(CaseFile(case))))
    return case


@pytest.mark.parametrize(
    ("words", "raters", "longest_names"),
    [
        (PROSE, 12, False),
        (PROSE, 3, False),
        (PROSE, 2, False),
        ("WWWW MMMMMMMMMMMMMMMMMMM ", 12, True),
        ("Short\n", 1, True),
        ("Short\n", 7, False),
        ("Ребёнок часто шумит 注意力不集中 ", 4, False),
    ],
)
def test_the_worst_referral_is_two_pages_with_its_charts(
    world, browse, tmp_path, words, raters, longest_names
):
    case, page = crowded_case(world, words, raters, longest_names), browse(world.counsellor)
    page.goto(reverse("support:referral", args=[case.pk]))
    assert words != PROSE or case.referral.text in page.inner_text("main")
    assert "To stay on two pages" in page.inner_text("main")
    assert pages_printed(page, tmp_path) == ["2", "2"]
    page.set_viewport_size(PHONE)
    assert_accessible(page)
