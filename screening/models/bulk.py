"""Writing and comparing a district's rows in a moment. The ORM builds an object for each, ten times slower.

Columns are named as in the database. A row holds text, numbers, booleans, dates and None.
"""

from collections.abc import Iterable, Sequence
from typing import Any

from django.db import connection
from django.db.models import Max, Model, QuerySet

Rows = Iterable[tuple[Any, ...]]


def insert_rows(model: type[Model], columns: Sequence[str], rows: Rows, **shared: Any) -> None:
    """Any other field has its value in `shared`, or its default."""
    blank = model(**shared)
    others = [each for each in model._meta.fields if not each.primary_key and each.column not in columns]
    rest = tuple(each.get_db_prep_save(getattr(blank, each.attname), connection) for each in others)
    names = [*columns, *(str(each.column) for each in others)]
    _insert(model._meta.db_table, names, (row + rest for row in rows))


def insert_numbered(model: type[Model], columns: Sequence[str], rows: Rows) -> list[int]:
    """Returns the rows' keys, in order. The caller holds a lock that every insert into the table takes."""
    stored = model._default_manager
    last = stored.aggregate(last=Max("pk"))["last"] or 0
    insert_rows(model, columns, rows)
    return list(stored.filter(pk__gt=last).order_by("pk").values_list("pk", flat=True))


def update_rows(model: type[Model], columns: Sequence[str], rows: Sequence[tuple[Any, ...]]) -> None:
    """Each row ends with its key. Call it in a transaction."""
    if not rows:
        return
    table = model._meta.db_table
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            changes = ", ".join(f'"{name}" = %s' for name in columns)
            cursor.executemany(f"UPDATE {table} SET {changes} WHERE id = %s", rows)
            return
        cursor.execute(f"CREATE TEMP TABLE staged AS SELECT {_listed(columns)}, id FROM {table} LIMIT 0")
        _insert("staged", [*columns, "id"], rows)
        cursor.execute("ANALYZE staged (id)")
        # In one order, so that this cannot deadlock with another that locks several.
        held = f"SELECT FROM {table} WHERE id IN (SELECT id FROM staged) ORDER BY id FOR NO KEY UPDATE"
        cursor.execute(f"SELECT count(*) FROM ({held}) AS held")
        changes = ", ".join(f'"{name}" = staged."{name}"' for name in columns)
        cursor.execute(f"UPDATE {table} SET {changes} FROM staged WHERE {table}.id = staged.id")
        cursor.execute("DROP TABLE staged")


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


def _insert(table: str, columns: Sequence[str], rows: Rows) -> None:
    target = f"{table} ({_listed(columns)})"
    with connection.cursor() as cursor, connection.wrap_database_errors:
        if connection.vendor == "sqlite":
            cursor.executemany(f"INSERT INTO {target} VALUES ({', '.join(['%s'] * len(columns))})", rows)
            return
        with cursor.copy(f"COPY {target} FROM STDIN") as copy:
            for row in rows:
                copy.write_row(row)


def _listed(columns: Iterable[str]) -> str:
    return ", ".join(f'"{name}"' for name in columns)
