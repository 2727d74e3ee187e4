"""Everything that a case's history can say. Events keep a kind's value for good, so none may change."""

from datetime import date
from enum import StrEnum
from typing import Any, Self

from django.utils.formats import date_format

from rules.wording import Translate
from rules.wording import gettext_noop as _
from screening.models.accounts import Standing

# Why a teacher cannot see what they are sent.
OBSTACLES: dict[str, str] = {
    Standing.NOT_INVITED: _("Not invited"),
    Standing.EXPIRED: _("Invitation expired"),
    Standing.INVITED: _("Has never signed in"),
    Standing.LEFT: _("Has left"),
}


class Event(StrEnum):
    """A stored value, its sentence, and the `CaseEvent.Kind` that it is filed under."""

    sentence: str
    filed_under: str

    def __new__(cls, value: str, sentence: str = "", filed_under: str = "update") -> Self:
        event = str.__new__(cls, value)
        event._value_, event.sentence, event.filed_under = value, sentence, filed_under
        return event

    NOTE = "note", _("Note"), "note"
    CONCERN = "concern", _("Concern raised"), "concern"
    GATHERING = "gathering", _("Decision: gather more information"), "decision"
    MONITORING = "monitoring", _("Decision: support in school and monitor"), "decision"
    REFERRED = "referred", _("Decision: refer for assessment"), "decision"
    CLOSED = "closed", _("Decision: close the case"), "decision"
    FLAGGED = "flagged", _("A class checklist flagged the student"), "flag"
    FLAG_REOPENED = "flag_reopened", _("Reopened: a correction brought the flag back"), "flag"
    STILL_FLAGGED = "still_flagged", _("Answers corrected. They still flag the student"), "correction"
    IMPACT_NOT_AT_ALL = "impact_not_at_all", _("Impact changed to “not at all”"), "correction"
    IMPACT_A_LITTLE = "impact_a_little", _("Impact changed to “a little”"), "correction"
    IMPACT_QUITE_A_LOT = "impact_quite_a_lot", _("Impact changed to “quite a lot”"), "correction"
    IMPACT_A_GREAT_DEAL = "impact_a_great_deal", _("Impact changed to “a great deal”"), "correction"
    IMPACT_REMOVED = "impact_removed", _("A correction removed the answer about impact"), "correction"
    FLAG_BACK = "flag_back", _("A correction brought the flag back"), "correction"
    ONE_FLAG_REMOVED = (
        "one_flag_removed",
        _("A correction removed one flag. Another still stands"),
        "correction",
    )
    FLAG_REMOVED = "flag_removed", _("A correction removed the flag"), "correction"
    WITHDRAWN = "withdrawn", _("Withdrawn: a correction removed the flag"), "correction"
    NOT_FLAGGED = "not_flagged", _("A class checklist was filled in, without a flag")
    REOPENED = "reopened", _("Reopened")
    REOPENED_FOR_ANSWERS = "reopened_for_answers", _("Reopened: answers arrived after it was closed")
    CLOSING_UNDONE = "closing_undone", _("Closing undone")
    RESTORED = "restored", _("Request to {rater} restored")
    ASSIGNED = "assigned", _("Assigned to {owner}")
    UNASSIGNED = "unassigned", _("Owner removed")
    HIGH = "high", _("High priority")
    NORMAL = "normal", _("Normal priority")
    LOW = "low", _("Low priority")
    DUE = "due", _("Due {day}")
    CONFIRMED = "confirmed", _("Outcome recorded: ADHD confirmed")
    NOT_CONFIRMED = "not_confirmed", _("Outcome recorded: ADHD not confirmed")
    OTHER_FINDINGS = "other_findings", _("Outcome changed: what else was found")
    OUTCOME_REMOVED = "outcome_removed", _("Outcome removed as a mistake")
    EXPLANATIONS = "explanations", _("Other explanations updated")
    PLAN_SAVED = "plan_saved", _("Support plan saved, not shared")
    PLAN_UNSEEN = "plan_unseen", _("Support plan saved. No teacher can see it yet")
    PLAN_PART_SHARED = "plan_part_shared", _("Support plan shared with some teachers")
    PLAN_SHARED = "plan_shared", _("Support plan shared with teachers")
    PLAN_HANDED_OVER = "plan_handed_over", _("Support plan handed over to {classes}")
    PLAN_LEFT_OUT = "plan_left_out", _("Support plan not handed over to {classes}")
    PLAN_ENDED = "plan_ended", _("Support plan ended")
    PLAN_REPLACED = "plan_replaced", _("Support plan ended: another plan has replaced it")
    BACK_WORSE = "back_worse", _("Back in the queue: ratings are worse")
    BACK_NO_CHANGE = "back_no_change", _("Back in the queue: no clear change with the plan")
    BACK_NOT_USED = "back_not_used", _("Back in the queue: the plan is not being used")
    BACK_TOO_FEW = "back_too_few", _("Back in the queue: still too few ratings")
    BACK_UNRATED = "back_unrated", _("Back in the queue: nobody is rating the goals")
    REOPENED_FOR_PLAN = "reopened_for_plan", _("Reopened, since the plan is still running")
    PROGRESS_SEEN = "progress_seen", _("Looked at progress: the plan carries on")
    LETTER_SAVED = "letter_saved", _("Letter to parents saved")
    REFERRAL_SAVED = "referral_saved", _("Referral summary saved")
    REFERRAL_GIVEN = "referral_given", _("Referral summary given to {recipient}")
    MERGED = "merged", "Two records of this student were merged. This case continues case {number} too"
    MERGED_AWAY = (
        "merged_away",
        "Closed: two records of this student were merged. It continues as case {number}",
    )
    IMPACT_BLOCKED = "impact_blocked", _("Asked {rater} ({obstacle}): impact and duration")
    FULL_FORM_BLOCKED = "full_form_blocked", _("Asked {rater} ({obstacle}): the full form")
    RE_RATING_BLOCKED = "re_rating_blocked", _("Asked {rater} ({obstacle}): re-rating on {day}")
    IMPACT_ASKED = "impact_asked", _("Asked {rater}: impact and duration")
    FULL_FORM_ASKED = "full_form_asked", _("Asked {rater}: the full form")
    RE_RATING_ASKED = "re_rating_asked", _("Asked {rater}: re-rating on {day}")
    LINK_MADE = "link_made", _("Link made for: {rater}")
    REVOKED = "revoked", _("Request to {rater} revoked")
    REVOKED_AT_CLOSE = "revoked_at_close", _("Request to {rater} revoked: the case was closed")
    REVOKED_LEAVER = "revoked_leaver", _("Request to {rater} revoked: {leaver} has left")
    CANCELLED = "cancelled", _("Re-rating by {rater} on {day} cancelled")
    CANCELLED_AT_CLOSE = (
        "cancelled_at_close",
        _("Re-rating by {rater} on {day} cancelled: the case was closed"),
    )
    CANCELLED_LEAVER = "cancelled_leaver", _("Re-rating by {rater} on {day} cancelled: {leaver} has left")
    REVOKED_AT_MERGE = "revoked_at_merge", _("Second request to {rater} revoked: both records had one")
    CANCELLED_AT_MERGE = (
        "cancelled_at_merge",
        _("Re-rating by {rater} on {day} cancelled: both records had one"),
    )
    SET_ASIDE = "set_aside", _("Answers from {rater} set aside")
    PUT_BACK = "put_back", _("Answers from {rater} put back")
    ANSWERED = "answered", _("{rater} answered")
    FINISHED_LATE = "finished_late", _("They had begun before the request ended")
    RENAMED = "renamed", _("Answers from {rater} are now under {name}")
    NOT_KNOWN = "not_known", _("{rater} does not know the student well enough")
    GIVEN_PAPER = "given_paper", _("Given on paper, and typed in by {typist}")
    GIVEN_PHONE = "given_phone", _("Given by phone, and typed in by {typist}")
    GIVEN_INTERPRETER = "given_interpreter", _("Given through an interpreter, and typed in by {typist}")
    SCORE_ADDED = "score_added", _("Outside score recorded")
    SCORE_REMOVED = "score_removed", _("Outside score removed as a mistake")
    ACTION_ADDED = "action_added", _("Action for {owner}, due {day}")
    ACTION_CHANGED = "action_changed", _("Action changed: for {owner}, due {day}")
    ACTION_DONE = "action_done", _("Action for {owner} marked as done")
    ACTION_UNDONE = "action_undone", _("Action for {owner} marked as not done")
    ACTION_REMOVED = "action_removed", _("Action for {owner} removed")
    # Only in events from earlier releases.
    CHECKLIST_ASKED = "checklist_asked", _("Asked {rater}: second teacher's checklist")
    CHECKLIST_BLOCKED = "checklist_blocked", _("Asked {rater} ({obstacle}): second teacher's checklist")
    VERBATIM = "verbatim", "{text}"

    def in_words(self, parameters: dict[str, Any], translate: Translate = str) -> str:
        """The parameter `also` lists further events of the same change, each a sentence of its own."""
        words = dict(parameters)
        if "day" in words:
            words["day"] = date_format(date.fromisoformat(words["day"]))
        if "obstacle" in words:
            words["obstacle"] = translate(OBSTACLES[words["obstacle"]]).lower()
        return ". ".join(
            translate(Event(each).sentence).format_map(words) for each in (self, *words.get("also", ()))
        )
