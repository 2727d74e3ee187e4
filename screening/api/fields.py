"""What every endpoint's input is made from."""

from collections.abc import Collection, Iterable
from datetime import datetime
from typing import Any

from django.db.models import BigIntegerField
from rest_framework import serializers

from screening.api.errors import MOST_FIELD_ERRORS
from screening.web.pages.forms import check_year


def refuse_unknown(names: Iterable[str], known: Collection[str]) -> None:
    """A misspelt filter or field must not be passed over."""
    if unknown := [name for name in names if name not in known]:
        message = f"This is not taken here. The names are: {', '.join(known) or 'none'}."
        raise serializers.ValidationError(dict.fromkeys(unknown[:MOST_FIELD_ERRORS], message))


class Input(serializers.Serializer):
    def to_internal_value(self, data: Any) -> Any:
        if isinstance(data, dict):
            refuse_unknown(data, [name for name, field in self.fields.items() if not field.read_only])
        return super().to_internal_value(data)


class ModelInput(Input, serializers.ModelSerializer):
    def get_validators(self) -> list[Any]:
        """Uniqueness is for the workflows, which check it under a lock."""
        return []


class Id(serializers.IntegerField):
    def __init__(self, **options: Any) -> None:
        super().__init__(min_value=1, max_value=BigIntegerField.MAX_BIGINT, **options)


class Day(serializers.DateField):
    default_validators = [check_year]


class Moment(serializers.DateTimeField):
    def enforce_timezone(self, value: datetime) -> datetime:
        check_year(value)
        return super().enforce_timezone(value)


TYPED_BY = "Who typed in the rater's answers. Null if the rater entered them."
