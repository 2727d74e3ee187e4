"""A student's age, and their age within the year group."""

from datetime import date

# Those born in the last three months of a year group are among its youngest.
YOUNGEST_FROM = 9
_OLDEST_AGE = 100
SCHOOL_AGES = range(2, 26)


def is_within_a_lifetime(day: date, today: date) -> bool:
    return date(today.year - _OLDEST_AGE, 1, 1) <= day <= today


def age_on(birth_date: date, day: date) -> int:
    return day.year - birth_date.year - ((day.month, day.day) < (birth_date.month, birth_date.day))


def months_younger(birth_month: int, year_starts_month: int) -> int:
    """0 for the oldest in a year group, and 11 for the youngest."""
    return (birth_month - year_starts_month) % 12
