from datetime import date

from django import forms
from django.utils.dates import MONTHS
from django.utils.translation import gettext_lazy as _

from screening.consent.notice import ANSWER_WORDS
from screening.models.consent import ConsentRecord

_NOT_REMEMBERED = {"autocomplete": "off", "spellcheck": "false"}
_NO_SUCH_DATE = _("Check the date. Give the day, the month and all four numbers of the year.")


class CodeForm(forms.Form):
    code = forms.CharField(
        label=_("The code on your letter"),
        help_text=_("It has 12 letters and numbers. Each child has their own."),
        widget=forms.TextInput({**_NOT_REMEMBERED, "autocapitalize": "characters"}),
        error_messages={"required": _("Type the code.")},
    )


class BirthDateForm(forms.Form):
    """The month is named, so no order of day and month can be misread."""

    day = forms.CharField(label=_("Day"), widget=forms.TextInput({**_NOT_REMEMBERED, "inputmode": "numeric"}))
    month = forms.ChoiceField(label=_("Month"), choices=[("", ""), *MONTHS.items()])
    year = forms.CharField(label=_("Year"), widget=day.widget)

    def clean(self) -> None:
        if self.errors:
            return
        try:
            born = date(*(int(self.cleaned_data[part]) for part in ("year", "month", "day")))
        except (ValueError, OverflowError):
            raise forms.ValidationError(_NO_SUCH_DATE) from None
        if born.year < 1900:
            raise forms.ValidationError(_NO_SUCH_DATE)
        self.cleaned_data["born"] = born


class AnswerForm(forms.Form):
    answer = forms.ChoiceField(
        label=_("What is your answer?"),
        widget=forms.RadioSelect,
        choices=list(ANSWER_WORDS.items()),
        error_messages={"required": _("Choose an answer.")},
    )
    name = forms.CharField(
        label=_("Your full name"),
        help_text=_("If you are changing your mind, give the same name and relationship as before."),
        max_length=100,
        widget=forms.TextInput({"autocomplete": "name"}),
        error_messages={"required": _("Type your name.")},
    )
    relationship = forms.ChoiceField(
        label=_("What is your relationship to the child?"),
        widget=forms.RadioSelect,
        choices=ConsentRecord.Relationship.choices,
        error_messages={"required": _("Choose an answer.")},
    )

    def clean_name(self) -> str:
        if not any(map(str.isalpha, self.cleaned_data["name"])):
            raise forms.ValidationError(_("Type your name."))
        return " ".join(self.cleaned_data["name"].split())
