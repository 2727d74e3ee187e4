"""Writing and comparing a district's rows in a moment. The ORM builds an object for each, ten times slower.

Columns are named as in the database. A row holds text, numbers, booleans, dates and None.
"""

import json
from collections.abc import Collection, Iterable, Sequence
from functools import cache
from typing import Any

from django.db import connection, transaction
from django.db.models import Aggregate, JSONField, Max, Model, Q, QuerySet
from django.db.models.expressions import RawSQL

Rows = Collection[tuple[Any, ...]]


def insert_rows(model: type[Model], columns: Sequence[str], rows: Rows, **shared: Any) -> None:
    """Any other field has its value in `shared`, or its default."""
    if not rows:
        return
    blank = model(**shared)
    others = [each for each in model._meta.fields if not each.primary_key and each.column not in columns]
    rest = tuple(each.get_db_prep_save(getattr(blank, each.attname), connection) for each in others)
    target = f"{model._meta.db_table} ({_listed([*columns, *(str(each.column) for each in others)])})"
    with transaction.mark_for_rollback_on_error(), connection.cursor() as cursor:
        if len(rows) == 1:
            only = next(iter(rows)) + rest
            cursor.execute(f"INSERT INTO {target} VALUES ({', '.join(['%s'] * len(only))})", only)
            return
        if connection.vendor == "postgresql":
            _copy(cursor, target, (row + rest for row in rows))
            return
        values = ", ".join([*map(_cell, range(len(columns))), *["%s"] * len(rest)])
        cursor.execute(
            f"INSERT INTO {target} SELECT {values} FROM json_each(%s) AS staged", [*rest, _json(rows)]
        )


def insert_numbered(model: type[Model], columns: Sequence[str], rows: Rows) -> list[int]:
    """Returns the rows' keys, in order. The caller holds a lock that every insert into the table takes."""
    stored = model._default_manager
    last = stored.aggregate(last=Max("pk"))["last"] or 0
    insert_rows(model, columns, rows)
    return list(stored.filter(pk__gt=last).order_by("pk").values_list("pk", flat=True))


def update_rows(model: type[Model], columns: Sequence[str], rows: Rows) -> None:
    """Each row ends with its key. Call it in a transaction."""
    if not rows:
        return
    table = model._meta.db_table
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            changes = ", ".join(f'"{name}" = {_cell(at)}' for at, name in enumerate(columns))
            matching = f"json_each(%s) AS staged WHERE {table}.id = {_cell(len(columns))}"
            cursor.execute(f"UPDATE {table} SET {changes} FROM {matching}", [_json(rows)])
            return
        cursor.execute(f"CREATE TEMP TABLE staged AS SELECT {_listed(columns)}, id FROM {table} LIMIT 0")
        _copy(cursor, "staged", rows)
        cursor.execute("ANALYZE staged (id)")
        # In one order, so that this cannot deadlock with another that locks several.
        held = f"SELECT FROM {table} WHERE id IN (SELECT id FROM staged) ORDER BY id FOR NO KEY UPDATE"
        cursor.execute(f"SELECT count(*) FROM ({held}) AS held")
        changes = ", ".join(f'"{name}" = staged."{name}"' for name in columns)
        cursor.execute(f"UPDATE {table} SET {changes} FROM staged WHERE {table}.id = staged.id")
        cursor.execute("DROP TABLE staged")


class Listed(Aggregate):
    """A group's values as one list, in no order. That is far quicker to read than a row for each."""

    function = "JSONB_AGG"
    output_field = JSONField()

    def as_sqlite(self, compiler: Any, connection: Any, **extra: Any) -> Any:
        return super().as_sqlite(compiler, connection, function="JSON_GROUP_ARRAY", **extra)


def among_q(ids: Collection[int], field: str = "pk") -> Q:
    """Written out, since preparing a district's thousands of parameters takes longer than the query."""
    return Q(**{f"{field}__in": RawSQL(",".join(f"{each:d}" for each in ids) or "0", ())})


def checksum(rows: QuerySet[Any], *fields: str) -> int:
    """Changes when any of these fields does, or the rows themselves. It holds within one process."""
    sql, parameters = rows.order_by("pk").values_list("pk", *fields).query.sql_with_params()
    names = _listed(f"c{number}" for number in range(len(fields) + 1))
    whole = f"group_concat(json_array({names}))"
    if connection.vendor == "postgresql":
        whole = "sum(hashtextextended(found::text, 0))"
    with connection.cursor() as cursor:
        cursor.execute(f"WITH found ({names}) AS ({sql}) SELECT {whole} FROM found", parameters)
        return hash(cursor.fetchone())


def _copy(cursor: Any, target: str, rows: Iterable[tuple[Any, ...]]) -> None:
    with connection.wrap_database_errors, cursor.copy(f"COPY {target} FROM STDIN") as copy:
        for row in rows:
            copy.write_row(row)


def _json(rows: Rows) -> str:
    """SQLite takes all rows in one statement several times faster than in one each."""
    return json.dumps(list(rows), ensure_ascii=False, default=cache(str), separators=(",", ":"))


def _cell(position: int) -> str:
    return f"json_extract(staged.value, '$[{position}]')"


def _listed(columns: Iterable[str]) -> str:
    return ", ".join(f'"{name}"' for name in columns)
