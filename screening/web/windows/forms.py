from collections.abc import Iterator
from datetime import date
from typing import Any

from django import forms
from django.http import QueryDict

from screening.access.scope import known_to_admins
from screening.mail.server import mail_is_set_up
from screening.models.schools import SchoolClass
from screening.models.windows import Window
from screening.schools.names import place_key
from screening.web.pages.forms import DateField, LongSelect, TickedRecordsField
from screening.windows.reminders import DAYS_BEFORE_CLOSING
from screening.windows.year_plan import Fate, one_year_on


class WindowForm(forms.ModelForm):
    every_class = forms.TypedChoiceField(
        label="Which classes?",
        choices=[(True, "Every class, including any added later"), (False, "Only the classes that I choose")],
        coerce=lambda value: value == "True",
        widget=forms.RadioSelect,
    )

    class Meta:
        model = Window
        fields = [
            "name",
            "opens_on",
            "closes_on",
            "mode",
            "every_class",
            "chosen_classes",
            "reminds_before_closing",
        ]
        field_classes = {"opens_on": DateField, "closes_on": DateField, "chosen_classes": TickedRecordsField}
        widgets = {"mode": forms.RadioSelect, "chosen_classes": forms.CheckboxSelectMultiple}
        labels = {
            "opens_on": "First day",
            "closes_on": "Last day",
            "mode": "Who do teachers rate?",
            "chosen_classes": "Classes",
            "reminds_before_closing": (
                f"Email teachers who have not finished {DAYS_BEFORE_CLOSING} days before the last day"
            ),
        }
        help_texts = {
            "name": "Teachers see this.",
            "opens_on": "Best once teachers have known their classes for six weeks.",
            "mode": "Rating the whole class finds quiet children who would be missed, and raises more false "
            "flags. Some guidelines advise against it.",
        }

    def __init__(self, data: QueryDict | None, instance: Window) -> None:
        super().__init__(data, instance=instance)
        self.fields["chosen_classes"].queryset = instance.school.classes.filter(is_active=True)  # type: ignore[attr-defined]
        if not mail_is_set_up():
            del self.fields["reminds_before_closing"]
        self.fields["closes_on"].show_hidden_initial = bool(instance.pk)

    def clean_closes_on(self) -> date:
        """A last day that was left alone must not undo a colleague's closing or extending."""
        left_alone = self.instance.pk and "closes_on" not in self.changed_data
        return self.instance.closes_on if left_alone else self.cleaned_data["closes_on"]

    def clean(self) -> None:
        opens_on, closes_on = self.cleaned_data.get("opens_on"), self.cleaned_data.get("closes_on")
        if opens_on and closes_on and closes_on < opens_on:
            self.add_error("closes_on", "This cannot be before the first day.")


class ReopenForm(forms.Form):
    closes_on = DateField(label="Last day")


class NewYearForm(forms.Form):
    """Two fields for each class. Only a move to a class that exists is suggested; leaving never is."""

    keep_classes = forms.BooleanField(
        label="Start each class again under the same name, with the same teachers",
        required=False,
        initial=True,
    )
    advance_year_groups = forms.BooleanField(
        label="Move each student's year group on by one",
        help_text="A year group without a number in it stays as it is.",
        required=False,
        initial=True,
    )
    _STEPS = [
        ("", "Choose"),
        ("move", "Move up to"),
        (Fate.LEAVE.value, "Leave the school"),
        (Fate.UNPLACED.value, "Stay, with no class yet"),
    ]

    def __init__(
        self, *args: Any, classes: list[SchoolClass], roster_follows: bool = False, **kwargs: Any
    ) -> None:
        super().__init__(*args, **kwargs)
        self.classes = classes
        names = {place_key(each.name): each.name for each in classes}
        for each in classes:
            following = names.get(place_key(one_year_on(each.name) or ""))
            suggested = following and not roster_follows
            self.fields[f"step_{each.pk}"] = forms.ChoiceField(
                label=f"Students of {each.name}",
                choices=self._STEPS,
                widget=LongSelect,
                initial=Fate.UNPLACED.value if roster_follows else "move" if suggested else "",
                error_messages={"required": "Choose what happens to them."},
            )
            self.fields[f"to_{each.pk}"] = forms.CharField(
                label=f"Next class after {each.name}",
                max_length=200,
                required=False,
                initial=following if suggested else "",
                widget=forms.TextInput({"list": "class-names", "autocomplete": "off"}),
            )

    def rows(self) -> Iterator[tuple[SchoolClass, forms.BoundField, forms.BoundField]]:
        return ((each, self[f"step_{each.pk}"], self[f"to_{each.pk}"]) for each in self.classes)

    def clean(self) -> None:
        self.plan: dict[int, str | Fate] = {}
        for each in self.classes:
            step, to = self.cleaned_data.get(f"step_{each.pk}"), self.cleaned_data.get(f"to_{each.pk}")
            if step == "move" and to:
                self.plan[each.pk] = " ".join(to.split())
            elif step == "move":
                self.add_error(f"to_{each.pk}", "Name the class that they move up to.")
            elif step:
                self.plan[each.pk] = Fate(step)


class ConfirmYearForm(forms.Form):
    previewed = forms.CharField(error_messages={"required": "Check what will happen, then start the year."})
    staying = TickedRecordsField(known_to_admins(), required=False)
    not_moved_up = forms.BooleanField(
        label="The students are still in last year's classes",
        error_messages={"required": "Check that the students have not moved up already, and tick the box."},
    )

    def __init__(self, *args: Any, may_have_moved_up: bool, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if not may_have_moved_up:
            del self.fields["not_moved_up"]

    def clean_staying(self) -> set[int]:
        return {each.pk for each in self.cleaned_data["staying"]}
