"""Filtering the queue, and acting on many of its cases."""

from typing import Any

from django import forms

from screening.access import scope
from screening.casework import bulk, cases, queue
from screening.models.accounts import User
from screening.models.cases import Case
from screening.models.schools import SchoolClass
from screening.web.casework.forms import TextArea
from screening.web.pages.forms import LongSelect, student_search_field

_ID = forms.IntegerField(min_value=0, max_value=2**63 - 1)
_NEW, *_LATER_STATES = Case.State.choices


def _id_choice(**options: Any) -> forms.TypedChoiceField:
    return forms.TypedChoiceField(required=False, coerce=int, empty_value=None, widget=LongSelect, **options)


class QueueFilterForm(forms.Form):
    search = student_search_field()
    school = _id_choice()
    school_class = _id_choice(label="Class")
    state = forms.ChoiceField(
        required=False,
        widget=LongSelect,
        choices=[("", "All open"), _NEW, (queue.KNOWN, "Known"), *_LATER_STATES],
    )
    owner = forms.ChoiceField(required=False, widget=LongSelect)
    priority = _id_choice(choices=[("", "Any"), *Case.Priority.choices])
    origin = forms.ChoiceField(
        label="Reason", required=False, widget=LongSelect, choices=[("", "Any"), *Case.Origin.choices]
    )
    overdue = forms.BooleanField(label="Overdue", required=False)
    updated = forms.BooleanField(required=False)

    def __init__(self, data: dict[str, Any], counsellor: User) -> None:
        super().__init__(data)
        schools = list(scope.schools_counselled(counsellor).values_list("pk", "name"))
        self.colleagues = colleagues_of(counsellor)
        self.fields["owner"].choices = [("", "Anyone"), (queue.NOBODY, "Nobody"), *self.colleagues]  # type: ignore[attr-defined]
        self.fields["school"].choices = [("", "All my schools"), *schools]  # type: ignore[attr-defined]
        if len(schools) == 1:
            del self.fields["school"]
        self._offer_classes([pk for pk, _ in schools])

    def _offer_classes(self, school_ids: list[int]) -> None:
        """Those of one school: a district has thousands. Choosing another school lets go of the class."""
        school, school_class = (_id_in(self.data, name) for name in ("school", "school_class"))
        classes = SchoolClass.objects.filter(school__in=school_ids, is_active=True)
        if len(school_ids) == 1:
            school = school_ids[0]
        elif school_class and not school:
            school = classes.filter(pk=school_class).values_list("school", flat=True).first()
        if not school:
            del self.fields["school_class"]
            return
        offered = dict(classes.filter(school=school).order_by("name").values_list("pk", "name"))
        self.fields["school_class"].choices = [("", "All classes"), *offered.items()]  # type: ignore[attr-defined]
        if school_class and SchoolClass.objects.filter(pk=school_class).exclude(school=school).exists():
            self.data = {**self.data, "school_class": ""}

    @property
    def filters(self) -> dict[str, Any]:
        """Those that are valid, for `queue.cases_in_queue`."""
        self.is_valid()
        return {name: value for name, value in self.cleaned_data.items() if value}


def _id_in(data: Any, name: str) -> int | None:
    try:
        return _ID.clean(data.get(name))
    except forms.ValidationError:
        return None


def colleagues_of(counsellor: User) -> list[tuple[int, str]]:
    """The counsellor first, then those who share a school with them."""
    others = User.objects.filter(counselled_schools__in=scope.schools_counselled(counsellor), is_active=True)
    return [(counsellor.pk, "Me"), *others.exclude(pk=counsellor.pk).distinct().values_list("pk", "name")]


def as_ticks(shown: bulk.Shown) -> str:
    """The value of a tick box that stands for these cases."""
    return " ".join(f"{pk}:{version}" for pk, version in shown.items())


class TickedCasesForm(forms.Form):
    """A tick carries its cases and their versions, so that nothing which arrived later is acted on."""

    cases = forms.Field(
        widget=forms.MultipleHiddenInput, error_messages={"required": "Tick the cases first."}
    )

    def clean_cases(self) -> bulk.Shown:
        ticks = set(every := " ".join(self.cleaned_data["cases"]).split())
        if len(ticks) > bulk.MOST_AT_ONCE:
            raise forms.ValidationError(f"Choose at most {bulk.MOST_AT_ONCE} cases at a time.")
        pairs = (each.partition(":") for each in dict.fromkeys(every))
        return {_ID.clean(pk): _ID.clean(version or 0) for pk, _, version in pairs}


class AssignForm(TickedCasesForm):
    owner = forms.ModelChoiceField(User.objects.all(), required=False)


class BulkAskForm(forms.Form):
    every_teacher = forms.TypedChoiceField(
        label="Who should answer?",
        choices=[
            ("no", "The teacher who filled in the checklist"),
            ("yes", "Everyone who teaches the student"),
        ],
        coerce=lambda answer: answer == "yes",
        initial="no",
        widget=forms.RadioSelect,
        help_text="If that teacher no longer has the student, or there is no checklist, everyone is asked.",
    )
    kind = forms.ChoiceField(
        label="What should they answer?",
        choices=[
            ("impact", "A few questions about impact, with all their students on one page"),
            ("second_teacher", "The full form, which takes about five minutes for each student"),
        ],
        initial="impact",
        widget=forms.RadioSelect,
    )


class BulkCloseForm(forms.Form):
    reason = TextArea("Reason", 2, required=False, help_text="It goes in the history of each case.")


class BulkDecisionForm(BulkCloseForm):
    field_order = ["state"]
    state = forms.ChoiceField(
        label="What happens next?",
        choices=[each for each in cases.DECISIONS.items() if each[0] != Case.State.CLOSED],
        widget=forms.RadioSelect,
    )
