from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from screening.models.schools import School, SchoolLogo
from screening.schools import letterhead
from screening.web.access.roles import Role, StaffRequest, role_required
from screening.web.pages.form_page import posted
from screening.web.schools.forms import LetterheadForm


@role_required(Role.ADMIN)
def edit_letterhead(request: StaffRequest, school_id: int) -> HttpResponse:
    school = get_object_or_404(School, pk=school_id)
    form = LetterheadForm(posted(request), request.FILES or None, school)
    if form.is_valid():
        letterhead.save_letterhead(request.user, school, **form.cleaned_data)
        messages.success(request, "The letterhead is saved.")
        return redirect(request.path)
    return render(request, "schools/edit_letterhead.html", {"form": form, "school": school})


def logo(request: StaffRequest, school_id: int, digest: str) -> HttpResponse:
    """For any member of staff: it is on every letter that the school sends."""
    stored = get_object_or_404(SchoolLogo, school=get_object_or_404(School, pk=school_id), digest=digest)
    return HttpResponse(bytes(stored.png), content_type="image/png")
