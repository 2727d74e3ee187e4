"""What the raters' answers do and do not establish. It is no diagnosis, and changes no score."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from enum import StrEnum
from zoneinfo import ZoneInfo

from django.utils import timezone

from screening.models.checklists import Checklist
from screening.models.second_look import RaterInvitation, Reply, YesNoUnsure

# Difficulties count as present in a setting when someone there ticks at least this many items.
SEVERAL_ITEMS = 4
_MOST_NAMED = 2


class Status(StrEnum):
    ESTABLISHED = "Established"
    NOT_ESTABLISHED = "Not established"
    DISPUTED = "Raters differ"
    UNKNOWN = "Not known yet"


@dataclass(frozen=True)
class Finding:
    question: str
    status: Status
    because: str

    @property
    def tone(self) -> str:
        tones = {Status.ESTABLISHED: "level-review", Status.UNKNOWN: "", Status.DISPUTED: "warning"}
        return tones.get(self.status, "info")


@dataclass(frozen=True)
class Rater:
    """One column of the comparison: a checklist, answers about impact, or both."""

    name: str
    role: str
    checklist: Checklist | None = None
    reply: Reply | None = None

    @property
    def key(self) -> str:
        """Names these answers in an address."""
        return f"reply-{self.reply.pk}" if self.reply else f"checklist-{self.checklist and self.checklist.pk}"

    @property
    def kind(self) -> str:
        return self.reply.invitation.kind if self.reply else ""

    @property
    def teacher_id(self) -> int | None:
        if self.reply:
            return self.reply.invitation.teacher_id
        return self.checklist.rater_id if self.checklist else None

    @property
    def at_home(self) -> bool:
        return self.checklist is not None and self.checklist.source == Checklist.Source.PARENT

    @property
    def is_set_aside(self) -> bool:
        return hasattr(self.reply or self.checklist, "set_aside")

    @property
    def counts(self) -> bool:
        return not (self.is_set_aside or (self.reply and self.reply.not_known))

    def answered_on(self, zone: ZoneInfo) -> date:
        if self.checklist:
            return self.checklist.rated_on
        return (self.reply.answered_at if self.reply else timezone.now()).astimezone(zone).date()


def findings(raters: Sequence[Rater]) -> list[Finding]:
    # A re-rating shows whether support has helped, and so says nothing of how things first stood.
    first = [rater for rater in raters if rater.kind != RaterInvitation.Kind.RE_RATING]
    replies = [rater.reply for rater in first if rater.reply]
    return [_two_settings(first), _six_months(replies), _impairment(replies)]


def _two_settings(raters: Sequence[Rater]) -> Finding:
    """Two teachers are one setting."""
    statuses, because = set(), []
    for place, at_home in (("at school", False), ("at home", True)):
        counts = [r.checklist.yes.bit_count() for r in raters if r.checklist and r.at_home == at_home]
        if counts:
            statuses.add(_agreed([count >= SEVERAL_ITEMS for count in counts]))
            spread = " to ".join(map(str, sorted({min(counts), max(counts)})))
            because.append(f"{spread} of 13 items {place}")
        else:
            statuses.add(Status.UNKNOWN)
            because.append(f"no checklist {place}")
    weakest_first = (Status.NOT_ESTABLISHED, Status.UNKNOWN, Status.DISPUTED, Status.ESTABLISHED)
    status = next(each for each in weakest_first if each in statuses)
    return Finding("Two settings", status, f"{'; '.join(because).capitalize()}.")


def _six_months(replies: Sequence[Reply]) -> Finding:
    said = {
        answer: [r.invitation.asked_of for r in replies if r.six_months == answer] for answer in YesNoUnsure
    }
    because = " ".join(f"{answer.label}: {_in_brief(names)}." for answer, names in said.items() if names)
    status = _agreed([True] * len(said[YesNoUnsure.YES]) + [False] * len(said[YesNoUnsure.NO]))
    return Finding("Six months", status, because or "Nobody has said how long.")


def _impairment(replies: Sequence[Reply]) -> Finding:
    """Trouble in one area is enough, whatever others see elsewhere."""
    answers = [
        (area, answer)
        for reply in replies
        for area, answer in (
            ("learning", reply.learning),
            ("friendships", reply.friendships),
            ("the classroom" if reply.invitation.teacher_id else "home life", reply.daily_life),
        )
    ]
    if affected := dict.fromkeys(area for area, answer in answers if answer == YesNoUnsure.YES):
        return Finding("Impairment", Status.ESTABLISHED, f"Affects {', '.join(affected)}.")
    if any({r.learning, r.friendships, r.daily_life} == {YesNoUnsure.NO} for r in replies):
        return Finding("Impairment", Status.NOT_ESTABLISHED, "Nobody reports an effect.")
    return Finding("Impairment", Status.UNKNOWN, "Raters are unsure." if replies else "Nobody has said yet.")


def _in_brief(names: Sequence[str]) -> str:
    return ", ".join(names) if len(names) <= _MOST_NAMED else f"{len(names)} raters"


def _agreed(votes: Sequence[bool]) -> Status:
    if not votes:
        return Status.UNKNOWN
    return Status.ESTABLISHED if all(votes) else Status.DISPUTED if any(votes) else Status.NOT_ESTABLISHED
