"""What a roster's column of consent may change. A "no" is recorded, and a yes never replaces one."""

from screening.imports.rosters.planning.known import KnownStudent
from screening.imports.rosters.planning.plan import Plan
from screening.imports.rosters.reading.roster import Entry, count_of
from spreadsheets import Question

_WHAT_YES_COVERS = Question(
    "consent-covers",
    "What did the parents who said yes agree to?",
    {
        "screening": "Screening only: they were not asked about improving the rules",
        "training": "Screening, and the use of the answers to improve the rules",
    },
)


class ConsentPlanner:
    def __init__(self) -> None:
        self._overruled = 0

    def to_record(self, stored: KnownStudent | None, entries: list[Entry]) -> bool | None:
        said = [entry.consent for entry in entries if entry.consent is not None]
        before = stored.screening_consent if stored else None
        if not said or all(said) == before:
            return None
        self._overruled += before is False
        return None if before is False else all(said)

    def conclude(self, plan: Plan) -> None:
        answers = [change.consent for change in plan.students]
        yes, no = answers.count(True), answers.count(False)
        if yes:
            plan.consent_to_training = plan.roster.account.ask(_WHAT_YES_COVERS, "screening") == "training"
        if yes or no:
            plan.notes.append(f"Consent to screening is recorded from the file: {yes:,} yes and {no:,} no.")
        if self._overruled:
            plan.notes.append(
                f"The file says yes for {count_of(self._overruled, 'student')} whose parent's “no” is on "
                "record. The “no” stands: only the student's own page can change it."
            )
