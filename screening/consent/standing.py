"""Which of a student's consent records holds.

What the school enters is one voice, in which the later date holds. Each parent who answers online is another,
and so is each slip. The strictest voice holds. A yes to screening with training left unasked refuses nothing,
so it is heard only while there is no other answer.
"""

from collections.abc import Iterable

from django.utils import timezone

from screening.models.consent import ConsentRecord
from screening.models.schools import School
from screening.schools.names import person_key

Source = ConsentRecord.Source


def voices(records: Iterable[ConsentRecord], school: School) -> list[ConsentRecord]:
    """The records that nothing has replaced."""
    entered: ConsentRecord | None = None
    replies: list[ConsentRecord] = []
    counted = sorted((each for each in records if not each.undone_at), key=lambda each: each.pk)
    for new in [each for each in counted if each.training_asked] or counted:
        if new.source != Source.SCHOOL:
            replies = [*(each for each in replies if not _is_change_of_mind(new, each)), new]
        elif entered is None or _replaces(new, entered, school):
            # `record_consent` enters a yes over a "no" only when an admin has asked for just that.
            entered = new
            replies = [each for each in replies if each.answer == new.answer or each.dated > new.dated]
    return [entered, *replies] if entered else replies


def record_that_holds(records: Iterable[ConsentRecord], school: School) -> ConsentRecord | None:
    return min(reversed(voices(records, school)), key=lambda each: each.answer, default=None)


def is_parents_own_no(records: Iterable[ConsentRecord], school: School) -> bool:
    """Whether a "no" to anything stands that came by a letter, online or on its slip."""
    return any(each.source != Source.SCHOOL and not each.training for each in voices(records, school))


def overruled(records: Iterable[ConsentRecord], school: School) -> list[ConsentRecord]:
    """Each reply that says yes to something which another voice refuses."""
    heard = voices(records, school)
    strictest = min((each.answer for each in heard), default=())
    return [each for each in heard if each.source != Source.SCHOOL and each.answer > strictest]


def is_same_parent(one: ConsentRecord, other: ConsentRecord) -> bool:
    names = [(person_key(each.parent_name), each.relationship) for each in (one, other)]
    return one.source == other.source == Source.ONLINE and names[0] == names[1]


def _is_change_of_mind(new: ConsentRecord, old: ConsentRecord) -> bool:
    """Anyone can type a name, so a "no" is lifted only with the letter that gave it."""
    return is_same_parent(new, old) and (new.letter_id == old.letter_id or new.answer < old.answer)


def _replaces(new: ConsentRecord, held: ConsentRecord, school: School) -> bool:
    """The later date holds. But a yes dated the day of its entry may be older, so any "no" replaces it."""
    takes_away = new.answer < held.answer
    return new.dated >= held.dated or (takes_away and _has_default_date(held, school))


def _has_default_date(record: ConsentRecord, school: School) -> bool:
    # It may have been entered before the school had a time zone of its own.
    zones = school.zone, timezone.get_default_timezone()
    return any(record.dated == record.recorded_at.astimezone(zone).date() for zone in zones)
