from typing import Any

from django import forms
from django.core.validators import MaxLengthValidator
from django.db.models import Q
from django.utils.text import normalize_newlines
from django.utils.translation import gettext_lazy

from screening.casework import cases
from screening.casework.second_look import invitations
from screening.models.accounts import User
from screening.models.cases import LONGEST_TEXT, Case
from screening.web.pages.forms import DateField, student_search_field


class TextArea(forms.CharField):
    """Has no `maxlength`, with which a browser would cut the end off pasted text without a word."""

    def __init__(self, label: Any, rows: int = 4, max_length: int = LONGEST_TEXT, **options: Any) -> None:
        widget = forms.Textarea({"rows": rows})
        super().__init__(label=label, widget=widget, validators=[MaxLengthValidator(max_length)], **options)

    def to_python(self, value: Any) -> str:
        return normalize_newlines(super().to_python(value) or "")


class SomeoneElseField(forms.CharField):
    """Needed only after one choice above it, so its form checks it, and it is not labelled optional."""

    is_follow_up = True

    def __init__(self, **options: Any) -> None:
        super().__init__(label="If someone else, who?", required=False, **options)


class VersionedForm(forms.Form):
    version = forms.IntegerField(widget=forms.HiddenInput, min_value=0)


class NoteForm(forms.Form):
    text = TextArea("Add a note", 3, help_text="Only counsellors see notes.")


class DecisionForm(VersionedForm):
    state = forms.ChoiceField(label="What happens next?", choices=cases.DECISIONS, widget=forms.RadioSelect)
    reason = TextArea("Reason", 2, required=False)

    def __init__(self, data: Any, case: Case) -> None:
        super().__init__(data, initial={"version": case.version}, auto_id="decision_%s")
        if waiting := [invitations.in_words(each) for each in invitations.unanswered(case)]:
            self.fields["state"].help_text = (
                f"Closing cancels: {'; '.join(waiting)}. "
                "Anyone who has begun answering has a week to finish, and their answers reopen the case."
            )


class HandlingForm(VersionedForm):
    owner = forms.ModelChoiceField(User.objects.none(), required=False, empty_label="Nobody")
    priority = forms.TypedChoiceField(
        choices=Case.Priority.choices,
        coerce=int,
        help_text="In the queue, High goes first and Low last. Normal is ordered by impact and severity.",
    )
    due_on = DateField(label="Due date")

    def __init__(self, data: Any, case: Case) -> None:
        super().__init__(data, initial={name: getattr(case, name) for name in self.base_fields})
        at_school = Q(pk__in=cases.possible_owners(case.student.school_id))
        self.fields["owner"].queryset = User.objects.filter(at_school | Q(pk=case.owner_id))  # type: ignore[attr-defined]


class ConcernForm(forms.Form):
    reason = TextArea(
        gettext_lazy("What have you noticed?"),
        6,
        help_text=gettext_lazy("Say what you see, how often, and since when."),
    )


class StudentSearchForm(forms.Form):
    search = student_search_field()
