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
        words.append(f"Within {place.year_group} alone: more ticks than {in_year} in 100 students.")
    if in_school := _in_100(place.percentile):
        words.append(
            f"Among all year groups together: higher than {in_school} in 100"
            + (", after allowing for how each teacher rates." if place.allowance else ".")
        )
    if place.allowance >= NOTABLE_ALLOWANCE:
        words.append(
            "This teacher ticks less than colleagues do, or has an easier class. "
            "The place among all year groups has been raised for that."
        )
    elif place.allowance <= -NOTABLE_ALLOWANCE:
        words.append(
            "This teacher ticks more than colleagues do, or has a harder class. "
            "The place among all year groups has been lowered for that."
        )
    return words


def _in_100(percentile: float) -> int:
    return min(99, int(percentile))
