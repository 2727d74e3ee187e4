"""Full forms, one to a row, with the item columns that `score --form full` reads."""

from collections.abc import Iterator

from django.db.models import QuerySet

from rules.full_form import FULL_KEYS, Counts
from screening.access import scope
from screening.audit import log
from screening.imports.past_records.export import IMPACTS, OUTCOME_AND_CONSENT, STUDENT, Row, describe
from screening.models.accounts import User
from screening.models.full_form import FullForm
from screening.models.schools import Student
from screening.models.second_look import RaterInvitation
from screening.models.windows import Window

_AREAS = ("learning", "friendships", "daily_life")
_HISTORY = ("duration", "onset", "medication")
HEADER = (
    *STUDENT,
    *("class", "rated_on", "rater", "rater_name"),
    *FULL_KEYS,
    *Counts._fields,
    *(f"impact_on_{area}" for area in _AREAS),
    *_HISTORY,
    "other_concerns",
    *OUTCOME_AND_CONSENT,
    *("other_findings", "given_how", "typed_by", "language"),
)
_RATERS: dict[str, str] = {
    RaterInvitation.Kind.PARENT: "parent",
    RaterInvitation.Kind.RE_RATING: "teacher (re-rating)",
}
_CASE = "reply__invitation__case"


def full_forms(counsellor: User, window: Window | None) -> QuerySet[FullForm]:
    """A form has no window of its own, so it goes by that of its case's checklist."""
    forms = FullForm.objects.filter(
        reply__invitation__case__student__in=scope.students_counselled(counsellor), reply__set_aside=None
    )
    return forms.filter(reply__invitation__case__checklist__window=window) if window else forms


def full_form_rows(counsellor: User, forms: QuerySet[FullForm]) -> Iterator[Row]:
    """The export is logged now, and leaves out any student who is first rated while it is being sent."""
    described = describe(Student.objects.filter(pk__in=forms.values(f"{_CASE}__student")))
    log.record(counsellor, log.Action.EXPORTED, log.Kind.RESULTS, described)
    ordered = forms.select_related(
        f"{_CASE}__student__school", "reply__invitation__teacher", "reply__typed_by"
    ).order_by(*(f"{_CASE}__student__{each}" for each in ("school__name", "family_name", "pk")), "pk")
    return (
        _row(form, *described[student_id])
        for form in ordered.iterator()
        if (student_id := form.reply.invitation.case.student_id) in described
    )


def _row(form: FullForm, who: Row, outcome_and_consent: Row, other_findings: str | None) -> Row:
    reply, asked = form.reply, form.reply.invitation
    rated_on = reply.answered_at.astimezone(asked.case.student.school.zone).date()
    return (
        *who,
        *(asked.subject, rated_on, _RATERS.get(asked.kind, "teacher"), asked.asked_of),
        *(form.ratings[key] for key in FULL_KEYS),
        *form.counts,
        *(IMPACTS[getattr(form, area)] for area in _AREAS),
        *(getattr(form, f"get_{name}_display")().lower() for name in _HISTORY),
        form.concerns_in_words.lower(),
        *outcome_and_consent,
        *(other_findings, reply.given_how, reply.typed_by and reply.typed_by.name, reply.language),
    )
