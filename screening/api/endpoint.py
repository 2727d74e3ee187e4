"""What all endpoints share. One states the records within reach, and marks each method as an operation."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import cached_property, partial, wraps
from typing import Any, ClassVar

from django.db.models import Model, QuerySet
from django.http import Http404
from django.shortcuts import get_object_or_404
from rest_framework import exceptions
from rest_framework.permissions import IsAuthenticated
from rest_framework.renderers import JSONRenderer
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.serializers import Serializer
from rest_framework.utils.urls import replace_query_param
from rest_framework.views import APIView

from screening.api import errors, retries
from screening.api.fields import Input
from screening.api.guards import BearerToken, LimitedJson, TokenThrottle
from screening.api.paging import Filters, page_of
from screening.audit import log
from screening.models.accounts import Role, User
from screening.schools.locks import lock_roster

TEACHER, COUNSELLOR, ADMIN = (Role.TEACHER,), (Role.COUNSELLOR,), (Role.ADMIN,)
EVERY_ROLE = tuple(Role)
ANY_TOKEN = ()

Handler = Callable[..., Any]


@dataclass(frozen=True)
class Operation:
    """The guards, the validation and the OpenAPI schema are all made from this."""

    roles: Collection[Role]
    takes: type[Serializer] | None = None
    filters: type[Filters] | None = None
    status: int = 200
    changes: bool = False
    receipt: bool = False

    def is_for(self, user: User) -> bool:
        return not self.roles or not user.roles.isdisjoint(self.roles)


class Endpoint(APIView):
    authentication_classes = [BearerToken]
    permission_classes = [IsAuthenticated]
    throttle_classes = [TokenThrottle]
    parser_classes = [LimitedJson]
    renderer_classes = [JSONRenderer]
    http_method_names = ["get", "post", "patch", "delete"]
    most_bytes = 2**20

    # The heading in the reference.
    topic: ClassVar[str]
    shows: type[Serializer]
    # Where the response to a change is not a record.
    shows_after_change: type[Serializer] | None = None
    # One or two fields of whole numbers that together are unique.
    order: ClassVar[tuple[str, ...]] = ("pk",)
    # For records about a child: their kind in the log, and their attribute that says which child.
    logged_as = ""
    student_attribute = "student_id"

    def records(self) -> QuerySet:
        """Everything of this kind that the user may see."""
        raise NotImplementedError

    @property
    def user(self) -> User:
        assert isinstance(self.request.user, User)
        return self.request.user

    @cached_property
    def record(self) -> Any:
        """The one that the address names."""
        return get_object_or_404(self.records(), pk=self.kwargs["id"])

    @classmethod
    def operations(cls) -> dict[str, Operation]:
        handlers = {name.upper(): getattr(cls, name, None) for name in cls.http_method_names}
        return {method: handler.operation for method, handler in handlers.items() if handler}

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        """Whatever is out of reach is a 404, before any other answer could show that it exists."""
        super().initial(request, *args, **kwargs)
        operations = self.operations()
        if not any(each.is_for(self.user) for each in operations.values()):
            raise Http404
        if "id" in kwargs:
            _ = self.record
        operation = operations.get(request.method or "")
        if operation and not operation.is_for(self.user):
            raise exceptions.PermissionDenied(f"This needs the {' or '.join(operation.roles)} role.")
        if operation and operation.changes and not getattr(request.auth, "can_change", False):
            raise exceptions.PermissionDenied("This token can only read.")

    def get_exception_handler(self) -> Any:
        return errors.error_response

    def entered(self, takes: type[Serializer] | None) -> dict[str, Any]:
        return self._validated(takes or Input, self.request.data, in_part=self.request.method == "PATCH")

    def query(self, filters: type[Filters] | None) -> dict[str, Any]:
        query = self.request.query_params
        if repeated := [name for name, values in query.lists() if len(values) > 1]:
            raise exceptions.ValidationError(dict.fromkeys(repeated, "Give this only once."))
        return self._validated(filters or Input, query.dict())

    def shown(self, records: list[Any]) -> Any:
        """Every record about a child leaves through here, and so is logged."""
        if self.logged_as:
            children = {getattr(each, self.student_attribute) for each in records}
            log.record(self.user, log.Action.VIEWED, self.logged_as, children)
        return self.shows(records, many=True, context={"view": self}).data

    def result_of(self, number: int) -> Any:
        """The response to a change. It is read afresh, so a retry shows nothing that has left reach."""
        return self.shown([get_object_or_404(self.records(), pk=number)])[0]

    def edited(self, entered: dict[str, Any]) -> Any:
        """The record as it is under the lock, with the entered fields set. Needs a transaction."""
        lock_roster()
        del self.record
        for name, value in entered.items():
            setattr(self.record, name, value)
        return self.record

    def _validated(self, serializer: type[Serializer], data: Any, in_part: bool = False) -> dict[str, Any]:
        checked = serializer(data=data, partial=in_part, context={"view": self})
        checked.is_valid(raise_exception=True)
        return checked.validated_data


def _handling(operation: Operation, respond: Callable[[Endpoint, Handler, dict], Any]) -> Handler:
    def decorate(method: Handler) -> Handler:
        @wraps(method)
        def handler(view: Endpoint, request: Request, **_: Any) -> Response:
            return Response(respond(view, method, view.query(operation.filters)), operation.status)

        handler.operation = operation  # type: ignore[attr-defined]
        return handler

    return decorate


def listing(
    roles: Collection[Role], filters: type[Filters] = Filters, takes: type[Serializer] | None = None
) -> Handler:
    """The method returns a query, which is then filtered and paged."""

    def respond(view: Endpoint, method: Handler, query: dict[str, Any]) -> Any:
        records = method(view, **view.entered(takes)) if takes else method(view)
        page, cursor = page_of(records, view.order, **query)
        following = cursor and replace_query_param(view.request.build_absolute_uri(), "cursor", cursor)
        return {"next": following, "results": view.shown(page)}

    return _handling(Operation(roles, takes, filters), respond)


def reading(roles: Collection[Role], takes: type[Serializer] | None = None) -> Handler:
    """The method returns a record, or the response's own data."""

    def respond(view: Endpoint, method: Handler, _: dict[str, Any]) -> Any:
        found = method(view, **view.entered(takes)) if takes else method(view)
        return view.shown([found])[0] if isinstance(found, Model) else found

    return _handling(Operation(roles, takes), respond)


def changing(
    roles: Collection[Role], takes: type[Serializer] | None = None, status: int = 200, receipt: bool = True
) -> Handler:
    """The method returns the number that `result_of` takes, or None for the record in the address."""

    def respond(view: Endpoint, method: Handler, _: dict[str, Any]) -> Any:
        # Checked before the receipt's transaction begins, since checking may be slow.
        act = partial(method, view, **view.entered(takes))
        number = retries.once(view.request, act) if receipt else act()
        return None if status == 204 else view.result_of(view.kwargs["id"] if number is None else number)

    return _handling(Operation(roles, takes, status=status, changes=True, receipt=receipt), respond)
