from functools import partial
from typing import Any

from django.db import transaction
from django.db.models import Q, QuerySet
from django.http import Http404
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.mixins import ListModelMixin, RetrieveModelMixin
from rest_framework.request import Request
from rest_framework.response import Response

from screening.access import scope
from screening.api.fields import Day, Id, Input, ModelInput
from screening.api.filters import ListFilters, StrictFilter, YesNoFilter
from screening.api.viewsets import CreateMixin, UpdateMixin
from screening.checklists.saving import sign_off
from screening.models.accounts import Role
from screening.models.schools import School, SchoolClass
from screening.models.windows import Window
from screening.web.windows.forms import WindowForm
from screening.windows import scheduling
from screening.windows.progress import classes_covered, progress_of

_DETAILS = WindowForm.Meta.fields
MOST_CLASSES = 5000


class WindowSerializer(serializers.ModelSerializer):
    is_open = serializers.BooleanField()

    class Meta:
        model = Window
        fields = ["id", "school", *_DETAILS, "is_open"]


class WindowDetails(ModelInput):
    opens_on = Day()
    closes_on = Day(help_text="It is open to the end of this day at its school. A later day reopens it.")
    chosen_classes = serializers.ListField(
        child=Id(), required=False, max_length=MOST_CLASSES, help_text="Limits the window to these classes."
    )

    class Meta:
        model = Window
        fields = _DETAILS

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if attrs.get("chosen_classes") and attrs.setdefault("every_class", False):
            raise serializers.ValidationError({"chosen_classes": "Leave this out when every_class is true."})
        if attrs.get("chosen_classes") == [] and not attrs.get("every_class"):
            raise serializers.ValidationError({"chosen_classes": "Choose a class, or set every_class."})
        return attrs


class NewWindow(WindowDetails):
    school = Id()

    class Meta(WindowDetails.Meta):
        fields = ["school", *_DETAILS]


class WindowFilters(ListFilters):
    school = StrictFilter(Id())
    school_class = StrictFilter(Id(help_text="Windows that cover this class."), method="filter_class")
    is_open = YesNoFilter(lambda: Q(pk__in=Window.objects.open()))

    def filter_class(self, windows: QuerySet, name: str, class_id: int) -> QuerySet:
        school_class = get_object_or_404(scope.visible_classes(self.request.user), pk=class_id)
        return windows.filter(pk__in=Window.objects.covering(school_class))


def _classes(ids: list[int]) -> list[SchoolClass]:
    found = list(SchoolClass.objects.filter(pk__in=ids))
    if len(found) < len(set(ids)):
        raise Http404
    return found


class ClassProgressSerializer(serializers.Serializer):
    school_class = serializers.IntegerField(source="school_class.pk")
    students = serializers.IntegerField(help_text="Current students who may be rated.")
    answered = serializers.IntegerField(allow_null=True, help_text="Null if only concerns are rated.")
    finished = serializers.BooleanField()

    def to_representation(self, instance: Any) -> dict[str, Any]:
        # There, the number of checklists is the number of children whom the teacher is worried about.
        return super().to_representation(instance) | ({} if instance.whole_class else {"answered": None})


class ProgressSerializer(serializers.Serializer):
    results = ClassProgressSerializer(many=True)


class FinishedClass(Input):
    school_class = Id()


@extend_schema(tags=["Windows"])
class WindowViewSet(ListModelMixin, RetrieveModelMixin, CreateMixin, UpdateMixin):
    queryset = Window.objects.none()
    serializer_class = WindowSerializer
    filterset_class = WindowFilters
    input_classes = {"create": NewWindow, "partial_update": WindowDetails, "sign_off": FinishedClass}

    def get_queryset(self) -> QuerySet[Window]:
        return scope.visible_windows(self.user).prefetch_related("chosen_classes")

    def perform_create(self, school: int, **details: Any) -> int:
        """Add a window"""
        chosen = _classes(details.pop("chosen_classes", []))
        window = Window(school=get_object_or_404(School, pk=school), **details)
        return scheduling.save_window(self.user, window, chosen).pk

    @transaction.atomic
    def perform_partial_update(self, chosen_classes: list[int] | None = None, **details: Any) -> None:
        """Change a window"""
        window = self.edited(details)
        kept = window.chosen_classes.filter(is_active=True)
        scheduling.save_window(self.user, window, _classes(chosen_classes) if chosen_classes else list(kept))

    def destroy(self, request: Request, id: int) -> Response:
        """Delete a window that no teacher has used"""
        return self.change(lambda: scheduling.delete_window(self.user, self.record), 204)

    @action(["POST"], detail=True, url_path="close")
    def close_window(self, request: Request, id: int) -> Response:
        """Close a window now"""
        return self.change(lambda: scheduling.close_now(self.user, self.record))

    @close_window.mapping.delete
    def reopen(self, request: Request, id: int) -> Response:
        """Reopen a window

        It is open until the last day that was planned, or for today if that has passed.
        """
        return self.change(lambda: scheduling.reopen(self.user, self.record), 204)

    @action(detail=True, serializer_class=ProgressSerializer)
    def progress(self, request: Request, id: int) -> Response:
        """See how far each class has got"""
        covered = classes_covered(self.record).filter(pk__in=scope.visible_classes(self.user))
        classes = progress_of((self.record, each) for each in covered)
        return Response(ProgressSerializer({"results": classes}).data)

    @extend_schema(responses={204: None})
    @action(["POST"], detail=True, url_path="sign-off", change_roles=[Role.TEACHER])
    def sign_off(self, request: Request, id: int) -> Response:
        """Mark a class as finished

        For a window in which only students of concern are rated.
        """
        place = partial(scope.class_in_window, self.user, window_id=id)
        return self.change(lambda school_class: sign_off(self.user, *place(school_class)), 204)
