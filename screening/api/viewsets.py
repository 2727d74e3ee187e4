"""What all of the API's viewsets share: who may call them, strict input, safe retries and the log."""

from collections.abc import Callable, Collection
from functools import cached_property, partial
from typing import Any

from django.http import Http404
from django.shortcuts import get_object_or_404
from rest_framework.exceptions import PermissionDenied
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.serializers import Serializer
from rest_framework.viewsets import GenericViewSet

from screening.api import retries
from screening.api.fields import Input
from screening.api.filters import ListFilters, check_query_names
from screening.audit import log
from screening.models.accounts import Role, User
from screening.schools.locks import lock_roster


class ApiViewSet(GenericViewSet):
    """`get_queryset` gives all that the user may see. `queryset` is empty, and only names the model."""

    http_method_names = ["get", "post", "patch", "delete"]
    lookup_url_kwarg = "id"
    lookup_value_converter = "int"
    filterset_class = ListFilters
    most_bytes = 2**20
    most_values = 50_000
    too_many_values = f"Send at most {most_values:,} values in one call."

    # With no roles, any token will do. A leader reaches only what names that role.
    read_roles: Collection[Role] = (Role.TEACHER, Role.COUNSELLOR, Role.ADMIN)
    change_roles: Collection[Role] = [Role.ADMIN]
    # True for a POST that changes nothing.
    only_reads = False
    # The serializer of each action's body. `serializer_class` is that of the response.
    input_classes: dict[str, type[Serializer]] = {}
    # For records about a child: their kind in the log, and their attribute that says which child.
    logged_as: log.Kind | None = None
    student_attribute = "student_id"

    @property
    def user(self) -> User:
        assert isinstance(self.request.user, User)
        return self.request.user

    @property
    def is_list(self) -> bool:
        return self.action == "list"

    @cached_property
    def record(self) -> Any:
        """The one that the address names."""
        return get_object_or_404(self.get_queryset(), pk=self.kwargs["id"])

    def get_object(self) -> Any:
        return self.record

    def is_change(self, method: str) -> bool:
        return method.upper() not in ("GET", "HEAD") and not self.only_reads

    def roles_for(self, method: str) -> Collection[Role]:
        return self.change_roles if self.is_change(method) else self.read_roles

    def has_role_for(self, method: str) -> bool:
        roles = self.roles_for(method)
        return not roles or not self.user.roles.isdisjoint(roles)

    def check_reach(self) -> None:
        if not any(map(self.has_role_for, self.allowed_methods)):
            raise Http404
        if self.detail:
            self.get_object()

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        """Whatever is out of reach is a 404, before any other answer could show that it exists."""
        super().initial(request, *args, **kwargs)
        self.check_reach()
        method = str(request.method)
        if method not in self.allowed_methods:
            return
        if not self.has_role_for(method):
            raise PermissionDenied(f"This needs the {' or '.join(self.roles_for(method))} role.")
        if self.is_change(method) and not getattr(request.auth, "can_change", False):
            raise PermissionDenied("This token can only read.")
        known = self.filterset_class.declared_filters if self.is_list else []
        check_query_names(request.query_params, known)

    def get_serializer(self, instance: Any = None, **options: Any) -> Any:
        if instance is not None:
            self.before_showing(instance if options.get("many") else [instance])
        return super().get_serializer(instance, **options)

    def before_showing(self, records: list[Any]) -> None:
        """Every record about a child leaves through here, and so is logged."""
        if self.logged_as:
            children = {getattr(each, self.student_attribute) for each in records}
            log.record(self.user, log.Action.VIEWED, self.logged_as, children)

    def validated_input(self) -> dict[str, Any]:
        input_class = self.input_classes.get(self.action, Input)
        serializer = input_class(data=self.request.data, partial=self.request.method == "PATCH")
        serializer.is_valid(raise_exception=True)
        return serializer.validated_data

    def perform_once(self, perform: Callable[..., Any]) -> Any:
        """Calls `perform` with the body's fields, which are checked first, since that may be slow."""
        return retries.once(self.request, partial(perform, **self.validated_input()))

    def change(self, perform: Callable[..., Any], status: int = 200) -> Response:
        """Changes the record that the address names."""

        def perform_for_no_result(**entered: Any) -> None:
            perform(**entered)

        self.perform_once(perform_for_no_result)
        return self.response_with(self.kwargs["id"], status)

    def response_with(self, pk: int, status: int = 200) -> Response:
        """The record is read afresh, so a retry shows nothing that has left reach."""
        if status == 204:
            return Response(status=status)
        return Response(self.get_serializer(get_object_or_404(self.get_queryset(), pk=pk)).data, status)

    def edited(self, entered: dict[str, Any]) -> Any:
        """The record as it is under the lock, with the entered fields set. Needs a transaction."""
        lock_roster()
        del self.record
        for name, value in entered.items():
            setattr(self.record, name, value)
        return self.record


class CreateMixin(ApiViewSet):
    """`perform_create` takes the body's fields, and returns the new record's id."""

    perform_create: Callable[..., int | None]
    create_status = 201

    def create(self, request: Request) -> Response:
        return self.response_with(self.perform_once(self.perform_create), self.create_status)


class UpdateMixin(ApiViewSet):
    perform_partial_update: Callable[..., None]

    def partial_update(self, request: Request, id: int) -> Response:
        return self.change(self.perform_partial_update)
