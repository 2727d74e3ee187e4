from django.contrib import messages
from django.db.models import Count, Q
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.template.defaultfilters import pluralize
from django.urls import reverse

from rules.items import ITEMS
from screening.access import scope
from screening.audit import log
from screening.consent.recording import record_consent, refusing
from screening.models.consent import may_screen_q, may_train_q, with_consent
from screening.models.schools import BY_FAMILY_NAME, Enrolment, School
from screening.privacy import retention
from screening.schools.listing import marking_namesakes
from screening.schools.returning import with_date_of_no
from screening.web.access.roles import Role, StaffRequest, role_required
from screening.web.consent.forms import ClassConsentForm, ConsentForm, ListedConsentForm
from screening.web.pages.form_page import posted, render_form, showing_refusal
from screening.web.schools.views.classes import current_class
from screening.web.schools.views.students import any_student, render_roster_form

_MOST_REFUSALS_SHOWN = 200


def _answer_counts(prefix: str = "") -> dict[str, Count]:
    answers = {"yes": True, "no": False, "unanswered": None}
    return {name: Count("pk", Q(**{f"{prefix}screening_consent": value})) for name, value in answers.items()}


def _record_many(request: StaffRequest, form: ConsentForm) -> HttpResponse:
    students, decision = form.cleaned_data["students"], form.decision()
    ticked = set(request.POST.getlist("changed_minds"))
    changed_minds = [each for each in students if str(each) in ticked]
    unchanged = record_consent(request.user, students, **decision, changed_minds=changed_minds)
    if changed := len(students) - unchanged:
        messages.success(request, f"The answer is recorded for {changed:,} student{pluralize(changed)}.")
    if unchanged:
        messages.warning(
            request,
            f"Nothing changed for {unchanged:,} student{pluralize(unchanged)}: "
            "their parent's “no”, or an answer with a later date, still holds.",
        )
    return redirect(request.path)


def _ask_about_refusals(request: StaffRequest, form: ConsentForm) -> HttpResponse | None:
    """The page that comes first when a yes for many students meets a "no"."""
    if "refusals_seen" in request.POST:
        return None
    decision = form.decision()
    found = refusing(form.cleaned_data["students"], decision["screening"], decision["training"])
    if not (count := found.count()):
        return None
    students = marking_namesakes(with_date_of_no(found).order_by(*BY_FAMILY_NAME)[:_MOST_REFUSALS_SHOWN])
    log.record(request.user, log.Action.VIEWED, log.Kind.CONSENT, [each.pk for each in students])
    return render(request, "consent/refusals.html", {"form": form, "students": students, "count": count})


@role_required(Role.ADMIN)
def school_consent(request: StaffRequest, school_id: int) -> HttpResponse:
    school = get_object_or_404(School, pk=school_id)
    totals = school.students.filter(is_active=True).aggregate(
        may_screen=Count("pk", may_screen_q()), may_train=Count("pk", may_train_q()), **_answer_counts()
    )
    by_class = (
        Enrolment.objects.attended()
        .filter(school_class__school=school)
        .values("school_class", "school_class__name")
        .annotate(**_answer_counts("student__"))
        .order_by("school_class__name")
    )
    return render(request, "consent/school.html", {"school": school, "totals": totals, "by_class": by_class})


@role_required(Role.ADMIN)
def class_consent(request: StaffRequest, class_id: int) -> HttpResponse:
    school_class = current_class(class_id)
    in_class = scope.students_in(school_class)
    students = marking_namesakes(with_consent(in_class).order_by(*BY_FAMILY_NAME))
    form = ClassConsentForm(posted(request), school=school_class.school, students=in_class)
    if not form.is_bound:
        log.record(request.user, log.Action.VIEWED, log.Kind.CONSENT, [each.pk for each in students])
    ticked = set(request.POST.getlist("students"))
    rows = [(each, str(each.pk) in ticked) for each in students]
    if form.is_valid():
        with showing_refusal(form):
            return _ask_about_refusals(request, form) or _record_many(request, form)
    return render_form(request, form, "consent/class.html", school_class=school_class, rows=rows)


@role_required(Role.ADMIN)
def listed_consent(request: StaffRequest, school_id: int) -> HttpResponse:
    school = get_object_or_404(School, pk=school_id)
    form = ListedConsentForm(posted(request), school=school)
    if form.is_valid():
        with showing_refusal(form):
            return _ask_about_refusals(request, form) or _record_many(request, form)
    return render_form(
        request,
        form,
        caption=school.name,
        title="Record consent from a list",
        intro="List the students whose parents all gave the same answer.",
        submit="Record",
        back=reverse("consent:school", args=[school_id]),
    )


@role_required(Role.ADMIN)
def student_consent(request: StaffRequest, student_id: int) -> HttpResponse:
    student = any_student(student_id)
    form = ConsentForm(posted(request), school=student.school)
    refused = "use in training" if student.screening_consent else "screening"
    if form.is_valid():
        with showing_refusal(form):
            if record_consent(request.user, [student_id], **form.decision()):
                later = "There is an answer with a later date. That later answer still holds."
                messages.warning(request, later)
            messages.success(request, "The answer is recorded.")
            return redirect("schools:student", student_id)
    return render_roster_form(
        request,
        student,
        form,
        title="Record consent",
        intro=student.training_consent is False
        and f"This parent has said no to {refused}. Record a yes only if they have changed their mind.",
        submit="Record",
    )


@role_required(Role.ADMIN)
def parent_notice(request: StaffRequest, school_id: int) -> HttpResponse:
    school = get_object_or_404(School, pk=school_id)
    context = {"school": school, "items": ITEMS, "retention_years": retention.years()}
    return render(request, "consent/notice.html", context)
