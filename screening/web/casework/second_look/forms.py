from datetime import timedelta
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy, gettext_noop

from rules.items import ITEMS, pattern_of
from screening.casework.delivery import name_with_obstacle
from screening.casework.second_look.answering import Impact
from screening.casework.second_look.asking import subjects, teachers_at
from screening.casework.second_look.explanations import EXPLANATIONS, VERDICTS
from screening.mail.server import mail_is_set_up
from screening.models.accounts import User
from screening.models.cases import Case
from screening.models.full_form import OutsideScore
from screening.models.second_look import RaterInvitation, YesNoUnsure
from screening.schools.parent_addresses import in_use
from screening.web.casework.forms import SomeoneElseField, TextArea, VersionedForm
from screening.web.casework.second_look.examples import example_of
from screening.web.pages.forms import DateField

YES_OR_NO = [("yes", gettext_noop("Yes")), ("no", gettext_noop("No"))]
KNOWN_SIX_WEEKS = gettext_noop("Have you known this student for six weeks or more?")
_AT_SCHOOL = {
    "learning": gettext_noop("Do difficulties like these hold back their learning?"),
    "friendships": gettext_noop("Do they get in the way of friendships?"),
    "daily_life": gettext_noop("Do they get in the way of taking part in the classroom?"),
    "six_months": gettext_noop("Have these difficulties lasted six months or more?"),
    "known_six_weeks": KNOWN_SIX_WEEKS,
}
_AT_HOME = {
    "learning": gettext_noop("Do difficulties like these hold back homework or learning?"),
    "friendships": _AT_SCHOOL["friendships"],
    "daily_life": gettext_noop("Do they get in the way of everyday life at home?"),
    "six_months": _AT_SCHOOL["six_months"],
}


def question(label: str, choices: Any, hint: str = "", **options: Any) -> forms.ChoiceField:
    """Takes English, and translates whatever is in the catalogues."""
    return forms.ChoiceField(
        label=gettext_lazy(label),
        choices=[(value, gettext_lazy(text)) for value, text in dict(choices).items()],
        help_text=gettext_lazy(hint) if hint else "",
        widget=forms.RadioSelect,
        error_messages={"required": gettext_lazy("Choose an answer.")},
        **options,
    )


class AskTeacherForm(forms.Form):
    teacher = forms.TypedChoiceField(coerce=lambda pk: User.objects.get(pk=pk))
    opens_on = DateField(
        label="Re-rating date",
        help_text="The teacher is asked on this day. Give support about six weeks to work.",
    )

    def __init__(self, data: Any, case: Case, kind: str) -> None:
        first_rater = case.checklist.rater_id if case.checklist else None
        in_six_weeks = case.student.school.today() + timedelta(weeks=6)
        own = {teacher for _, teacher in subjects([case.student_id])}
        suggested = first_rater if first_rater in own else None
        super().__init__(data, initial={"teacher": suggested, "opens_on": in_six_weeks})
        groups: dict[str, list[tuple[int, str]]] = {"Teaches this student": [], "Other teachers": []}
        for teacher in teachers_at(case.student.school_id):
            group = groups["Teaches this student" if teacher.pk in own else "Other teachers"]
            group.append((teacher.pk, name_with_obstacle(teacher)))
        choices = [("", "Choose a teacher"), *((label, group) for label, group in groups.items() if group)]
        self.fields["teacher"].choices = choices  # type: ignore[attr-defined]
        if kind != RaterInvitation.Kind.RE_RATING:
            del self.fields["opens_on"]


class AskAllTeachersForm(forms.Form):
    teachers = forms.TypedMultipleChoiceField(
        label="Who teaches this student",
        coerce=lambda pk: User.objects.get(pk=pk),
        widget=forms.CheckboxSelectMultiple,
        error_messages={"required": "Tick at least one teacher."},
    )

    def __init__(self, data: Any, case: Case) -> None:
        """Those who have been asked already are listed, and not ticked."""
        taught = {teacher: names for (_, teacher), names in subjects([case.student_id]).items()}
        asked = case.invitations.filter(asks_full_form=True, revoked_at=None, reply__set_aside=None)
        asked = asked.filter(kind=RaterInvitation.Kind.SECOND_TEACHER, school=case.student.school_id)
        replies = dict(asked.order_by("pk").values_list("teacher", "reply"))
        super().__init__(data, initial={"teachers": [pk for pk in taught if pk not in replies]})
        states = {pk: " (has answered)" if reply else " (asked already)" for pk, reply in replies.items()}
        self.choices = self.fields["teachers"].choices = [  # type: ignore[attr-defined]
            (each.pk, f"{taught[each.pk]}: {name_with_obstacle(each)}{states.get(each.pk, '')}")
            for each in User.objects.filter(pk__in=taught)
        ]


class OutsideScoreForm(forms.Form):
    kind = question("What kind of score is it?", OutsideScore.Kind.choices)
    name = forms.CharField(
        label="Scale or test", help_text="Such as SDQ hyperactivity, or Reading age.", max_length=100
    )
    score = forms.CharField(help_text="With its unit or range, such as 8 of 10.", max_length=200)
    completed_by = forms.CharField(label="Who rated or tested?", required=False, max_length=100)
    dated = DateField(label="Date of the rating or test")


