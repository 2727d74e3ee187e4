"""One person's answers on one occasion, whichever questions they were asked."""

from dataclasses import dataclass
from datetime import date, datetime
from zoneinfo import ZoneInfo

from django.utils import timezone

from rules.full_form import Counts
from screening.models.answers import Impact
from screening.models.checklists import Checklist
from screening.models.full_form import FullForm
from screening.models.giving import Given
from screening.models.second_look import RaterInvitation, Reply, YesNoUnsure

AREAS = ("learning", "friendships", "daily_life")


@dataclass(frozen=True)
class Rater:
    """One column of a comparison: a full form, or else a 13-item checklist, answers about impact or both."""

    name: str
    # The classes through which a teacher teaches the student, or "At home".
    role: str
    checklist: Checklist | None = None
    reply: Reply | None = None
    # The same person has answered again, and counts once.
    is_replaced: bool = False
    # In how many later windows this teacher had flagged the student by then. Each starts their word afresh.
    times_reflagged: int = 0

    @property
    def key(self) -> str:
        """Names these answers in an address."""
        return f"reply-{self.reply.pk}" if self.reply else f"checklist-{self.checklist and self.checklist.pk}"

    @property
    def kind(self) -> str:
        return self.reply.invitation.kind if self.reply else ""

    @property
    def is_re_rating(self) -> bool:
        return self.kind == RaterInvitation.Kind.RE_RATING

    @property
    def teacher_id(self) -> int | None:
        if self.reply:
            return self.reply.invitation.teacher_id
        return self.checklist.rater_id if self.checklist else None

    @property
    def at_home(self) -> bool:
        imported = self.checklist is not None and self.checklist.source == Checklist.Source.PARENT
        return imported or self.kind == RaterInvitation.Kind.PARENT

    @property
    def person(self) -> int | str:
        return self.reply.invitation.person if self.reply else self.teacher_id or self.key

    @property
    def is_set_aside(self) -> bool:
        return hasattr(self.reply or self.checklist, "set_aside")

    @property
    def counts(self) -> bool:
        return not (self.is_set_aside or (self.reply and self.reply.not_known))

    @property
    def form(self) -> FullForm | None:
        """Has the ratings, duration, onset, medication, strengths and other concerns."""
        return getattr(self.reply, "full_form", None)

    @property
    def symptoms(self) -> Counts | None:
        return self.form.counts if self.form else None

    @property
    def comment(self) -> str:
        return self.reply.comment if self.reply else ""

    @property
    def given(self) -> list[Given]:
        return [each for each in (self.checklist, self.reply) if each]

    @property
    def given_at(self) -> datetime | None:
        if self.reply:
            return self.reply.answered_at
        return self.checklist.saved_at if self.checklist else None

    @property
    def how_given(self) -> str:
        return " ".join(dict.fromkeys(each.how_given for each in self.given if each.how_given))

    def impairment(self, area: str) -> str:
        """In words, for one of `AREAS`: graded on a full form, otherwise yes or no, and empty if unasked."""
        if self.form:
            return Impact(getattr(self.form, area)).label
        return self.replied(area)

    def replied(self, question: str) -> str:
        answer = getattr(self.reply, question, "")
        return YesNoUnsure(answer).label if answer else ""

    def answered_on(self, zone: ZoneInfo) -> date:
        if self.checklist:
            return self.checklist.rated_on
        return (self.reply.answered_at if self.reply else timezone.now()).astimezone(zone).date()
