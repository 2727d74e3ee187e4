"""Any student in a counsellor's schools, flagged or not; and raising a concern, which teachers do too."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext

from screening.access import scope
from screening.access.search import named_q
from screening.audit import log
from screening.casework import cases
from screening.casework.case_file import StudentFile
from screening.models.accounts import JOINED
from screening.models.consent import with_consent
from screening.models.schools import BY_FAMILY_NAME
from screening.web.access.roles import Role, StaffRequest, role_required
from screening.web.casework.case_pages import counselled_student, render_student_form, way_back
from screening.web.casework.forms import ConcernForm, StudentSearchForm
from screening.web.pages.form_page import posted, showing_refusal
from screening.web.pages.places import page_asked_for, return_address, search_terms, searches_by

PAGE_SIZE = 30
MOST_FOUND = 600


@role_required(Role.COUNSELLOR)
@searches_by("search")
def find_students(request: StaffRequest) -> HttpResponse:
    form = StudentSearchForm(search_terms(request))
    page = None
    if form.is_valid() and form.cleaned_data["search"]:
        found = (
            scope.students_counselled(request.user)
            .filter(named_q(form.cleaned_data["search"]))
            .order_by("-is_active", *BY_FAMILY_NAME)
        )
        # A list of IDs, since counting and then fetching would search every name twice.
        page = page_asked_for(request, list(found.values_list("pk", flat=True)[:MOST_FOUND]), PAGE_SIZE)
        page.object_list = found.filter(pk__in=page.object_list).select_related("school")
        log.record(request.user, log.Action.VIEWED, log.Kind.STUDENT_SEARCH, [student.pk for student in page])
    return render(request, "casework/students.html", {"form": form, "page": page, "most_found": MOST_FOUND})


@role_required(Role.COUNSELLOR)
def student_page(request: StaffRequest, student_id: int) -> HttpResponse:
    student = counselled_student(request, student_id)
    log.record(request.user, log.Action.VIEWED, log.Kind.STUDENT, [student.pk])
    context = {"file": StudentFile(student), **way_back(request, "casework:students")}
    return render(request, "casework/student.html", context)


@role_required(Role.TEACHER)
def class_concern(request: StaffRequest, class_id: int) -> HttpResponse:
    """A teacher's way to any of their students, whether or not a window is open."""
    school_class = get_object_or_404(scope.classes_taught(request.user), pk=class_id)
    students = with_consent(scope.students_in(school_class)).order_by(*BY_FAMILY_NAME)
    log.record(request.user, log.Action.VIEWED, log.Kind.CLASS_LIST, [student.pk for student in students])
    return render(
        request, "casework/class_concern.html", {"school_class": school_class, "students": students}
    )


@role_required(Role.TEACHER, Role.COUNSELLOR)
def raise_concern(request: StaffRequest, student_id: int) -> HttpResponse:
    student = get_object_or_404(cases.students_open_to_concern(request.user), pk=student_id)
    counsels = scope.schools_counselled(request.user).filter(pk=student.school_id).exists()
    usual = reverse("casework:student", args=[student.pk]) if counsels else reverse("home")
    form, back = ConcernForm(posted(request)), return_address(request, usual)
    if form.is_valid():
        with showing_refusal(form):
            cases.raise_concern(request.user, student, **form.cleaned_data)
            if cases.possible_owners(student.school_id).filter(JOINED).exists():
                messages.success(request, gettext("Your concern is in the counsellors' queue."))
            else:
                messages.warning(
                    request,
                    gettext(
                        "Your concern is saved, but no counsellor at this school has signed in. "
                        "Tell your admin."
                    ),
                )
            return redirect(back)
    intro = gettext(
        "This asks the school's counsellors to take a closer look, whatever the checklist says. "
        "If a child may be at risk of harm, follow your safeguarding procedure now."
    )
    return render_student_form(
        request,
        student,
        form,
        title=gettext("Raise a concern"),
        intro=intro,
        submit=gettext("Raise concern"),
        back=back,
    )
