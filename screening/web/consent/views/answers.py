from django.contrib import messages
from django.db.models import Count, Q
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.template.defaultfilters import pluralize
from django.urls import reverse
from django.views.decorators.http import require_POST

from screening.access import scope
from screening.audit import log
from screening.consent import replies
from screening.consent.recording import record_consent, refusing
from screening.consent.standing import voices
from screening.models.consent import may_screen_q, may_train_q
from screening.models.schools import BY_FAMILY_NAME, Enrolment, School
from screening.schools.listing import marking_namesakes
from screening.schools.returning import with_date_of_no
from screening.web.access.roles import Role, StaffRequest, role_required
from screening.web.consent.forms import ConsentForm, ListedConsentForm, StudentConsentForm
from screening.web.consent.views.letters import AUDIENCES
from screening.web.pages.form_page import posted, render_form, showing_refusal
from screening.web.schools.views.classes import current_class
from screening.web.schools.views.students import any_student, render_roster_form

_MOST_REFUSALS_SHOWN = 200


def _answer_counts(prefix: str = "") -> dict[str, Count]:
    answers = {"yes": True, "no": False, "unanswered": None}
    return {name: Count("pk", Q(**{f"{prefix}screening_consent": value})) for name, value in answers.items()}


def _record_many(request: StaffRequest, form: ConsentForm, then: str = "") -> HttpResponse:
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
    return redirect(then or request.path)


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
        students=Count("pk"),
        may_screen=Count("pk", may_screen_q()),
        may_train=Count("pk", may_train_q()),
        no_letter=Count("pk", AUDIENCES["no_letter"]),
        no_birth_date=Count("pk", Q(birth_date=None)),
        **_answer_counts(),
    )
    by_class = (
        Enrolment.objects.attended()
        .filter(school_class__school=school)
        .values("school_class", "school_class__name")
        .annotate(**_answer_counts("student__"))
        .order_by("school_class__name")
    )
    disagreeing = replies.disagreements(school.students.all())
    log.record(request.user, log.Action.VIEWED, log.Kind.CONSENT, [each.pk for each, _ in disagreeing])
    context = {"school": school, "totals": totals, "by_class": by_class, "disagreeing": disagreeing}
    return render(request, "consent/school.html", context)


@role_required(Role.ADMIN)
def rest_of_class(request: StaffRequest, class_id: int) -> HttpResponse:
    """For a school that gathered its answers some other way."""
    school_class = current_class(class_id)
    form = ConsentForm(posted(request), school=school_class.school)
    back = reverse("consent:class", args=[class_id])
    if form.is_valid():
        with showing_refusal(form):
            rest = scope.students_in(school_class).filter(screening_consent=None)
            form.cleaned_data["students"] = list(rest.values_list("pk", flat=True))
            return _record_many(request, form, then=back)
    return render_form(
        request,
        form,
        caption=school_class.name,
        title="Record one answer for everyone who has none",
        intro="Use this only if each of their parents has given this answer in some other way.",
        submit="Record",
        back=back,
    )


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
    form = StudentConsentForm(posted(request), student=student)
    refused = "use in training" if student.screening_consent else "screening"
    if form.is_valid():
        with showing_refusal(form):
            changed_minds = [student_id] if form.cleaned_data.get("changed_mind") else None
            if record_consent(request.user, [student_id], changed_minds=changed_minds, **form.decision()):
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
        and all(each.training_asked for each in voices(student.consent_records.all(), student.school))
        and f"This parent has said no to {refused}. Record a yes only if they have changed their mind.",
        submit="Record",
    )


@role_required(Role.ADMIN)
@require_POST
def keep_no(request: StaffRequest, student_id: int, last_seen: int) -> HttpResponse:
    student = any_student(student_id)
    replies.keep_the_no(request.user, student_id, last_seen)
    messages.success(request, "The “no” is kept.")
    return redirect("consent:school", student.school_id)
