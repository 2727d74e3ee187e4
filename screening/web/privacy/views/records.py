from django import forms
from django.contrib import messages
from django.http import HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.http import content_disposition_header
from django.views.decorators.http import require_POST

from screening.audit import log
from screening.languages import language_of, written_in
from screening.models.schools import BY_FAMILY_NAME, Student
from screening.privacy import erasure, retention
from screening.privacy.record import as_json, whole_record
from screening.schools.listing import marking_namesakes
from screening.web.access.roles import Role, StaffRequest, role_required
from screening.web.casework.case_pages import counselled_student
from screening.web.languages.choosing import sheet_language_context
from screening.web.pages.form_page import posted, showing_refusal
from screening.web.pages.places import page_asked_for
from screening.web.privacy.forms import EraseForm, RetentionForm
from screening.web.privacy.presenters.blocks import in_words
from screening.web.privacy.presenters.document import chapters_of
from screening.web.schools.forms import SearchForm
from screening.web.schools.views.students import PAGE_SIZE, any_student, render_roster_form


@role_required(Role.ADMIN)
def home(request: StaffRequest) -> HttpResponse:
    held = Student.objects.filter(on_hold=True).select_related("school").order_by(*BY_FAMILY_NAME)
    page = page_asked_for(request, held, PAGE_SIZE)
    log.record(request.user, log.Action.VIEWED, log.Kind.ROSTER_ENTRY, [each.pk for each in page])
    context = {"page": page, "students": marking_namesakes(page), "search": SearchForm()}
    return render(request, "privacy/home.html", context)


@role_required(Role.ADMIN)
def retention_page(request: StaffRequest) -> HttpResponse:
    """A period is saved only by the button under its own preview, and only while that preview is true."""
    saved = retention.years()
    form = RetentionForm(posted(request), initial={"years": saved})
    proposed = form.is_valid()
    period = form.cleaned_data["years"] if proposed else saved
    preview = retention.preview(request.user, period) if period else None
    previewed = f"{period}:{preview.due if preview else 0}"
    if proposed and request.POST.get("confirm") == previewed:
        retention.set_years(request.user, period)
        messages.success(request, "The retention period is saved.")
        return redirect("privacy:retention")
    context = {
        "form": form,
        "saved": saved,
        "period": period,
        "preview": preview,
        "confirm": previewed if proposed and period != saved else None,
        "soon_days": retention.SOON.days,
    }
    return render(request, "privacy/retention.html", context)


@role_required(Role.ADMIN)
@require_POST
def place_hold(request: StaffRequest, student_id: int) -> HttpResponse:
    erasure.set_hold(request.user, any_student(student_id), True)
    messages.success(request, "The record is on hold.")
    return redirect("schools:student", student_id)


@role_required(Role.ADMIN)
def lift_hold(request: StaffRequest, student_id: int) -> HttpResponse:
    student = any_student(student_id)
    form = forms.Form(posted(request))
    if form.is_valid():
        erasure.set_hold(request.user, student, False)
        messages.success(request, "The hold is lifted.")
        return redirect("schools:student", student_id)
    intro = "If this student's retention period has passed, their record will be erased within the hour."
    return render_roster_form(
        request, student, form, title="Lift the hold?", intro=intro, submit="Lift the hold"
    )


@role_required(Role.ADMIN)
def erase(request: StaffRequest, student_id: int) -> HttpResponse:
    student = any_student(student_id)
    form = EraseForm(posted(request), student=student)
    if form.is_valid():
        with showing_refusal(form):
            erasure.erase(request.user, student)
            messages.success(request, "The student's record is erased.")
            return redirect("privacy:home")
    return render_roster_form(
        request,
        student,
        form,
        template="privacy/erase.html",
        title="Erase this student's record?",
        submit="Erase for good",
        danger=True,
    )


@role_required(Role.COUNSELLOR)
def record_page(request: StaffRequest, student_id: int) -> HttpResponse:
    student = counselled_student(request, student_id)
    record = whole_record(request.user, student, log.Action.VIEWED)
    context = {"student": student, **sheet_language_context(request, language_of(student))}
    with written_in(context["sheet_language"], student.school), timezone.override(student.school.zone):
        context |= {"chapters": chapters_of(record), "today": in_words(student.school.today())}
    return render(request, "privacy/record.html", context)


@role_required(Role.COUNSELLOR)
def record_json(request: StaffRequest, student_id: int) -> HttpResponse:
    student = counselled_student(request, student_id)
    return JsonResponse(
        as_json(whole_record(request.user, student, log.Action.EXPORTED)),
        json_dumps_params={"indent": 2, "ensure_ascii": False},
        headers={"Content-Disposition": content_disposition_header(True, f"record-{student_id}.json")},
    )
