"""Who reports what. It is no diagnosis, and changes no score."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from screening.casework.second_look.rater import AREAS, Rater
from screening.models.answers import Impact
from screening.models.full_form import Duration, Onset
from screening.models.second_look import YesNoUnsure

# Someone reports difficulties in a setting when they tick, or rate as often, at least this many items.
SEVERAL_ITEMS = 4
NOT_REPORTED, UNKNOWN = "Not reported", "Not known yet"
_MOST_NAMED = 2
_YES_OR_NO: Mapping[str, bool] = {YesNoUnsure.YES: True, YesNoUnsure.NO: False}
_SIX_MONTHS: Mapping[str, bool] = {
    Duration.UP_TO_A_YEAR: True,
    Duration.OVER_A_YEAR: True,
    Duration.UNDER_SIX_MONTHS: False,
    Duration.NONE_SEEN: False,
}
_BEFORE_12: Mapping[str, bool] = {Onset.UNDER_7: True, Onset.FROM_7: True, Onset.FROM_12: False}
# Each person who gave a yes or a no, with the answers that it comes from.
Votes = list[tuple[Rater, bool]]


@dataclass(frozen=True)
class Finding:
    question: str
    status: str
    because: str
    tone: str = ""


def findings(raters: Sequence[Rater], age: int | None) -> list[Finding]:
    # A re-rating shows whether support has helped, and so says nothing of how things first stood.
    first = [rater for rater in raters if not rater.is_re_rating]
    return [
        _two_settings(_votes(first, _sees_several)),
        _named("Six months", _votes(first, _six_months), "Nobody has been able to say how long."),
        _impairment(_votes(first, _is_impaired)),
        _onset(_votes(first, _before_12), age),
    ]


def _votes(raters: Sequence[Rater], says: Callable[[Rater], bool | None]) -> Votes:
    """Each counts once: by their latest full form, or else by the latest of their other answers.

    A teacher's flag in a later window comes before all that they said until then.
    """
    people: dict[int | str, tuple[Rater, bool]] = {}
    for rater in sorted(raters, key=_weight):
        if (said := says(rater)) is not None:
            people[rater.person] = rater, said
    return list(people.values())


def _weight(rater: Rater) -> tuple[int, bool, int, int]:
    """Of a teacher's checklists for two classes, the one with more ticks stands: no flag is hidden."""
    reply = rater.reply.pk if rater.reply else 0
    return rater.times_reflagged, bool(rater.form), reply, _items_seen(rater) or 0


def _items_seen(rater: Rater) -> int | None:
    if rater.symptoms:
        return rater.symptoms.symptoms
    return rater.checklist.yes.bit_count() if rater.checklist else None


def _sees_several(rater: Rater) -> bool | None:
    return None if (seen := _items_seen(rater)) is None else seen >= SEVERAL_ITEMS


def _six_months(rater: Rater) -> bool | None:
    if rater.form:
        return _SIX_MONTHS.get(rater.form.duration)
    return _YES_OR_NO.get(rater.reply.six_months) if rater.reply else None


def _before_12(rater: Rater) -> bool | None:
    return _BEFORE_12.get(rater.form.onset) if rater.form else None


def _areas_affected(rater: Rater) -> dict[str, bool | None]:
    names = ("learning", "friendships", "home life" if rater.at_home else "the classroom")
    areas = dict(zip(names, AREAS, strict=True))
    if rater.form:
        return {name: getattr(rater.form, area) >= Impact.QUITE_A_LOT for name, area in areas.items()}
    said = {name: _YES_OR_NO.get(getattr(rater.reply, area, "")) for name, area in areas.items()}
    if set(said.values()) == {None} and rater.checklist and rater.checklist.impact is not None:
        return {"learning or friendships": rater.checklist.impact >= Impact.QUITE_A_LOT}
    return said


def _is_impaired(rater: Rater) -> bool | None:
    """Trouble in one area is enough."""
    said = set(_areas_affected(rater).values())
    return True if True in said else None if None in said else False


def _two_settings(votes: Votes) -> Finding:
    """Two teachers are one setting."""
    school, home = ([vote for vote in votes if vote[0].at_home == at_home] for at_home in (False, True))
    because = (
        f"At school: {_share(school, 'teacher') if school else 'no ratings yet'}. "
        f"At home: {_share(home, 'parent') if home else 'no ratings yet'}."
    )
    if silent := [setting for setting in (school, home) if not any(said for _, said in setting)]:
        return _finding("Two settings", max(silent, key=len), because)
    return _finding("Two settings", votes, f"Each sees {SEVERAL_ITEMS} or more of the items often.")


def _impairment(votes: Votes) -> Finding:
    affected = dict.fromkeys(
        area for rater, _ in votes for area, yes in _areas_affected(rater).items() if yes
    )
    if len(affected) > 1 and affected.keys() & {"learning", "friendships"}:
        affected.pop("learning or friendships", None)
    otherwise = "Nobody reports more than a little effect." if votes else "Nobody has been able to say."
    return _finding("Impairment", votes, f"Affects {', '.join(affected)}." if affected else otherwise)


def _onset(votes: Votes, age: int | None) -> Finding:
    question = "Began before 12"
    if age is not None and age < 12 and not any(said for _, said in votes):
        return Finding(question, "Still under 12", f"Aged {age}, so any difficulties began before 12.")
    return _named(question, votes, "Nobody has been able to say at what age.")


def _named(question: str, votes: Votes, otherwise: str) -> Finding:
    sides = {"Yes": [r.name for r, said in votes if said], "No": [r.name for r, said in votes if not said]}
    because = " ".join(f"{side}: {_in_brief(names)}." for side, names in sides.items() if names)
    return _finding(question, votes, because or otherwise)


def _finding(question: str, votes: Votes, because: str) -> Finding:
    if not any(said for _, said in votes):
        return Finding(question, NOT_REPORTED if votes else UNKNOWN, because, "info" if votes else "")
    groups = {
        noun: [v for v in votes if v[0].at_home == (noun == "parent")] for noun in ("teacher", "parent")
    }
    who = " and ".join(
        _share(group, noun) for noun, group in groups.items() if any(said for _, said in group)
    )
    tone = "level-review" if all(said for _, said in votes) else "warning"
    return Finding(question, f"Reported by {who}", because, tone)


def _share(votes: Votes, noun: str) -> str:
    yes, asked = sum(said for _, said in votes), len(votes)
    return f"1 {noun}" if yes == asked == 1 else f"{yes} of {asked} {noun}{'s' * (asked > 1)}"


def _in_brief(names: Sequence[str]) -> str:
    return ", ".join(names) if len(names) <= _MOST_NAMED else f"{len(names)} raters"
