"""Queries that every saved row runs. The ORM takes far longer to write their SQL than the database to run it.

So a process has it written once. A query is still stated as a QuerySet, from the same parts as any other.
Only the SQL is kept, never a result.
"""

from collections.abc import Callable
from functools import cache
from itertools import islice
from typing import Any, Generic, TypeVar

from django.db import DEFAULT_DB_ALIAS, connections, transaction
from django.db.models import Expression, Field, Model, QuerySet, Value

ModelT = TypeVar("ModelT", bound=Model)


class Slot(Expression):
    """Stands in a query for an argument that differs from one run to the next."""

    def __init__(self, position: int, output_field: Field) -> None:
        super().__init__(output_field)
        self.position = position

    def as_sql(self, compiler: Any, connection: Any) -> tuple[str, list[Any]]:
        return "%s", [self]


class Prepared(Generic[ModelT]):
    """Decorates a function that builds a QuerySet, which may annotate, and `select_related` one step.

    The function runs once, with a `Slot` for each argument. So whatever can change, such as today's date,
    must be an argument: a number, text or date, and never None.
    """

    def __init__(self, build: Callable[..., QuerySet[ModelT]]) -> None:
        self._build = build
        self._query: _Query | None = None

    def all(self, *arguments: Any) -> list[ModelT]:
        if self._query is None:
            slots = (Slot(position, Value(each).output_field) for position, each in enumerate(arguments))
            self._query = _Query(self._build(*slots))
        return self._query.run(arguments)

    def first(self, *arguments: Any) -> ModelT | None:
        return next(iter(self.all(*arguments)), None)


class _Query:
    def __init__(self, rows: QuerySet[Any]) -> None:
        connection, joined = connections[DEFAULT_DB_ALIAS], rows.query.select_related
        self.model, self.annotations = rows.model, dict(rows.query.annotations)
        self.related = (
            [self.model._meta.get_field(name) for name in joined] if isinstance(joined, dict) else []
        )
        columns = {field.attname: field.cached_col for field in self.model._meta.concrete_fields}
        for link in self.related:
            fields = link.related_model._meta.concrete_fields
            columns |= {f"{link.name}__{field.attname}": field.cached_col for field in fields}
        columns |= self.annotations
        self.sql, self.parameters = rows.values_list(*columns).query.sql_with_params()
        self.converters = [
            (position, convert, column)
            for position, column in enumerate(columns.values())
            for convert in connection.ops.get_db_converters(column) + column.get_db_converters(connection)
        ]

    def run(self, arguments: tuple[Any, ...]) -> list[Any]:
        connection = connections[DEFAULT_DB_ALIAS]
        parameters = [
            each.output_field.get_db_prep_value(arguments[each.position], connection)
            if isinstance(each, Slot)
            else each
            for each in self.parameters
        ]
        with connection.cursor() as cursor:
            cursor.execute(self.sql, parameters)
            return [self._instance(list(row), connection) for row in cursor.fetchall()]

    def _instance(self, row: list[Any], connection: Any) -> Model:
        for position, convert, column in self.converters:
            row[position] = convert(row[position], column, connection)
        values = iter(row)

        def take(model: Any) -> Any:
            names = [field.attname for field in model._meta.concrete_fields]
            return model.from_db(DEFAULT_DB_ALIAS, names, list(islice(values, len(names))))

        instance = take(self.model)
        for link in self.related:
            setattr(instance, link.name, take(link.related_model))
        vars(instance).update(zip(self.annotations, values, strict=True))
        return instance


def save_prepared(row: Model) -> None:
    """As `row.save()`, for a row that is new or that a lock keeps in being. It sends no signal."""
    connection, is_new = connections[DEFAULT_DB_ALIAS], row.pk is None
    fields, insert, update = _statements(type(row))
    values = [field.get_db_prep_save(field.pre_save(row, is_new), connection) for field in fields]
    with transaction.mark_for_rollback_on_error(), connection.cursor() as cursor:
        if is_new:
            cursor.execute(insert, values)
            row.pk = cursor.fetchone()[0] if connection.vendor == "postgresql" else cursor.lastrowid
            row._state.adding, row._state.db = False, DEFAULT_DB_ALIAS
        else:
            cursor.execute(update, [*values, row.pk])


@cache
def _statements(model: type[Model]) -> tuple[list[Field], str, str]:
    fields = [field for field in model._meta.concrete_fields if not field.primary_key]
    table, columns = model._meta.db_table, [f'"{field.column}"' for field in fields]
    insert = f"INSERT INTO {table} ({', '.join(columns)}) VALUES ({', '.join(['%s'] * len(fields))})"
    if connections[DEFAULT_DB_ALIAS].vendor == "postgresql":
        insert += " RETURNING id"
    return fields, insert, f"UPDATE {table} SET {', '.join(f'{each} = %s' for each in columns)} WHERE id = %s"
