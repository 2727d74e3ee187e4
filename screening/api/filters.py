"""Filters for lists. django-filter passes over an unknown name or an empty value; here they are errors."""

from collections.abc import Callable, Collection
from typing import Any

from django import forms
from django.db.models import Q
from django.http import QueryDict
from django_filters import Filter, FilterSet
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from screening.api import paging
from screening.api.fields import refuse_unknown


class _FormField(forms.Field):
    def __init__(self, reader: serializers.Field, **options: Any) -> None:
        super().__init__(**options)
        self.reader = reader

    def clean(self, value: str | None) -> Any:
        try:
            return None if value is None else self.reader.run_validation(value)
        except serializers.ValidationError as error:
            raise forms.ValidationError([str(each) for each in error.detail]) from None


class StrictFilter(Filter):
    """Its value is read by a serializer field, so a query is spelt and refused as a body is."""

    field_class = _FormField

    def __init__(self, reader: serializers.Field, *args: Any, **options: Any) -> None:
        super().__init__(*args, reader=reader, label="", **options)
        extend_schema_field(reader)(self)


class YesNoFilter(StrictFilter):
    """`condition` is called for each request, since it may depend on the day."""

    def __init__(self, condition: Callable[[], Q]) -> None:
        super().__init__(
            serializers.BooleanField(),
            method=lambda records, name, holds: records.filter(condition() if holds else ~condition()),
        )


class ListFilters(FilterSet):
    # Checked with the filters, and applied by the paginator.
    limit = StrictFilter(paging.LIMIT, method=lambda records, name, value: records)
    cursor = StrictFilter(paging.CURSOR, method=lambda records, name, value: records)

    def __init__(self, data: QueryDict, **options: Any) -> None:
        # Each request copies the filters and makes a form of them, so keep only those that it uses.
        self.base_filters = {name: each for name, each in self.declared_filters.items() if name in data}
        super().__init__(data, **options)


def check_query_names(query: QueryDict, known: Collection[str]) -> None:
    if repeated := [name for name, values in query.lists() if len(values) > 1]:
        raise serializers.ValidationError(dict.fromkeys(repeated, "Give this only once."))
    refuse_unknown(query, known)
