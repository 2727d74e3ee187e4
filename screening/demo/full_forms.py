"""Fictional full forms and outside scores, for the case that is worked all the way through."""

from dataclasses import replace
from datetime import timedelta
from random import Random

from screening.casework.second_look import asking
from screening.casework.second_look.answering import Impact, answer
from screening.casework.second_look.outside_scores import add_score
from screening.casework.second_look.typing_in import type_full_form
from screening.demo.children import Child
from screening.models.accounts import User
from screening.models.cases import Case
from screening.models.full_form import Duration, FullForm, Onset, OtherConcern, OutsideScore
from screening.models.giving import Giving, Way
from screening.models.second_look import RaterInvitation

_MARKED = 1.7


def gather_full_forms(case: Case, counsellor: User, teacher: User, child: Child, random: Random) -> None:
    # Most flags are false ones, and this child goes on to be referred.
    child = replace(child, traits=dict.fromkeys(child.traits, _MARKED))

    def form(learning: int, duration: str, onset: str, concerns: list[str], strengths: str = "") -> FullForm:
        return FullForm(
            ratings=child.ratings(random),
            learning=learning,
            friendships=random.randrange(2),
            daily_life=learning,
            duration=duration,
            onset=onset,
            medication="no",
            concerns=concerns,
            strengths=strengths,
        )

    kind = RaterInvitation.Kind.SECOND_TEACHER
    in_class = form(
        3, Duration.UP_TO_A_YEAR, Onset.UNSURE, [OtherConcern.WRITING], "Kind, and full of ideas."
    )
    seen = Impact(known_six_weeks="yes", comment="Does far better one to one.")
    answer(asking.ask_teacher(counsellor, case, kind, teacher), seen, in_class)
    colleague = asking.teachers_at(case.student.school_id).exclude(pk=teacher.pk)[0]
    elsewhere = form(1, Duration.UNSURE, Onset.UNSURE, [])
    answer(asking.ask_teacher(counsellor, case, kind, colleague), Impact(known_six_weeks="yes"), elsewhere)
    at_home = form(2, Duration.OVER_A_YEAR, Onset.UNDER_7, [OtherConcern.ANXIETY], "Loves building things.")
    said = Impact(comment="Homework takes all evening. Sleeps badly most weeks.")
    type_full_form(case, Giving("es", Way.PAPER, counsellor), said, at_home, parent_label="Mother")
    day = case.student.school.today() - timedelta(weeks=3)
    add_score(
        counsellor, case.student, OutsideScore.Kind.SCALE, "SDQ hyperactivity", "8 of 10", day, "Mother"
    )
    add_score(counsellor, case.student, OutsideScore.Kind.ATTAINMENT, "Reading, standard score", "96", day)
