from typing import Any

from django.db.models import Q, QuerySet
from rest_framework import serializers
from rest_framework.pagination import BasePagination
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.utils.urls import replace_query_param

from screening.access.address import site_address

PAGE_SIZE = 100
LIMIT = serializers.IntegerField(
    min_value=1, max_value=500, help_text=f"Records a page; {PAGE_SIZE} if not given."
)
CURSOR = serializers.RegexField(r"^[0-9]{1,18}(-[0-9]{1,18})?$", help_text="Comes in the `next` link.")


class KeysetPagination(BasePagination):
    """A page starts after the last record of the one before, so it needs no count and skips nothing.

    The framework's CursorPagination counts through ties, and does skip when a record goes.
    A view's `ordering` is one or two fields of whole numbers that together are unique.
    """

    def paginate_queryset(self, queryset: Any, request: Request, view: Any = None) -> list[Any]:
        ordering, query = getattr(view, "ordering", ["pk"]), request.query_params
        limit = LIMIT.run_validation(query.get("limit", PAGE_SIZE))
        if "cursor" in query:
            queryset = _after(queryset, ordering, CURSOR.run_validation(query["cursor"]).split("-"))
        found, self.next = list(queryset.order_by(*ordering)[: limit + 1]), None
        if len(found) > limit:
            cursor = "-".join(str(getattr(found[limit - 1], name)) for name in ordering)
            self.next = replace_query_param(site_address() + request.get_full_path(), "cursor", cursor)
        return found[:limit]

    def get_paginated_response(self, data: Any) -> Response:
        return Response({"next": self.next, "results": data})

    def get_paginated_response_schema(self, schema: dict[str, Any]) -> dict[str, Any]:
        following = {"type": "string", "nullable": True, "description": "The next page's address, or null."}
        properties = {"next": following, "results": schema}
        return {"type": "object", "properties": properties, "required": list(properties)}


def _after(records: QuerySet, ordering: list[str], position: list[str]) -> QuerySet:
    if len(position) != len(ordering):
        raise serializers.ValidationError({"cursor": "Follow the `next` link of this list."})
    after = Q(**{f"{ordering[-1]}__gt": position[-1]})
    if len(ordering) == 2:
        after = Q(**{f"{ordering[0]}__gte": position[0]}) & (Q(**{f"{ordering[0]}__gt": position[0]}) | after)
    return records.filter(after)
