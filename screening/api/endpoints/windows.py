from typing import Any

from django.db import transaction
from django.db.models import Q, QuerySet
from django.http import Http404
from django.shortcuts import get_object_or_404
from rest_framework import serializers

from screening.access import scope
from screening.api import reach
from screening.api.endpoint import ADMIN, EVERY_ROLE, TEACHER, Endpoint, changing, listing, reading
from screening.api.fields import Day, Id, Input, ModelInput
from screening.api.paging import Filters
from screening.checklists.saving import sign_off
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


class WindowFilters(Filters):
    school = Id()
    school_class = Id(help_text="Windows that cover this class.")
    is_open = serializers.BooleanField()

    def validate_school_class(self, class_id: int) -> Q:
        school_class = get_object_or_404(reach.classes(self.context["view"].user), pk=class_id)
        return Q(pk__in=Window.objects.covering(school_class))

    def validate_is_open(self, is_open: bool) -> Q:
        return Q(pk__in=Window.objects.open()) if is_open else ~Q(pk__in=Window.objects.open())


def _classes(ids: list[int]) -> list[SchoolClass]:
    found = list(SchoolClass.objects.filter(pk__in=ids))
    if len(found) < len(set(ids)):
        raise Http404
    return found


class Windows(Endpoint):
    topic = "Windows"
    shows: type[serializers.Serializer] = WindowSerializer

    def records(self) -> QuerySet[Window]:
        return reach.windows(self.user).prefetch_related("chosen_classes")


class WindowList(Windows):
    @listing(EVERY_ROLE, WindowFilters)
    def get(self) -> QuerySet[Window]:
        """List screening windows"""
        return self.records()

    @changing(ADMIN, NewWindow, status=201)
    def post(self, school: int, **details: Any) -> int:
        """Add a window"""
        chosen = _classes(details.pop("chosen_classes", []))
        window = Window(school=get_object_or_404(School, pk=school), **details)
        return scheduling.save_window(self.user, window, chosen).pk


class OneWindow(Windows):
    @reading(EVERY_ROLE)
    def get(self) -> Window:
        """Read a window"""
        return self.record

    @changing(ADMIN, WindowDetails)
    @transaction.atomic
    def patch(self, chosen_classes: list[int] | None = None, **details: Any) -> None:
        """Change a window"""
        window = self.edited(details)
        kept = window.chosen_classes.filter(is_active=True)
        scheduling.save_window(self.user, window, _classes(chosen_classes) if chosen_classes else list(kept))

    @changing(ADMIN, status=204)
    def delete(self) -> None:
        """Delete a window that no teacher has used"""
        scheduling.delete_window(self.user, self.record)


class CloseWindow(Windows):
    @changing(ADMIN)
    def post(self) -> None:
        """Close a window now"""
        scheduling.close_now(self.user, self.record)

    @changing(ADMIN, status=204)
    def delete(self) -> None:
        """Reopen a window

        It is open until the last day that was planned, or for today if that has passed.
        """
        scheduling.reopen(self.user, self.record)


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


class WindowProgress(Windows):
    shows = ProgressSerializer

    @reading(EVERY_ROLE)
    def get(self) -> Any:
        """See how far each class has got"""
        covered = classes_covered(self.record).filter(pk__in=reach.classes(self.user))
        return self.shows({"results": progress_of((self.record, each) for each in covered)}).data


class FinishedClass(Input):
    school_class = Id()


class SignOffClass(Windows):
    @changing(TEACHER, FinishedClass, status=204)
    def post(self, school_class: int) -> None:
        """Mark a class as finished

        For a window in which only students of concern are rated.
        """
        taught, window = scope.class_in_window(self.user, school_class, self.record.pk)
        sign_off(self.user, taught, window)
