"""The full form as a teacher or a parent fills it in."""

from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext, gettext_noop

from rules.full_form import FULL_ITEMS, FULL_KEYS, SCALE, items_of
from rules.items import Domain
from screening.casework.second_look import answering
from screening.casework.second_look.rater import AREAS
from screening.models.answers import Impact
from screening.models.full_form import Duration, FullForm, Onset, OtherConcern
from screening.models.second_look import YesNoUnsure
from screening.web.casework.forms import TextArea
from screening.web.casework.second_look.examples import example_of
from screening.web.casework.second_look.forms import KNOWN_SIX_WEEKS, YES_OR_NO, question

_IMPAIRMENT = {
    "learning": gettext_noop("How much do they get in the way of learning?"),
    "friendships": gettext_noop("How much do they get in the way of friendships?"),
    "daily_life": gettext_noop("How much do they get in the way of taking part in class?"),
}
_IMPAIRMENT_AT_HOME = _IMPAIRMENT | {
    "daily_life": gettext_noop("How much do they get in the way of life at home?")
}
_BACKGROUND = {
    "duration": (gettext_noop("For how long have you seen these difficulties?"), Duration.choices),
    "onset": (gettext_noop("How old was the child when the difficulties began?"), Onset.choices),
    "medication": (
        gettext_noop("Does the child take medicine for attention or behaviour?"),
        YesNoUnsure.choices,
    ),
}
_NO_CONCERNS = "none"
_CONCERNS = {
    **dict(OtherConcern.choices),
    OtherConcern.ANXIETY: gettext_noop("Worry or fear"),
    OtherConcern.MOOD: gettext_noop("Low or angry mood"),
    OtherConcern.CONDUCT: gettext_noop("Fighting or breaking rules"),
    OtherConcern.SOCIAL: gettext_noop("Understanding other people"),
    _NO_CONCERNS: gettext_noop("None of these"),
}


class FullReplyForm(forms.Form):
    """Every question needs an answer of its own, so that one left out is never taken for 0 or for "no"."""

    def __init__(self, data: Any, at_home: bool, age: int | None) -> None:
        super().__init__(data)
        scale = list(enumerate(SCALE))
        for item in FULL_ITEMS:
            self.fields[item.key] = question(item.wording, scale, example_of(item.key, at_home, age))
        for name, label in (_IMPAIRMENT_AT_HOME if at_home else _IMPAIRMENT).items():
            self.fields[name] = question(label, Impact.choices)
        for name, (label, choices) in _BACKGROUND.items():
            self.fields[name] = question(label, choices)
        if not at_home:
            self.fields["known_six_weeks"] = question(KNOWN_SIX_WEEKS, YES_OR_NO)
        self.fields["concerns"] = forms.MultipleChoiceField(
            label=gettext("Do you have concerns about any of these?"),
            choices={key: gettext(label) for key, label in _CONCERNS.items()},
            widget=forms.CheckboxSelectMultiple,
            error_messages={"required": gettext('Tick all that apply, or "None of these".')},
        )
        self.fields["strengths"] = TextArea(gettext("What does the child do well?"), 2, required=False)
        self.fields["comment"] = TextArea(gettext("Anything else"), 2, required=False)
        self.not_known = not at_home and "not_known" in self.data
        if self.not_known:
            for field in self.fields.values():
                field.required = False

    def clean_concerns(self) -> list[str]:
        ticked = self.cleaned_data["concerns"]
        concerns = [each for each in OtherConcern.values if each in ticked]
        if concerns and _NO_CONCERNS in ticked and not self.not_known:
            raise forms.ValidationError(gettext('Untick "None of these", or untick the others.'))
        return concerns

    @property
    def parts(self) -> dict[str, list[forms.BoundField]]:
        graded = {domain.name.lower(): [item.key for item in items_of(domain)] for domain in Domain}
        rest = [name for name in self.fields if name not in (*FULL_KEYS, *AREAS)]
        parts = {**graded, "impairment": AREAS, "rest": rest}
        return {part: [self[name] for name in names] for part, names in parts.items()}

    def entered(self, data: QueryDict, whole_page: bool) -> dict[str, list[str]]:
        """For a draft. A script sends only what has changed, and a browser leaves out unticked boxes."""
        names = (name for name in self.fields if name in data or (whole_page and name == "concerns"))
        return {name: [each.replace("\0", "") for each in data.getlist(name)] for name in names}

    def start_from(self, entered: dict[str, list[str]]) -> None:
        self.initial = {name: each if name == "concerns" else each[-1] for name, each in entered.items()}

    @property
    def reply(self) -> tuple[answering.Impact, FullForm | None]:
        said = self.cleaned_data
        if self.not_known:
            return answering.Impact(comment=said["comment"], not_known=True), None
        form = FullForm(
            ratings={key: int(said[key]) for key in FULL_KEYS},
            **{area: int(said[area]) for area in AREAS},
            **{name: said[name] for name in (*_BACKGROUND, "concerns")},
            strengths=said["strengths"].strip(),
        )
        return answering.Impact(
            known_six_weeks=said.get("known_six_weeks", ""), comment=said["comment"]
        ), form
