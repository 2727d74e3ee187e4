from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.utils.translation import gettext, gettext_lazy
from django.views.decorators.http import require_POST

from screening.access import scope
from screening.casework.progress import holidays
from screening.casework.progress.periods import OPEN_FOR
from screening.models.progress import Holiday
from screening.web.access.roles import Role, StaffRequest, role_required
from screening.web.casework.case_pages import next_query
from screening.web.pages.form_page import posted, render_form, showing_refusal
from screening.web.pages.forms import DateField
from screening.web.pages.places import return_address


class HolidayForm(forms.Form):
    first_day = DateField(label=gettext_lazy("First day without school"))
    last_day = DateField(label=gettext_lazy("Last day without school"))


@role_required(Role.TEACHER, Role.COUNSELLOR, Role.ADMIN)
def school_holidays(request: StaffRequest, school_id: int) -> HttpResponse:
    school = get_object_or_404(scope.visible_schools(request.user), pk=school_id)
    form = HolidayForm(posted(request), initial=request.GET.dict())
    if form.is_valid():
        with showing_refusal(form):
            holidays.add_holiday(request.user, school, **form.cleaned_data)
            messages.success(request, gettext("Holiday added. No rating is due for those days."))
            return redirect(return_address(request, request.path))
    page: dict[str, Any] = {
        "title": gettext("Holidays"),
        "caption": school.name,
        "intro": gettext("No rating of goals is due in a holiday. It counts for the whole school."),
        "submit": gettext("Add holiday"),
        "back": return_address(request, reverse("home")),
        "next_query": next_query(request),
        "holidays": school.holidays.filter(last_day__gte=school.today() - OPEN_FOR).select_related(
            "added_by"
        ),
    }
    return render_form(request, form, "casework/progress/holidays.html", **page)


@role_required(Role.TEACHER, Role.COUNSELLOR, Role.ADMIN)
@require_POST
def remove_holiday(request: StaffRequest, holiday_id: int) -> HttpResponse:
    holiday = get_object_or_404(Holiday, school__in=scope.visible_schools(request.user), pk=holiday_id)
    holidays.remove_holiday(request.user, holiday)
    messages.success(request, gettext("Holiday removed."))
    return redirect(reverse("ratings:holidays", args=[holiday.school_id]) + next_query(request))
