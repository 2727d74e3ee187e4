from collections.abc import Iterable
from typing import Any

from django import forms
from django.conf import settings
from django.db.models import QuerySet

from screening.casework.second_look import asking, typing_in
from screening.languages import language_of
from screening.models.accounts import User
from screening.models.cases import Case
from screening.models.giving import OTHER_LANGUAGE, Giving, Way
from screening.web.casework.second_look.forms import WhichParentForm

_SOMEONE_ELSE = "other"


class GivingForm(forms.Form):
    """A subclass adds who gave the answers, as `who`: the arguments of `type_full_form` that say so."""

    given_how = forms.ChoiceField(label="How were they given?", choices=Way.choices)
    language = forms.ChoiceField(
        label="Language of the questions",
        choices=[*settings.LANGUAGES, (OTHER_LANGUAGE, "Another, or an interpreter's own words")],
    )

    def giving(self, typist: User) -> Giving:
        return Giving(self.cleaned_data["language"], self.cleaned_data["given_how"], typist)


class TeacherGivingForm(GivingForm):
    teacher = forms.ModelChoiceField(
        User.objects.none(),
        label="Who gave the answers?",
        empty_label="Choose a teacher",
        error_messages={"required": "Choose a teacher."},
    )
    field_order = ["teacher"]

    def __init__(
        self, data: Any, teachers: QuerySet[User], likely: Iterable[int | None], language: str
    ) -> None:
        """Of several likely teachers none is chosen, lest answers go under the wrong name."""
        only = next(iter(found)) if len(found := set(likely)) == 1 else None
        super().__init__(data, initial={"teacher": only, "language": language})
        self.fields["teacher"].queryset = teachers  # type: ignore[attr-defined]

    @classmethod
    def for_case(cls, data: Any, case: Case) -> "TeacherGivingForm":
        school = case.student.school
        asked = typing_in.waiting(case).exclude(teacher=None).values_list("teacher", flat=True)
        likely = asked or [teacher for _, teacher in asking.subjects([case.student_id])]
        return cls(data, asking.teachers_at(school.pk), likely, school.language)

    @property
    def who(self) -> dict[str, Any]:
        return {"teacher": self.cleaned_data["teacher"]}


class ParentGivingForm(GivingForm, WhichParentForm):
    link = forms.ChoiceField(
        label="Were they sent a link?",
        help_text="These answers take the place of that link.",
        error_messages={
            "required": "Choose an answer.",
            "invalid_choice": "That link has been answered or revoked since. Check the case.",
        },
    )
    field_order = ["link", "same_parent", "parent_label"]

    def __init__(self, data: Any, case: Case) -> None:
        super().__init__(data, case, initial={"language": language_of(case.student)})
        who = self.fields["same_parent" if self.parents else "parent_label"]
        who.label = "Who gave the answers?"
        links = [(each.link_id, f"Yes: {each.asked_of}") for each in typing_in.waiting(case) if each.link_id]
        if links or self.data.get("link", _SOMEONE_ELSE) != _SOMEONE_ELSE:
            self.fields["link"].choices = [("", "Choose"), *links, (_SOMEONE_ELSE, "No")]  # type: ignore[attr-defined]
            who.label = "If not, who gave the answers?"
        else:
            del self.fields["link"]
            self.fields["parent_label"].required = not self.parents

    @property
    def needs_name(self) -> bool:
        return self.data.get("link", _SOMEONE_ELSE) == _SOMEONE_ELSE

    @property
    def who(self) -> dict[str, Any]:
        link = self.cleaned_data.get("link", _SOMEONE_ELSE)
        if link == _SOMEONE_ELSE:
            return {"parent_label": self.cleaned_data["parent_label"]}
        return {"link_id": int(link)}
