"""A case's raters side by side."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

from django.utils.formats import date_format

from rules.items import ITEMS, Domain
from screening.casework.case_file import CaseFile
from screening.casework.delivery import why_unreachable
from screening.casework.second_look import evidence, explanations
from screening.casework.second_look.asking import teachers_at
from screening.casework.second_look.form_table import IMPAIRMENT_ROWS, form_table
from screening.casework.second_look.rater import Rater
from screening.models.answers import Impact
from screening.models.cases import STILL_RELEVANT
from screening.models.checklists import Checklist
from screening.models.second_look import UNNAMED_PARENT, RaterInvitation, Reply
from screening.schools.ages import age_on

Kind = RaterInvitation.Kind
_IMPACT_ROWS = IMPAIRMENT_ROWS | {"six_months": "Six months or more"}
Rows = list[tuple[str, list[str]]]


class SecondLook:
    def __init__(self, file: CaseFile) -> None:
        self.file = file
        self.school = file.student.school

    @cached_property
    def invitations(self) -> list[RaterInvitation]:
        of_reply = ("checklist", "set_aside", "full_form", "typed_by")
        related = ("teacher", "link", "email", *(f"reply__{each}" for each in of_reply))
        return list(self.file.case.invitations.select_related(*related).order_by("pk"))

    @cached_property
    def outstanding(self) -> list[tuple[RaterInvitation, str]]:
        """Each with what keeps it from being answered, if anything does."""
        waiting = [each for each in self.invitations if not (hasattr(each, "reply") or each.revoked_at)]
        return [(each, self._obstacle(each)) for each in waiting]

    def _obstacle(self, invitation: RaterInvitation) -> str:
        if invitation.link and invitation.link.has_expired:
            return "Link expired"
        if self.file.not_rateable or invitation.school_id != self.school.pk:
            return "Stopped"
        if invitation.teacher and invitation.teacher_id not in self._teacher_ids:
            return "No longer teaches here"
        return why_unreachable(invitation.teacher) if invitation.teacher else ""

    @cached_property
    def _teacher_ids(self) -> set[int]:
        return set(teachers_at(self.school.pk).values_list("pk", flat=True))

    @property
    def _imported_from_parents(self) -> list[Checklist]:
        from_parents = (each for each in self.file.checklists if each.source == Checklist.Source.PARENT)
        return [each for each in from_parents if not hasattr(each, "reply")]

    @cached_property
    def imported_too_old(self) -> list[Checklist]:
        opened_on = self.file.case.opened_at.astimezone(self.school.zone).date()
        return [each for each in self._imported_from_parents if opened_on - each.rated_on > STILL_RELEVANT]

    @cached_property
    def respondents(self) -> list[Rater]:
        """Every set of answers beyond the class checklists, whether or not it counts."""
        imported = [each for each in self._imported_from_parents if each not in self.imported_too_old]
        everyone = [Rater(UNNAMED_PARENT, "At home, imported", each) for each in imported] + [
            Rater(each.asked_of, _role(each), each.reply.checklist, each.reply)
            for each in self.invitations
            if hasattr(each, "reply")
        ]
        rated = [each for each in everyone if each.counts and each.kind not in (Kind.IMPACT, Kind.RE_RATING)]
        return [
            replace(each, role=f"{each.role}, earlier answers", is_replaced=True)
            if each in rated and any(_replaces(other, each) for other in rated)
            else each
            for each in everyone
        ]

    @property
    def replies(self) -> list[Reply]:
        """Those that count."""
        return [
            each.reply for each in self.respondents if each.reply and each.counts and not each.is_replaced
        ]

    @cached_property
    def raters(self) -> list[Rater]:
        return [each for each in self.columns if not each.is_replaced]

    @cached_property
    def columns(self) -> list[Rater]:
        """With replaced answers too. A teacher's latest answers about impact join their checklist."""
        raters = [
            self._in_its_turn(
                Rater(each.rater.name if each.rater else "Earlier record", _subject(each), each)
            )
            for each in self.file.class_checklists
        ]
        for respondent in (self._in_its_turn(each) for each in self.respondents if each.counts):
            if own := [i for i, rater in enumerate(raters) if _shares_column(respondent, rater)]:
                raters[own[0]] = replace(raters[own[0]], reply=respondent.reply)
            else:
                raters.append(respondent)
        return raters

    def _in_its_turn(self, rater: Rater) -> Rater:
        windows = {
            flag.window_id
            for flag in self.file.later_flags
            if flag.rater_id == rater.teacher_id and rater.given_at and flag.saved_at <= rater.given_at
        }
        return replace(rater, times_reflagged=len(windows))

    @property
    def findings(self) -> list[evidence.Finding]:
        born = self.file.student.birth_date
        return evidence.findings(self.raters, age_on(born, self.school.today()) if born else None)

    @property
    def explanations(self) -> list[tuple[str, list[str]]]:
        found = self.file.outcomes[0].other_findings if self.file.outcomes else None
        return explanations.by_verdict(self.file.case, found or ())

    @cached_property
    def form_table(self) -> dict[str, Any] | None:
        return form_table(self.columns, self.file.student)

    @cached_property
    def checklist_table(self) -> dict[str, Any]:
        """The 13 items and the short questions, for second_look/raters.html."""
        raters = [rater for rater in self.columns if not rater.form]
        columns = [
            {
                "name": rater.name,
                "role": rater.role,
                "dated": date_format(rater.answered_on(self.school.zone)),
                "how_given": rater.how_given,
                "ticked": str(rater.checklist.yes.bit_count()) if rater.checklist else "",
            }
            for rater in raters
        ]
        return {"raters": columns, "sections": _sections(raters)}


