from typing import Any

from django import forms

from screening.models.accounts import Role, Standing
from screening.models.schools import School, SchoolClass, Teaching
from screening.web.accounts.forms import EmailField
from screening.web.pages.forms import TickedRecordsField


class PersonForm(forms.Form):
    name = forms.CharField(max_length=200, widget=forms.TextInput({"autocomplete": "off"}))
    email = EmailField(help_text="They sign in with this.", widget=forms.EmailInput({"autocomplete": "off"}))
    is_admin = forms.BooleanField(
        label="Admin",
        required=False,
        help_text="Manages schools, staff and rules. Sees no student's answers or results.",
    )
    schools = TickedRecordsField(
        School.objects.all(),
        label="Counsellor at",
        required=False,
        widget=forms.CheckboxSelectMultiple,
        help_text="A counsellor sees the answers, results and cases of every student in these schools. "
        "A school's counsellors are told when one is added or removed.",
    )
    led_schools = TickedRecordsField(
        School.objects.all(),
        label="Leader at",
        required=False,
        widget=forms.CheckboxSelectMultiple,
        help_text="A leader, such as a head, sees a report of totals for these schools, and no student.",
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if not School.objects.exists():
            self.fields["schools"].help_text = "There are no schools yet. Add one, then come back."
            del self.fields["led_schools"]


class SchoolFilter(forms.Form):
    school = forms.ModelChoiceField(School.objects.all(), required=False, empty_label="All schools")


class SearchFilter(SchoolFilter):
    search = forms.CharField(required=False, max_length=100)
    field_order = ["search"]

    def chosen(self) -> dict[str, Any]:
        """The filters that make sense. One from a stale address is left out."""
        self.is_valid()
        return self.cleaned_data


class StaffFilter(SearchFilter):
    role = forms.ChoiceField(
        required=False, choices=[("", "All roles"), *((role.value, role.title()) for role in Role)]
    )
    standing = forms.ChoiceField(
        label="Status", required=False, choices=[("", "Current staff"), *Standing.choices]
    )


class InviteAllForm(SchoolFilter):
    again = forms.BooleanField(
        label="Also those whose invitation is still open",
        required=False,
        help_text="Their earlier links stop working.",
    )


class KindForm(forms.Form):
    kind = forms.ChoiceField(
        label="Teaches as",
        choices=Teaching.Kind.choices,
        initial=Teaching.Kind.CLASS_TEACHER,
        widget=forms.RadioSelect,
        help_text="All who teach a class share its checklist.",
    )


class AddClassesForm(KindForm):
    classes = TickedRecordsField(
        SchoolClass.objects.filter(is_active=True).select_related("school"),
        error_messages={
            "required": "Tick at least one class.",
            "invalid_choice": "One of those classes has ended. Choose again.",
        },
    )
