from django.contrib import messages
from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from screening.access import scope
from screening.models.accounts import User
from screening.models.consent import with_consent
from screening.models.schools import BY_FAMILY_NAME, School, SchoolClass, Teaching
from screening.schools import classes
from screening.schools.listing import roster_rows
from screening.staff import people, teaching
from screening.web.access.roles import Role, StaffRequest, role_required
from screening.web.pages.form_page import confirm, posted, render_form, showing_refusal
from screening.web.schools.forms import ClassForm, TeacherForm


def current_class(class_id: int) -> SchoolClass:
    return get_object_or_404(SchoolClass.objects.select_related("school"), pk=class_id, is_active=True)


def _class_form(request: StaffRequest, school_class: SchoolClass, title: str, submit: str) -> HttpResponse:
    form = ClassForm(posted(request), instance=school_class)
    if form.is_valid():
        with showing_refusal(form):
            return redirect(classes.save_class(request.user, school_class))
    return render_form(
        request,
        form,
        caption=school_class.school.name,
        title=title,
        submit=submit,
        back=(school_class if school_class.pk else school_class.school).get_absolute_url(),
    )


@role_required(Role.ADMIN)
def add_class(request: StaffRequest, school_id: int) -> HttpResponse:
    school = get_object_or_404(School, pk=school_id)
    return _class_form(request, SchoolClass(school=school), "Add a class", "Add class")


@role_required(Role.ADMIN)
def rename_class(request: StaffRequest, class_id: int) -> HttpResponse:
    return _class_form(request, current_class(class_id), "Rename this class", "Save")


@role_required(Role.ADMIN)
def class_page(request: StaffRequest, class_id: int) -> HttpResponse:
    school_class = current_class(class_id)
    students = with_consent(scope.students_in(school_class)).order_by(*BY_FAMILY_NAME)
    context = {
        "school_class": school_class,
        "teachings": school_class.teachings.select_related("teacher").order_by("kind", "teacher__name"),
        "later": school_class.planned_teachings.select_related("teacher").order_by("starts_on", "pk"),
        "rows": roster_rows(request.user, students),
    }
    return render(request, "schools/class.html", context)


@role_required(Role.ADMIN)
def close_class(request: StaffRequest, class_id: int) -> HttpResponse:
    school_class = current_class(class_id)
    return confirm(
        request,
        lambda: classes.close_classes(request.user, SchoolClass.objects.filter(pk=class_id)),
        done="The class is closed.",
        then=school_class.school.get_absolute_url(),
        caption=school_class.school.name,
        title=f"Close {school_class.name}?",
        intro="Its teachers lose access to it, and it cannot be reopened. "
        "Its students stay at the school and keep their history.",
        submit="Close class",
        back=school_class.get_absolute_url(),
        danger=True,
    )


@role_required(Role.ADMIN)
def add_teacher(request: StaffRequest, class_id: int) -> HttpResponse:
    school_class = current_class(class_id)
    form = TeacherForm(posted(request))
    back = reverse("home") if "setup" in request.GET else school_class.get_absolute_url()
    elsewhere_only = Teaching.objects.exclude(school_class__school=school_class.school).values("teacher")
    here = Teaching.objects.filter(school_class__school=school_class.school).values("teacher")
    staff = User.objects.filter(is_active=True)
    if form.is_valid():
        with showing_refusal(form), transaction.atomic():
            chosen = form.cleaned_data
            teacher = form.known or people.add(request.user, chosen["name"], chosen["email"], False, [])
            teaching.assign(request.user, teacher, [school_class], chosen["kind"])
            messages.success(request, f"{teacher.name} now teaches {school_class.name}.")
            return redirect(back)
    return render_form(
        request,
        form,
        "schools/add_teacher.html",
        colleagues=(staff.filter(pk__in=here) | staff.exclude(pk__in=elsewhere_only)).values("email", "name"),
        caption=school_class.name,
        title="Add a teacher",
        intro="Everyone who teaches a class shares its checklist.",
        submit="Add teacher",
        back=back,
    )


@role_required(Role.ADMIN)
@require_POST
def remove_teacher(request: StaffRequest, class_id: int, teacher_id: int) -> HttpResponse:
    school_class = current_class(class_id)
    teacher = get_object_or_404(User, pk=teacher_id)
    teaching.unassign(request.user, teacher, school_class)
    messages.success(request, f"{teacher.name} no longer teaches this class.")
    return redirect(school_class)
