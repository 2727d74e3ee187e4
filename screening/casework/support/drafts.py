"""First drafts for a counsellor to edit. None names a condition or gives a result."""

from django.utils.translation import gettext, gettext_noop

from rules.goals import items_of_concern
from rules.strategies import strategies_for
from screening.models.accounts import User
from screening.models.cases import STILL_RELEVANT, Case, CaseEvent
from screening.models.checklists import FINISHED, Checklist
from screening.models.full_form import FullForm
from screening.models.schools import Student

_WHY_WE_WRITE: dict[str, str] = {
    Case.Origin.FLAG: (
        gettext_noop(
            "Our teachers fill in a short checklist about how children concentrate and settle in class. "
            "It suggests that %(child)s may be finding some of this harder than others of the same age."
        )
    ),
    Case.Origin.CONCERN: (
        gettext_noop(
            "We have noticed that %(child)s may be finding it harder than others of the same age "
            "to concentrate or settle in class."
        )
    ),
    Case.Origin.SAMPLE: (
        gettext_noop(
            "Our teachers fill in a short checklist about how children concentrate and settle in class. "
            "To check that it misses nobody, we take a second look at a few children chosen at random, "
            "and %(child)s is one of them. Nothing in the checklist prompted this letter."
        )
    ),
}
_GREETING = gettext_noop("Dear parent or carer of %(name)s,")
_CLOSING = gettext_noop("Yours sincerely,")
_SIGNED = gettext_noop("Counsellor, %(school)s")
_NOT_A_DIAGNOSIS = gettext_noop(
    "This is not a diagnosis. How a child manages in class depends on many things, including sleep, hearing, "
    "eyesight, worries and simply being young for the year."
)
_INVITATION = gettext_noop(
    "You know %(child)s best, and we would like to hear how things look at home. Please get in touch to "
    "arrange a conversation. You are welcome to see what we have recorded, and we will talk to you before "
    "suggesting any assessment outside school."
)


def letter(case: Case, counsellor: User) -> str:
    """In the active language."""
    student = case.student
    names = {"child": student.given_name, "name": student.name, "school": student.school.name}
    paragraphs = (_GREETING, _WHY_WE_WRITE[_reason_now(case)], _NOT_A_DIAGNOSIS, _INVITATION, _CLOSING)
    body = "\n\n".join(gettext(each) % names for each in paragraphs)
    return f"{body}\n\n{counsellor.name}\n{gettext(_SIGNED) % names}"


def plan(checklist: Checklist | None) -> str:
    return "\n".join(strategies_for(checklist.yes)) if checklist else ""


def suggested_goals(student: Student) -> list[str]:
    """Keys of the library, from the past year's checklists and full forms that have not been set aside."""
    since = student.school.today() - STILL_RELEVANT
    checklists = student.checklists.filter(FINISHED, rated_on__gte=since, set_aside=None)
    forms = FullForm.objects.filter(
        reply__invitation__case__student=student,
        reply__invitation__opens_on__gte=since,
        reply__set_aside=None,
    )
    return items_of_concern(checklists.values_list("yes", flat=True), forms.values_list("ratings", flat=True))


def referral(case: Case) -> str:
    return (
        f"We would be grateful for your opinion on {case.student.given_name}'s attention and activity, "
        "and on anything else that may explain what is described here."
    )


def _reason_now(case: Case) -> str:
    """A flag may have come or gone since the case opened, and a concern may have joined it."""
    if case.is_flagged:
        return Case.Origin.FLAG
    if case.origin == Case.Origin.SAMPLE and not case.events.filter(kind=CaseEvent.Kind.CONCERN).exists():
        return Case.Origin.SAMPLE
    return Case.Origin.CONCERN
