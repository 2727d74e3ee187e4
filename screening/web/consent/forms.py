from collections import defaultdict
from typing import Any

from django import forms
from django.db.models import QuerySet

from screening.access.scope import known_to_admins
from screening.consent.recording import MOST_STUDENTS
from screening.models.schools import School, Student
from screening.web.pages.forms import DateField, TickedRecordsField

_UNKNOWN_IDS_SHOWN = 10


class ConsentForm(forms.Form):
    answer = forms.ChoiceField(
        label="What did the parent say?",
        widget=forms.RadioSelect,
        choices=[
            ("both", "Yes to screening, and to use in training"),
            ("screening", "Yes to screening only"),
            ("no", "No, or consent is withdrawn"),
        ],
        help_text="Training uses the answers, without names, to improve the screening rules.",
        error_messages={"required": "Choose an answer."},
    )
    dated = DateField(
        label="Date of their answer", help_text="The date on the parent's reply, if it has one."
    )

    def __init__(self, *args: Any, school: School) -> None:
        super().__init__(*args)
        self.initial["dated"] = school.today()
        self.school = school

    def decision(self) -> dict[str, Any]:
        answer = self.cleaned_data["answer"]
        return {
            "screening": answer != "no",
            "training": answer == "both",
            "dated": self.cleaned_data["dated"],
        }


class ClassConsentForm(ConsentForm):
    """The ticks are drawn by the page's own table. Cleans `students` to a list of ids."""

    unanswered = forms.BooleanField(label="Everyone in this class who has no answer yet", required=False)

    def __init__(self, *args: Any, school: School, students: QuerySet[Student]) -> None:
        super().__init__(*args, school=school)
        self._in_class = students
        self.fields["students"] = TickedRecordsField(
            students,
            required=False,
            error_messages={"invalid_choice": "Someone you ticked has left this class. Check the list."},
        )

    def clean(self) -> None:
        if "students" in self.errors:
            return
        chosen = {each.pk for each in self.cleaned_data["students"]}
        if self.cleaned_data["unanswered"]:
            chosen.update(self._in_class.filter(screening_consent=None).values_list("pk", flat=True))
        if not chosen:
            self.add_error("students", "Tick at least one student.")
        self.cleaned_data["students"] = chosen


class ListedConsentForm(ConsentForm):
    """Cleans `students` to a list of ids. One unknown ID stops them all, so that no refusal is missed."""

    students = forms.CharField(
        label="Student IDs",
        help_text="One on each line. You can paste a column from a spreadsheet.",
        widget=forms.Textarea({"rows": 8, "spellcheck": "false"}),
    )
    field_order = ["students"]

    def clean_students(self) -> list[int]:
        listed = dict.fromkeys(filter(None, map(str.strip, self.cleaned_data["students"].splitlines())))
        if len(listed) > MOST_STUDENTS:
            raise forms.ValidationError(f"List at most {MOST_STUDENTS:,} students at a time.")
        fitting: dict[str, set[int]] = defaultdict(set)
        for pk, *ids in (
            known_to_admins().filter(school=self.school).values_list("pk", "roster_id", "student_number")
        ):
            for each in ids:
                fitting[each].add(pk)
        if shared := [each for each in listed if len(fitting.get(each, ())) > 1]:
            raise forms.ValidationError(
                f"“{shared[0][:40]}” is the ID or number of more than one student. Take it out, and record "
                "that answer on the student's own page."
            )
        known = {each: min(pks) for each, pks in fitting.items()}
        if unknown := [each for each in listed if each not in known]:
            shown = ", ".join(f"“{each[:40]}”" for each in unknown[:_UNKNOWN_IDS_SHOWN])
            rest = len(unknown) - _UNKNOWN_IDS_SHOWN
            raise forms.ValidationError(
                f"No student at this school has the ID {shown}{f' or {rest} more' if rest > 0 else ''}. "
                "Leave out any heading, and keep the zeros at the start of an ID."
            )
        return [known[each] for each in listed]
