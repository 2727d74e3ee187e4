"""How a year group, which is free text, is named and ordered."""

import re


def year_name(year_group: str) -> str:
    return f"Year {year_group.lstrip('0') or 0}" if year_group.isdecimal() else year_group


def natural_order(year_group: str) -> tuple[int, str]:
    """Reception and K come before 1, and 2 before 10."""
    number = re.search(r"\d+", year_group)
    return int(number[0]) if number else -1, year_group
