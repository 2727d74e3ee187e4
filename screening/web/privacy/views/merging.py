from django import forms
from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render

from screening.access.scope import known_to_admins
from screening.access.search import named_q
from screening.audit import log
from screening.models.schools import BY_FAMILY_NAME, Enrolment
from screening.privacy.merging import merge_students, merged_entry
from screening.schools.likeness import lookalikes
from screening.schools.listing import roster_rows
from screening.web.access.roles import Role, StaffRequest, role_required
from screening.web.pages.form_page import posted, render_form, showing_refusal
from screening.web.pages.places import search_terms, searches_by
from screening.web.schools.forms import SearchForm
from screening.web.schools.views.students import MOST_LOOKALIKES, any_student


@role_required(Role.ADMIN)
@searches_by("text")
def choose_other(request: StaffRequest, student_id: int) -> HttpResponse:
    student = any_student(student_id)
    log.record(request.user, log.Action.VIEWED, log.Kind.ROSTER_ENTRY, [student_id])
    search = SearchForm(search_terms(request))
    others = known_to_admins().exclude(pk=student_id).select_related("school")
    if searched := search.is_valid() and search.cleaned_data["text"]:
        found = list(others.filter(named_q(searched)).order_by(*BY_FAMILY_NAME)[: MOST_LOOKALIKES + 1])
    else:
        found = lookalikes(student, others)
    context = {
        "merging": student,
        "search": search,
        "searched": searched,
        "rows": roster_rows(request.user, found[:MOST_LOOKALIKES]),
        "more": len(found) > MOST_LOOKALIKES,
    }
    return render(request, "privacy/choose_other.html", context)


@role_required(Role.ADMIN)
def merge(request: StaffRequest, student_id: int, other_id: int) -> HttpResponse:
    if student_id == other_id:
        raise Http404
    kept, other = any_student(student_id), any_student(other_id)
    merged = merged_entry(kept, other)
    merged.may_screen = merged.school.is_opt_out  # type: ignore[attr-defined]  # Shown only with no answer.
    places = Enrolment.objects.current().filter(student__in=[kept, other])
    classes = merged.school.classes.filter(pk__in=places.values("school_class"))
    form = forms.Form(posted(request))
    form.fields["same_child"] = forms.BooleanField(
        label="I have checked that these are the same child",
        error_messages={"required": "Tick this to merge the records."},
    )
    if form.is_valid():
        with showing_refusal(form):
            merge_students(request.user, student_id, other_id)
            messages.success(request, "The two records are now one.")
            return redirect("schools:student", student_id)
    return render_form(
        request,
        form,
        "privacy/merge.html",
        kept=kept,
        other=other,
        columns=[*roster_rows(request.user, [kept, other]), (merged, [each.name for each in classes])],
    )
