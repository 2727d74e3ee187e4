"""Checklist answers and outcomes as people keep them in spreadsheets."""

from collections.abc import Mapping
from operator import itemgetter

from rules.items import ITEMS, Item
from spreadsheets import Spreadsheet, TableError, name_key

# What a cell's number format may add to a 1 or a 0.
_NUMBER_ENDINGS = ("", ".0", ".00", ",0", ",00", "e+00", ".00e+00")
SPELLINGS = {
    **dict.fromkeys(["yes", "y", "true", *(f"1{ending}" for ending in _NUMBER_ENDINGS)], True),
    **dict.fromkeys(["no", "n", "false", *(f"0{ending}" for ending in _NUMBER_ENDINGS)], False),
    "": None,
}
_LONGEST_QUOTE = 40


def _names(item: Item) -> tuple[str, ...]:
    return item.key, item.label, item.wording


# What marks the header row: give these to `read_file` or `read_table`.
ITEM_COLUMN_NAMES = tuple(name for item in ITEMS for name in _names(item))


def item_columns(table: Spreadsheet) -> dict[Item, int]:
    """The column of each item that the table has, headed by its key, label or wording in any case.

    Forms put a question's number before it, its example after it, or a grid's title around it. A heading
    also counts with those, as in "3. Fidgets" or "How often? [Fidgets]".
    """
    columns = {}
    for item in ITEMS:
        headings = [heading for heading in table.header if _is_heading_of(heading, item)]
        found = sorted({column for heading in headings if (column := table.find(heading)) is not None})
        if any(_answers_in(table, other) != _answers_in(table, found[0]) for other in found[1:]):
            raise TableError(
                f"Columns {' and '.join(map(table.column_name, found))} each name the item {item.key}, "
                "and their answers differ. Rename or remove all but one."
            )
        if found:
            columns[item] = found[0]
    return columns


def read_patterns(table: Spreadsheet) -> list[int | None]:
    """Each row's pattern, or None if an answer is blank. A missing item or a bad cell is a TableError."""
    columns = item_columns(table)
    if missing := [item.key for item in ITEMS if item not in columns]:
        raise TableError(
            f"The file has no column for {', '.join(missing)}. "
            "Each of the 13 items needs one, headed by its key, label or wording."
        )
    # Most rows repeat another's answers, so each distinct run of cells is read once.
    known: dict[tuple[str, ...], int | None] = {}
    patterns: list[int | None] = []
    for index, cells in enumerate(map(itemgetter(*columns.values()), table.rows)):
        try:
            patterns.append(known[cells])
        except KeyError:
            patterns.append(known.setdefault(cells, _read_pattern(table, index, columns)))
    return patterns


def read_yes_no(table: Spreadsheet, index: int, column: int) -> bool | None:
    """One cell: None if it is blank, and a TableError that names it if it is neither yes nor no."""
    text = table.rows[index][column]
    try:
        return SPELLINGS[text.lower()]
    except KeyError:
        raise table.error(
            index,
            column,
            f'"{text[:_LONGEST_QUOTE]}" is not an answer. '
            "Write yes/no, y/n, 1/0 or true/false, or leave it blank.",
        ) from None


def _read_pattern(table: Spreadsheet, index: int, columns: Mapping[Item, int]) -> int | None:
    answers = {item.bit: read_yes_no(table, index, column) for item, column in columns.items()}
    return None if None in answers.values() else sum(bit for bit, answer in answers.items() if answer)


def _answers_in(table: Spreadsheet, column: int) -> list[object]:
    return [SPELLINGS.get(text.lower(), text) for text in table.column(column)]


def _is_heading_of(heading: str, item: Item) -> bool:
    key = name_key(heading)
    in_brackets = name_key(heading.rpartition("[")[2]) if heading.endswith("]") else key
    names = set(map(name_key, _names(item)))
    unnumbered = key.lstrip("0123456789")
    worded = unnumbered.removeprefix(name_key(item.label)).removesuffix(name_key(item.example))
    return bool(names & {unnumbered, in_brackets}) or worded == name_key(item.wording)
