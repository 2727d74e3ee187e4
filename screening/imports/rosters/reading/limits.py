"""The largest roster. One of this size is previewed and applied within 2 GB of memory."""

from spreadsheets import TableError

MOST_STUDENTS = 150_000
MOST_LIST_ROWS = 500_000
MOST_BUNDLE_ROWS = 1_000_000


def too_large(limit: int, things: str) -> TableError:
    return TableError(
        f"The roster has more than {limit:,} {things}. Export and import a few schools at a time."
    )
