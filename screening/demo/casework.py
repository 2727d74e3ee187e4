"""What the fictional counsellor has done so far."""

from datetime import timedelta
from itertools import cycle
from random import Random

from django.db.models import F

from rules.ruleset import Level
from rules.strategies import STRATEGIES
from screening.access import scope
from screening.casework import cases
from screening.casework.sampling import LARGEST_SAMPLE
from screening.casework.second_look import asking
from screening.casework.second_look.explanations import save_explanations
from screening.casework.support import drafts, plans
from screening.demo.children import Child
from screening.demo.findings import other_findings
from screening.demo.full_forms import gather_full_forms
from screening.models.accounts import User
from screening.models.cases import OPEN, Case, Outcome
from screening.models.checklists import Checklist
from screening.models.second_look import RaterInvitation

_SHARE_ASSESSED = {Level.REVIEW: 0.9, Level.WATCH: 0.6, Level.NO_CONCERN: 0.45}
_REASONS = {
    Case.State.GATHERING: "Need to know whether this gets in the way of learning.",
    Case.State.MONITORING: "Try support in class for six weeks before deciding on a referral.",
    Case.State.CLOSED: "Has settled since moving seats. The teacher has no further worries.",
    Case.State.REFERRED: "Long-standing, and the family would like an assessment.",
}


def follow_up(
    checklists: list[Checklist], children: dict[int, Child], counsellor: User, random: Random
) -> None:
    """Outcomes for most flagged children, a random sample, and others who were assessed with no case."""
    # The case that is worked through this term comes from this class, and is still to be assessed.
    elsewhere = [each for each in checklists if each.school_class and each.school_class.name != "3 Ash"]
    assessed = [each for each in elsewhere if random.random() < _SHARE_ASSESSED[Level(each.level)]]
    sample = random.sample([each for each in assessed if each.level != Level.REVIEW], LARGEST_SAMPLE)
    for checklist in assessed:
        decided, sampled = checklist.saved_at + timedelta(random.randint(3, 24)), checklist in sample
        case = None
        if sampled or checklist.level == Level.REVIEW:
            case = Case.objects.create(
                student=checklist.student,
                checklist=checklist,
                origin=Case.Origin.SAMPLE if sampled else Case.Origin.FLAG,
                sampled_in=checklist.window if sampled else None,
                state=Case.State.CLOSED,
                owner=counsellor,
                opened_at=checklist.saved_at,
                decided_at=decided,
                closed_at=decided,
            )
        confirmed = children[checklist.student_id].has_condition
        Outcome.objects.create(
            student=checklist.student,
            case=case,
            confirmed=confirmed,
            other_findings=other_findings(children[checklist.student_id]),
            source=Outcome.Source.CLINICIAN if confirmed else Outcome.Source.SCHOOL_ASSESSMENT,
            dated=decided.date() + timedelta(30),
            recorded_by=counsellor,
        )


def open_cases(
    checklists: list[Checklist], children: dict[int, Child], counsellor: User, random: Random
) -> None:
    """This term's flags: some untouched, the rest at each stage, and one worked all the way through."""
    flagged = [
        Case.objects.create(
            student=checklist.student,
            checklist=checklist,
            opened_at=checklist.saved_at,
            due_on=checklist.rated_on + timedelta(weeks=2),
        )
        for checklist in checklists
        if checklist.level == Level.REVIEW
    ]
    teacher = User.objects.get(email="teacher@demo.example")
    own = (
        Case.objects.filter(OPEN, checklist__rater=teacher)
        .order_by(F("student__outcomes__confirmed").asc(nulls_first=True), "pk")
        .first()
    )
    if own is None:
        student = scope.students_taught(teacher).order_by("pk")[0]
        own = cases.raise_concern(teacher, student, "Rarely finishes written work, and has begun to say so.")
    others = [case for case in flagged if case.pk != own.pk]
    random.shuffle(others)
    for case, state in zip(others[: len(others) * 2 // 3], cycle(_REASONS)):
        cases.decide(counsellor, case, state, _REASONS[state])
        if state == Case.State.GATHERING and case.checklist and case.checklist.rater:
            asking.ask_teacher(counsellor, case, RaterInvitation.Kind.IMPACT, case.checklist.rater)
    today = own.student.school.today()
    for days_late, case in enumerate(others[:2], 2):
        cases.update_case(counsellor, case, counsellor, Case.Priority.NORMAL, today - timedelta(days_late))
    asking.ask_teacher(counsellor, others[0], RaterInvitation.Kind.SECOND_TEACHER, teacher)
    for case in others[-2:]:
        asking.ask_teacher(counsellor, case, RaterInvitation.Kind.IMPACT, teacher)
    _work_through(own, counsellor, teacher, children[own.student_id], random)
    cases.update_case(counsellor, own, counsellor, Case.Priority.HIGH, today - timedelta(1))


def _work_through(case: Case, counsellor: User, teacher: User, child: Child, random: Random) -> None:
    gather_full_forms(case, counsellor, teacher, child, random)
    save_explanations(counsellor, case, {"sleep": "possible", "hearing": "unlikely", "vision": "unlikely"})
    cases.add_note(counsellor, case, "Spoke to the family, who will try an earlier bedtime.")
    cases.decide(counsellor, case, Case.State.MONITORING, _REASONS[Case.State.MONITORING])
    steps = drafts.plan(case.checklist) or STRATEGIES["instructions"]
    plans.save_plan(counsellor, case, steps, [plans.GoalDraft("Finishes the task that was set", 3, 7)])
    asking.ask_teacher(
        counsellor,
        case,
        RaterInvitation.Kind.RE_RATING,
        teacher,
        case.student.school.today() + timedelta(weeks=6),
    )
