"""Other things that can look like inattention or restlessness."""

from collections.abc import Collection, Mapping

from django.utils.translation import gettext_noop

from screening.audit import log
from screening.casework import changes
from screening.models.accounts import User
from screening.models.cases import Case, OtherFinding
from screening.models.event_kinds import Event
from screening.refusal import Refused

EXPLANATIONS = {
    "sleep": (gettext_noop("Sleep"), "Too little, broken, or with snoring."),
    "hearing": (gettext_noop("Hearing"), "A recent test; frequent ear infections."),
    "vision": (gettext_noop("Vision"), "A recent test; glasses that are not worn."),
    "language": (gettext_noop("Language"), "New to the language of teaching, or slow to understand speech."),
    "learning": (
        gettext_noop("Learning difficulty"),
        "Reading, writing or number work that is out of reach.",
    ),
    "anxiety": (gettext_noop("Anxiety"), "Worry or low mood that takes up their attention."),
    "life_events": (gettext_noop("Life events"), "A move, a loss, bullying or trouble at home."),
}
VERDICTS = {
    "": "Not checked",
    "unlikely": gettext_noop("Unlikely"),
    "possible": gettext_noop("May play a part"),
}
_ANSWERED_BY = {
    OtherFinding.LEARNING: ("learning",),
    OtherFinding.LANGUAGE: ("language",),
    OtherFinding.HEARING_VISION: ("hearing", "vision"),
    OtherFinding.ANXIETY: ("anxiety",),
}


def save_explanations(
    counsellor: User, case: Case, verdicts: Mapping[str, str], version: int | None = None
) -> None:
    """Replaces what was recorded: an explanation that is left out has not been checked."""
    if not (set(verdicts) <= set(EXPLANATIONS) and set(verdicts.values()) <= set(VERDICTS)):
        raise Refused("That is not one of the listed explanations or answers.")
    checked = {key: verdict for key, verdict in verdicts.items() if verdict}
    with changes.changing(counsellor, case, log.Kind.SECOND_LOOK):
        if checked != case.explanations:
            changes.require_open(case)
            changes.advance_version(case, version)
            case.explanations = checked
            changes.add_event(case, counsellor, Event.EXPLANATIONS)


def by_verdict(case: Case, assessment_found: Collection[str]) -> list[tuple[str, list[str]]]:
    """The weightiest come first. What an assessment found is never called "not checked"."""
    found = [each for each in _ANSWERED_BY if each in assessment_found]
    verdicts = {key: "found" for each in found for key in _ANSWERED_BY[each]} | case.explanations
    groups = [("Found by an assessment", [str(each.label) for each in found])] + [
        (label, [name for key, (name, _) in EXPLANATIONS.items() if verdicts.get(key, "") == verdict])
        for verdict, label in reversed(VERDICTS.items())
    ]
    return [(label, names) for label, names in groups if names]
