"""What a case opens with."""

from django.urls import reverse

from screening.casework import cases
from screening.casework.case_file import CaseFile
from screening.casework.outcomes import record_outcome
from screening.casework.second_look import asking
from screening.casework.second_look.answering import Impact, answer
from screening.casework.second_look.comparison import SecondLook
from screening.casework.second_look.explanations import save_explanations
from screening.models.cases import Outcome
from tests.support.full_forms import full_form
from tests.support.plans import save_plan


def test_the_impact_and_the_next_step_follow_the_work(world, signed_in):
    case, client = world.flag(), signed_in(world.counsellor)

    def page():
        case.refresh_from_db()
        return client.get(reverse("casework:case", args=[case.pk])).text

    assert "There is no second look yet." in page()
    asked, _ = asking.make_parent_link(world.counsellor, case)
    assert "Answers are still to come." in page()
    assert "has a week to finish, and their answers reopen the case" in page()
    answer(asked, Impact(), full_form(learning=3))
    assert "No more answers are awaited." in page()
    assert "Gets in the way a great deal." in page()
    cases.decide(world.counsellor, case, "monitoring")
    assert "No support plan is shared" in page()
    save_plan(world.counsellor, case, "Sit near the front.")
    assert "See whether the plan is helping" in page()
    cases.decide(world.counsellor, case, "referred")
    assert "record its outcome." in page()
    cases.decide(world.counsellor, case, "closed")
    assert "next-step" not in page()


def test_what_an_assessment_found_is_not_called_unchecked(world):
    case = world.flag()
    save_explanations(world.counsellor, case, {"sleep": "unlikely"})
    record_outcome(world.counsellor, world.student, False, "clinician", world.school.today())
    Outcome.objects.update(other_findings=["learning", "hearing_vision", "autism"])
    assert SecondLook(CaseFile(case)).explanations == [
        ("Found by an assessment", ["A learning difficulty", "Hearing or vision"]),
        ("Unlikely", ["Sleep"]),
        ("Not checked", ["Language", "Anxiety", "Life events"]),
    ]