class WhichParentForm(forms.Form):
    """Once a case has a parent, it must be said whether this is the same one: each counts once."""

    same_parent = forms.ChoiceField(
        label="Who is it?",
        help_text="If someone answers twice, only their later answers count.",
        required=False,
        initial="",
        widget=forms.RadioSelect,
    )
    parent_label = forms.CharField(
        label="Who is it?", help_text="Such as Mother or Grandfather.", required=False, max_length=60
    )

    def __init__(self, data: Any, case: Case, **options: Any) -> None:
        super().__init__(data, **options)
        asked = case.invitations.filter(kind=RaterInvitation.Kind.PARENT).order_by("pk")
        self.parents = {each.person: each.asked_of for each in asked}
        if self.parents:
            choices = [*((name, name) for name in self.parents.values()), ("", "Someone else")]
            self.fields["same_parent"].choices = choices  # type: ignore[attr-defined]
            name: Any = self.fields["parent_label"]
            self.fields["parent_label"] = SomeoneElseField(
                help_text=name.help_text, max_length=name.max_length
            )
        else:
            del self.fields["same_parent"]

    @property
    def needs_name(self) -> bool:
        return bool(self.parents)

    def clean(self) -> None:
        typed, chosen = self.cleaned_data.get("parent_label"), self.cleaned_data.pop("same_parent", "")
        if typed is None or self.has_error("same_parent"):
            return
        name = self.cleaned_data["parent_label"] = chosen or self.parents.get(typed.lower(), typed)
        if chosen and typed and typed.lower() != chosen.lower():
            self.add_error("parent_label", "Leave this empty, or choose Someone else.")
        elif self.needs_name and not name:
            self.add_error("parent_label", "Say who it is.")
        elif self.data.get("same_parent") == "" and typed.lower() in self.parents:
            self.add_error("parent_label", "That name is listed above. Choose it there, or give another.")


class ParentLinkForm(WhichParentForm):
    def __init__(self, data: Any, case: Case) -> None:
        super().__init__(data, case)
        self.fields["parent_label"].help_text += " It heads their column; they do not see it."
        addresses = list(in_use().filter(student=case.student_id).values_list("address", flat=True))
        if (addresses and mail_is_set_up()) or self.data.get("address"):
            self.fields["address"] = question(
                "How should it reach them?",
                [*((each, f"Email it to {each}") for each in addresses), ("", "Show me the link to pass on")],
                "The email is in the family's language, names no child and says nothing about health.",
                required=False,
                initial="",
            )
        self.why_no_email = ""
        if not mail_is_set_up():
            self.why_no_email = "It cannot be emailed, because this site has no mail server."
        elif not addresses:
            self.why_no_email = "It cannot be emailed: no parent's address is stored. An admin can add one."


class SetAsideForm(forms.Form):
    reason = TextArea("Reason", 2, required=False, help_text="It goes in the case's history.")


class ExplanationsForm(VersionedForm):
    def __init__(self, data: Any, case: Case) -> None:
        super().__init__(
            data, initial={**dict.fromkeys(EXPLANATIONS, ""), **case.explanations, "version": case.version}
        )
        for key, (label, hint) in EXPLANATIONS.items():
            self.fields[key] = question(label, VERDICTS, hint, required=False)

    @property
    def verdicts(self) -> dict[str, str]:
        return {key: self.cleaned_data[key] for key in EXPLANATIONS}


class ReplyForm(forms.Form):
    """The questions about impact, after the 13 items if those are asked. One left out is never "no"."""

    def __init__(self, data: Any, kind: str, age: int | None = None) -> None:
        super().__init__(data)
        at_home = kind == RaterInvitation.Kind.PARENT
        self._items = () if kind == RaterInvitation.Kind.IMPACT else ITEMS
        self._impact = _AT_HOME if at_home else _AT_SCHOOL
        for item in self._items:
            self.fields[item.key] = question(item.wording, YES_OR_NO, example_of(item.key, at_home, age))
        for name, label in self._impact.items():
            self.fields[name] = question(
                label, YES_OR_NO if name == "known_six_weeks" else YesNoUnsure.choices
            )
        self.fields["comment"] = TextArea(
            gettext_lazy("Anything else, including what they do well"), 3, required=False
        )
        self.not_known = not at_home and "not_known" in self.data
        if self.not_known:
            for field in self.fields.values():
                field.required = False

    @property
    def item_fields(self) -> list[forms.BoundField]:
        return [self[item.key] for item in self._items]

    @property
    def impact_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in self._impact]

    @property
    def reply(self) -> tuple[Impact, int | None]:
        if self.not_known:
            return Impact(comment=self.cleaned_data["comment"], not_known=True), None
        impact = Impact(**{name: self.cleaned_data[name] for name in (*self._impact, "comment")})
        ticked = [item.key for item in self._items if self.cleaned_data[item.key] == "yes"]
        return impact, pattern_of(ticked) if self._items else None
