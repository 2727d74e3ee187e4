"""The words of a row of the queue."""

from dataclasses import dataclass
from typing import Any

from screening.casework import queue
from screening.casework.places import current_place
from screening.casework.queue_order import UNGRADED_YES
from screening.models.answers import Impact
from screening.models.second_look import RaterInvitation
from screening.web.casework.queue_forms import as_ticks

IMPACT_WORDS: dict[float, str] = {
    UNGRADED_YES: "Gets in the way",
    Impact.NOT_AT_ALL: "Does not get in the way",
    Impact.A_LITTLE: "Gets in the way a little",
    Impact.QUITE_A_LOT: "Gets in the way quite a lot",
    Impact.A_GREAT_DEAL: "Gets in the way a great deal",
}


@dataclass(frozen=True)
class Row:
    # As `queue.queue_rows` annotates it.
    case: Any
    requests: list[RaterInvitation]

    @property
    def known(self) -> str:
        return self.case.known_for if self.case.is_open else ""

    @property
    def tick(self) -> str:
        return as_ticks({self.case.pk: self.case.version})

    @property
    def headline(self) -> str:
        if self.case.setback:
            return self.case.get_setback_display()
        if self.case.impact is not None:
            return IMPACT_WORDS[self.case.impact]
        return "Impact not given" if self.case.origin == "flag" else self.case.get_origin_display()

    @property
    def is_serious(self) -> bool:
        return bool(self.case.setback) or (self.case.impact or 0) >= Impact.QUITE_A_LOT

    @property
    def details(self) -> list[str]:
        case, said = self.case, []
        if case.setback and case.impact is not None:
            said.append(IMPACT_WORDS[case.impact])
        if case.origin != "flag" and case.impact is not None:
            said.append(case.get_origin_display())
        if case.has_concern and case.origin != "concern":
            said.append("Concern raised")
        if case.flag_removed:
            said.append("Flag since removed")
        elif case.flagged_again:
            said.append("Flagged again in a later window")
        elif case.checklist and case.checklist.level:
            also = ", also flagged" if case.is_flagged and case.origin != "flag" else ""
            said.append(f"{case.checklist.yes.bit_count()} of 13 items{also}")
            window = case.checklist.window
            place = current_place(case.checklist, case.student.school_id, window and window.school_id)
            if place and place.ticks and (above := min(int(place.percentile), 99)):
                said.append(f"Higher than {above} in 100 students")
        return said

    @property
    def replied(self) -> str:
        """Counts people. A teacher has replied once all their requests are answered; a parent, their last."""
        people = {each.person for each in self.requests}
        return f"{len(people) - len(self._awaited)} of {len(people)} replied" if people else ""

    @property
    def waiting_for(self) -> str:
        names = list(self._awaited.values())
        if len(names) > 2:
            return f"Waiting for {names[0]} and {len(names) - 1} others"
        return f"Waiting for {' and '.join(names)}" if names else ""

    @property
    def _awaited(self) -> dict[object, str]:
        asked = {each.pk if each.teacher_id else each.person: each for each in self.requests}.values()
        return {each.person: each.asked_of for each in asked if not each.is_answered}  # type: ignore[attr-defined]


def rows_for(case_ids: list[int]) -> list[Row]:
    requests = queue.requests_out(case_ids)
    return [Row(case, requests.get(case.pk, [])) for case in queue.queue_rows(case_ids)]
