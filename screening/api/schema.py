"""What the OpenAPI document says beyond what drf-spectacular finds for itself."""

import inspect
from typing import Any

from django.urls import resolve
from drf_spectacular.openapi import AutoSchema
from drf_spectacular.utils import OpenApiParameter, OpenApiResponse
from rest_framework import serializers

from screening.api import retries
from screening.api.fields import Input

ERRORS = {
    400: "The input is not valid. `fields` says what is wrong with each part of it.",
    401: "The token is missing, not known, revoked or expired.",
    403: "You may see the record but not do this to it, or the token can only read.",
    404: "There is no such record, or it is not yours to see.",
    409: "Someone else changed the record first. Nothing was changed.",
    413: "The body is too large.",
    415: "The body is not sent as `application/json`.",
    422: "The request was understood and refused, such as for want of consent. Nothing was changed.",
    429: "Too many requests. `Retry-After` gives the seconds to wait.",
    503: "The database cannot be reached. Try again after `Retry-After` seconds.",
}
_ID = OpenApiParameter("id", {"type": "integer", "minimum": 1}, OpenApiParameter.PATH)
_KEY = OpenApiParameter(
    retries.HEADER,
    {"type": "string", "maxLength": retries.LONGEST_KEY},
    OpenApiParameter.HEADER,
    description="Any unique text. A request that is sent again with it is carried out only once.",
)


class ErrorSerializer(serializers.Serializer):
    error = serializers.CharField(help_text="What went wrong, in a sentence.")
    code = serializers.CharField(help_text="Such as `invalid`, `refused` or `conflict`.")
    version = serializers.IntegerField(required=False, help_text="In a conflict, the version that is saved.")

    def get_fields(self) -> dict[str, serializers.Field]:
        by_path = serializers.DictField(
            child=serializers.CharField(), required=False, help_text="A message for each path of the input."
        )
        return super().get_fields() | {"fields": by_path}


class ApiSchema(AutoSchema):
    view: Any

    @property
    def route_name(self) -> str:
        return str(resolve(self.path.format(id=1)).url_name)

    @property
    def paragraphs(self) -> list[str]:
        """The action's docstring. A list is described by that of its viewset."""
        action, records = self.view.action, self.route_name.replace("_", " ")
        handler = getattr(self.view, f"perform_{action}", getattr(self.view, action))
        usual = f"List {records}\n\n{self.view.__doc__ or ''}" if action == "list" else f"Read one {records}"
        return [" ".join(each.split()) for each in inspect.cleandoc(handler.__doc__ or usual).split("\n\n")]

    def get_operation_id(self) -> str:
        return f"{self.method.lower()}_{self.route_name}"

    def get_summary(self) -> str:
        return self.paragraphs[0]

    # drf-spectacular drops the arguments that the framework's own method has.
    def get_description(self) -> str:  # type: ignore[override]
        roles = ", ".join(self.view.roles_for(self.method)) or "any token"
        return " ".join([*self.paragraphs[1:], f"For: {roles}."])

    def get_extensions(self) -> dict[str, Any]:
        roles = [role.value for role in self.view.roles_for(self.method)]
        return {"x-roles": roles, "x-changes": self.view.is_change(self.method)}

    def get_auth(self) -> list[Any]:
        return [{"token": []}]

    def get_override_parameters(self) -> list[Any]:
        return [_ID] * self.view.detail + [_KEY] * self.view.is_change(self.method)

    def get_paginated_name(self, serializer_name: str) -> str:
        return f"{serializer_name}Page"

    def get_request_serializer(self) -> Any:
        return self.view.input_classes.get(self.view.action)

    def get_response_serializers(self) -> Any:
        status = 204 if self.method == "DELETE" else 200
        if self.view.action == "create":
            status = self.view.create_status
        return {status: OpenApiResponse(None if status == 204 else self.view.get_serializer_class(), "Done.")}

    def get_operation(self, *args: Any, **kwargs: Any) -> Any:
        operation: Any = super().get_operation(*args, **kwargs)
        impossible = set() if self.view.is_change(self.method) else {403, 409, 422}
        impossible |= {413, 415} if self.method == "GET" else set()
        error = {"application/json": {"schema": self.resolve_serializer(ErrorSerializer(), "response").ref}}
        for status in sorted(ERRORS.keys() - impossible):
            operation["responses"][str(status)] = {"content": error, "description": ERRORS[status]}
        return operation

    def resolve_serializer(self, serializer: Any, *args: Any, **kwargs: Any) -> Any:
        component: Any = super().resolve_serializer(serializer, *args, **kwargs)
        if isinstance(serializer, Input):
            component.schema["additionalProperties"] = False
        return component
