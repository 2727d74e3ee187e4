from typing import Any

from django import forms
from django.core.validators import MaxLengthValidator
from django.db.models import Q
from django.utils.text import normalize_newlines

from screening.access import scope
from screening.casework import cases, queue
from screening.casework.second_look import invitations
from screening.models.accounts import User
from screening.models.cases import LONGEST_TEXT, Case
from screening.web.pages.forms import DateField, LongSelect, student_search_field

MOST_ASSIGNED = 500


class TextArea(forms.CharField):
    """Has no `maxlength`, with which a browser would cut the end off pasted text without a word."""

    def __init__(self, label: str, rows: int = 4, max_length: int = LONGEST_TEXT, **options: Any) -> None:
        widget = forms.Textarea({"rows": rows})
        super().__init__(label=label, widget=widget, validators=[MaxLengthValidator(max_length)], **options)

    def to_python(self, value: Any) -> str:
        return normalize_newlines(super().to_python(value) or "")


class VersionedForm(forms.Form):
    version = forms.IntegerField(widget=forms.HiddenInput, min_value=0)


class QueueFilterForm(forms.Form):
    search = student_search_field()
    state = forms.ChoiceField(required=False, choices=[("", "All open"), *Case.State.choices])
    owner = forms.ChoiceField(required=False, widget=LongSelect)
    priority = forms.TypedChoiceField(
        required=False, coerce=int, empty_value=None, choices=[("", "Any"), *Case.Priority.choices]
    )
    origin = forms.ChoiceField(label="Reason", required=False, choices=[("", "Any"), *Case.Origin.choices])
    school = forms.TypedChoiceField(required=False, coerce=int, empty_value=None, widget=LongSelect)
    overdue = forms.BooleanField(label="Overdue", required=False)
    updated = forms.BooleanField(required=False)

    def __init__(self, data: Any, counsellor: User) -> None:
        super().__init__(data)
        schools = list(scope.schools_counselled(counsellor).values_list("pk", "name"))
        self.colleagues = colleagues_of(counsellor)
        self.fields["owner"].choices = [("", "Anyone"), (queue.NOBODY, "Nobody"), *self.colleagues]  # type: ignore[attr-defined]
        self.fields["school"].choices = [("", "All my schools"), *schools]  # type: ignore[attr-defined]
        if len(schools) == 1:
            del self.fields["school"]


def colleagues_of(counsellor: User) -> list[tuple[int, str]]:
    """The counsellor first, then those who share a school with them."""
    others = User.objects.filter(counselled_schools__in=scope.schools_counselled(counsellor), is_active=True)
    return [(counsellor.pk, "Me"), *others.exclude(pk=counsellor.pk).distinct().values_list("pk", "name")]


class AssignForm(forms.Form):
    owner = forms.ModelChoiceField(User.objects.all(), required=False)
    cases = forms.Field(
        widget=forms.MultipleHiddenInput, error_messages={"required": "Tick the cases first."}
    )

    def clean_cases(self) -> list[int]:
        ticked = self.cleaned_data["cases"]
        if len(ticked) > MOST_ASSIGNED:
            raise forms.ValidationError(f"Assign at most {MOST_ASSIGNED} cases at a time.")
        case_id = forms.IntegerField(min_value=1, max_value=2**63 - 1)
        return [case_id.clean(each) for each in ticked]


class NoteForm(forms.Form):
    text = TextArea("Add a note", 3, help_text="Only counsellors see notes.")


class DecisionForm(VersionedForm):
    state = forms.ChoiceField(label="What happens next?", choices=cases.DECISIONS, widget=forms.RadioSelect)
    reason = TextArea("Reason", 2, required=False)

    def __init__(self, data: Any, case: Case) -> None:
        super().__init__(data, initial={"version": case.version}, auto_id="decision_%s")
        if waiting := [invitations.in_words(each) for each in invitations.unanswered(case)]:
            self.fields["state"].help_text = f"Closing cancels: {'; '.join(waiting)}."


class HandlingForm(VersionedForm):
    owner = forms.ModelChoiceField(User.objects.none(), required=False, empty_label="Nobody")
    priority = forms.TypedChoiceField(choices=Case.Priority.choices, coerce=int)
    due_on = DateField(label="Due date")

    def __init__(self, data: Any, case: Case) -> None:
        super().__init__(data, initial={name: getattr(case, name) for name in self.base_fields})
        at_school = Q(pk__in=cases.possible_owners(case.student.school_id))
        self.fields["owner"].queryset = User.objects.filter(at_school | Q(pk=case.owner_id))  # type: ignore[attr-defined]


class ConcernForm(forms.Form):
    reason = TextArea("What have you noticed?", 6, help_text="Say what you see, how often, and since when.")


class StudentSearchForm(forms.Form):
    search = student_search_field()
