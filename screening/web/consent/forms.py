from collections import defaultdict
from typing import Any

from django import forms
from django.utils.translation import get_language_info

from screening.access.scope import known_to_admins
from screening.consent.notice import current_version, standard_text
from screening.consent.recording import MOST_STUDENTS
from screening.consent.standing import is_parents_own_no, voices
from screening.languages import is_english
from screening.models.consent import ANSWERS
from screening.models.schools import School, Student
from screening.web.pages.forms import DateField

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
        screening, training = ANSWERS[self.cleaned_data["answer"]]
        return {"screening": screening, "training": training, "dated": self.cleaned_data["dated"]}


class StudentConsentForm(ConsentForm):
    """A "no" that came by a letter is replaced only with a tick, since it may be newer than the page."""

    changed_mind = forms.BooleanField(label="The parent who said no has changed their mind", required=False)
    last_seen = forms.IntegerField(widget=forms.HiddenInput, required=False)

    def __init__(self, *args: Any, student: Student) -> None:
        super().__init__(*args, school=student.school)
        self._voices = voices(student.consent_records.all(), student.school)
        self.initial["last_seen"] = max((each.pk for each in self._voices), default=0)
        self._held = student.screening_consent, student.training_consent
        if not is_parents_own_no(student.consent_records.all(), student.school):
            del self.fields["changed_mind"]

    def clean_changed_mind(self) -> bool:
        is_looser = ANSWERS[self.cleaned_data.get("answer", "no")] > self._held
        if is_looser and not self.cleaned_data["changed_mind"]:
            raise forms.ValidationError("A parent has said no by their letter. Tick this to replace it.")
        return bool(self.cleaned_data["changed_mind"])

    def clean(self) -> None:
        """One parent's change of mind must not lift a "no" that came while the page was open."""
        seen, answer = self.cleaned_data.get("last_seen"), ANSWERS[self.cleaned_data.get("answer", "no")]
        if seen is not None and any(each.pk > seen and each.answer < answer for each in self._voices):
            self.data = {
                **dict(self.data.items()),
                "last_seen": self.initial["last_seen"],
                "changed_mind": "",
            }
            raise forms.ValidationError(
                "A new “no” came after you opened this page, so nothing was recorded. "
                "See who gave it on the student's page before you replace it."
            )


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


class NoticeForm(forms.Form):
    """A translation that is left as it was, while the notice changes, is dropped unless it is vouched for."""

    version = forms.IntegerField(widget=forms.HiddenInput)

    def __init__(self, *args: Any, school: School) -> None:
        super().__init__(*args)
        self._main, self._saved = school.language, current_version(school)
        self.initial["version"] = self._saved.number
        versions = school.notice_versions.order_by("number").values_list("texts", flat=True)
        # A translation that was dropped is still the best start for the next.
        latest = (
            {code: text for texts in versions for code, text in texts.items()} if self._saved.texts else {}
        )
        self._others = [
            code
            for code in school.languages
            if code != self._main and not (is_english(code) and is_english(self._main))
        ]
        for code in (self._main, *self._others):
            start = self._saved.texts if code == self._main else latest
            self.initial[code] = start.get(code) or standard_text(code)
            self.fields[code] = forms.CharField(
                label=f"The notice in {get_language_info(code)['name']}",
                max_length=6_000,
                required=code == self._main,
                widget=forms.Textarea({"rows": 16, "lang": code}),
            )
            if code != self._main:
                self.fields[f"{code}_agrees"] = forms.BooleanField(
                    label=f"The {get_language_info(code)['name']} says the same as the notice above",
                    required=False,
                )

    def translations(self) -> list[tuple[str, bool, forms.BoundField, forms.BoundField]]:
        """Each language's name, whether its families can read the notice in it now, and its fields."""
        return [
            (get_language_info(code)["name"], self._is_in_use(code), self[code], self[f"{code}_agrees"])
            for code in self._others
        ]

    def texts(self) -> dict[str, str]:
        typed = {code: self.cleaned_data[code].replace("\r\n", "\n") for code in (self._main, *self._others)}
        edited = {code for code, text in typed.items() if text != self.initial[code]}
        is_standard = typed[self._main] == standard_text(self._main)
        return {
            code: text
            for code, text in typed.items()
            if text
            and not (is_standard and text == standard_text(code))
            and (
                code in (self._main, *edited)
                or self.cleaned_data[f"{code}_agrees"]
                or (self._main not in edited and code in self._saved.texts)
            )
        }

    def _is_in_use(self, code: str) -> bool:
        return code in self._saved.texts or self._saved.language not in self._saved.texts
