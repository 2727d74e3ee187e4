from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from screening.models.schools import School
from screening.schools.languages import save_languages
from screening.web.access.roles import Role, StaffRequest, role_required
from screening.web.pages.form_page import posted, showing_refusal
from screening.web.schools.forms import LanguagesForm


@role_required(Role.ADMIN)
def edit_languages(request: StaffRequest, school_id: int) -> HttpResponse:
    school = get_object_or_404(School, pk=school_id)
    form = LanguagesForm(posted(request), school)
    if form.is_valid():
        with showing_refusal(form):
            save_languages(request.user, school, **form.cleaned_data)
            messages.success(request, "The languages are saved.")
            return redirect(request.path)
    return render(request, "schools/languages.html", {"form": form, "school": school})
