"""What a waiting import holds: the file's tables, without any email address that it will not store."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from screening.imports.rosters.planning.plan import Plan
from screening.imports.rosters.reading.bundle_files import Bundle
from screening.imports.rosters.reading.values import EMAIL, emails
from spreadsheets import Spreadsheet


def pared(source: Spreadsheet | Bundle, plan: Plan) -> Spreadsheet | Bundle:
    """`source` is freshly opened, and is changed. Each address gets a stand-in, so it reads as it did."""
    kept = {each for text in _stored_texts(plan) if "@" in text for each in emails(text)}
    stand_ins: dict[str, str] = {}

    def stand_in(address: str) -> str:
        key = address.lower()
        # Its domain is no valid one, so it can never be stored as a parent's.
        return address if key in kept else stand_ins.setdefault(key, f"{len(stand_ins)}@left.out_")

    def pare_row(row: Sequence[str]) -> tuple[str, ...]:
        if "@" not in "".join(row):
            return tuple(row)
        return tuple(
            EMAIL.sub(lambda found: stand_in(found[0]), cell) if "@" in cell else cell for cell in row
        )

    def pare(table: Spreadsheet) -> Spreadsheet:
        for place, skipped in table.account.skipped_rows.items():
            table.account.skipped_rows[place] = skipped._replace(cells=pare_row(skipped.cells))
        for key, question in table.account.asked.items():
            table.account.asked[key] = replace(question, examples=())
        return replace(table, rows=list(map(pare_row, table.rows)))

    if isinstance(source, Spreadsheet):
        return pare(source)
    for _, cells in source.parts:
        cells.table = pare(cells.table)
    return replace(source, relationships=source.relationships and pare(source.relationships))


def _stored_texts(plan: Plan) -> Iterator[str]:
    """Some systems use addresses as IDs."""
    roster = plan.roster
    yield from (*plan.parent_addresses, *roster.teachers, *roster.restated)
    for teacher in roster.teachers.values():
        yield from (teacher.name, teacher.roster_id)
    for each in roster.classes:
        yield from (each.name, each.roster_id, *each.teachers_left, *each.teacher_names)
        yield from (stay.roster_id for _, stay in (*each.stays.items(), *each.planned))
    for entry in roster.entries:
        yield from (entry.roster_id, entry.student_number, entry.given_name, entry.family_name)
        yield from (stay.roster_id for _, stay in (*(entry.stays or {}).items(), *entry.planned))
