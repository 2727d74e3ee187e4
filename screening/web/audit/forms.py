from datetime import datetime, time
from typing import Any

from django import forms
from django.db.models import Q, QuerySet
from django.utils import timezone

from screening.access import scope
from screening.access.search import every_word_q, named_q
from screening.models.accounts import User
from screening.models.audit import Action, LogEntry
from screening.web.audit.presenters import entries_for
from screening.web.pages.forms import DateField, student_search_field

MOST_STUDENTS = 100


class LogSearchForm(forms.Form):
    staff = forms.CharField(label="Member of staff", required=False, max_length=254)
    student = student_search_field()
    action = forms.ChoiceField(required=False, choices=[("", "Any"), *Action.choices])
    since = DateField(label="From", required=False)
    until = DateField(label="To", required=False)

    def __init__(self, *args: Any, reader: User) -> None:
        super().__init__(*args)
        self._reader = reader

    def clean_student(self) -> list[int] | None:
        if not (text := self.cleaned_data["student"]):
            return None
        students = scope.students_counselled(self._reader)
        if self._reader.is_admin:
            students |= scope.known_to_admins()
        found = list(students.filter(named_q(text)).values_list("pk", flat=True)[: MOST_STUDENTS + 1])
        if len(found) > MOST_STUDENTS:
            raise forms.ValidationError(
                f"Over {MOST_STUDENTS} students match. Type more of the name, or an ID."
            )
        return found

    def entries(self) -> QuerySet[LogEntry]:
        asked = self.cleaned_data
        zone = timezone.get_current_timezone()
        since = asked["since"] and datetime.combine(asked["since"], time.min, zone)
        entries = entries_for(self._reader, asked["student"], asked["action"], since)
        if asked["staff"]:
            staff = User.objects.filter(
                every_word_q(asked["staff"], "name") | Q(email__iexact=asked["staff"])
            )
            entries = entries.filter(by__in=list(staff.values_list("pk", flat=True)))
        if asked["until"]:
            entries = entries.filter(at__lte=datetime.combine(asked["until"], time.max, zone))
        return entries