def _sections(raters: Sequence[Rater]) -> list[tuple[str, Rows]]:
    """Headed groups of (question, each rater's answer). An empty answer was not asked for."""
    sections = []
    checklists = [rater.checklist for rater in raters]
    if any(checklists):
        for domain in Domain:
            items = [item for item in ITEMS if item.domain is domain]
            rows = [(item.label, [_ticked(each, item.bit) for each in checklists]) for item in items]
            sections.append((domain.capitalize(), rows))
    impacts = [
        "" if each is None or each.impact is None else Impact(each.impact).label for each in checklists
    ]
    if any(impacts):
        sections.append(("Impact of the ticked items", [("Gets in the way", impacts)]))
    if any(rater.reply for rater in raters):
        rows = [(label, [rater.replied(name) for rater in raters]) for name, label in _IMPACT_ROWS.items()]
        sections.append(("Impact and duration", rows))
    return sections


def _replaces(later: Rater, earlier: Rater) -> bool:
    """An import does not say which parent answered. Only two of one day are known to be two people."""
    if later.reply and earlier.reply:
        is_fuller_or_later = (bool(later.form), later.reply.pk) > (bool(earlier.form), earlier.reply.pk)
        return later.person == earlier.person and is_fuller_or_later
    if earlier.reply or not later.at_home:
        return False
    days = [each.checklist.rated_on for each in (later, earlier) if each.checklist]
    return bool(later.reply) or days[0] > days[1]


def _shares_column(respondent: Rater, rater: Rater) -> bool:
    is_impact = respondent.kind == Kind.IMPACT
    return (
        is_impact
        and not (rater.is_re_rating or rater.form or rater.is_replaced)
        and respondent.teacher_id == rater.teacher_id
        and respondent.times_reflagged == rater.times_reflagged
    )


def _ticked(checklist: Checklist | None, bit: int) -> str:
    return "" if checklist is None else "Yes" if checklist.yes & bit else "No"


def _role(invitation: RaterInvitation) -> str:
    if invitation.kind == Kind.PARENT:
        return "At home"
    subject = invitation.subject or "Teacher"
    return f"{subject}, re-rating" if invitation.kind == Kind.RE_RATING else subject


def _subject(checklist: Checklist) -> str:
    return checklist.school_class.name if checklist.school_class else "Class checklist"
