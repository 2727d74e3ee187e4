"""Expressions whose SQL is kept, since the ORM takes longer to write it than the database does to run it."""

from collections.abc import Callable
from functools import lru_cache, wraps
from typing import Any, TypeVar

from django.db import DEFAULT_DB_ALIAS
from django.db.models import Model, OuterRef, Subquery
from django.db.models.expressions import RawSQL

from screening.models.schools import days_now

Built = TypeVar("Built")


def written(model: type[Model], expression: Any) -> RawSQL:
    """About one row of `model`. It names that table, so it is for a query of it, and not for a subquery."""
    rows = model._default_manager
    query = rows.annotate(kept=Subquery(rows.filter(pk=OuterRef("pk")).values(kept=expression))).query
    kept = query.annotations["kept"]
    sql, parameters = query.get_compiler(DEFAULT_DB_ALIAS).compile(kept)
    return RawSQL(sql, parameters, kept.output_field)


def once_a_day(build: Callable[[], Built]) -> Callable[[], Built]:
    """For SQL that depends on nothing but `today_at`. It is kept until any school's day turns."""
    for_days = lru_cache(maxsize=1)(lambda _days: build())
    return wraps(build)(lambda: for_days(days_now()))
