"""A checklist's stored place, as a counsellor reads it."""

from screening.models.checklists import Checklist
from screening.models.places import Place

# An allowance of this many log odds is about one tick, for a child near a flag.
NOTABLE_ALLOWANCE = 0.3


def current_place(checklist: Checklist, school_id: int | None, window_school_id: int | None) -> Place | None:
    """None for the moments after a correction, and once the student is at another school than the window."""
    place = getattr(checklist, "place", None)
    is_current = place and checklist.level and place.ticks == checklist.yes.bit_count()
    return place if is_current and school_id == window_school_id else None


def place_in_words(checklist: Checklist) -> list[str]:
    window = checklist.window
    place = current_place(checklist, checklist.student.school_id, window.school_id if window else None)
    if not (place and place.ticks):
        return []
    words = []
    if in_year := _in_100(place.year_percentile or 0):
        words.append(f"More ticks than {in_year} in 100 students of {place.year_group} here.")
    if in_school := _in_100(place.percentile):
        words.append(
            f"Allowing for how each teacher rates, higher than {in_school} in 100 in the whole school."
            if place.allowance
            else f"Higher than {in_school} in 100 in the whole school."
        )
    if place.allowance >= NOTABLE_ALLOWANCE:
        words.append("This teacher ticks less than colleagues do, or has an easier class.")
    elif place.allowance <= -NOTABLE_ALLOWANCE:
        words.append("This teacher ticks more than colleagues do, or has a harder class.")
    return words


def _in_100(percentile: float) -> int:
    return min(99, int(percentile))
