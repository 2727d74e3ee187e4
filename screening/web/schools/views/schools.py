from django.contrib import messages
from django.db.models import Count
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from screening.models.schools import Enrolment, School, SchoolClass, Student
from screening.refusal import Refused
from screening.schools import classes, time_zones
from screening.schools.listing import teachers_by_class
from screening.web.access.roles import Role, StaffRequest, role_required
from screening.web.pages.form_page import announcing_refusal, confirm, posted, render_form, showing_refusal
from screening.web.schools.forms import SchoolForm, SearchForm


@role_required(Role.ADMIN)
def school_list(request: StaffRequest) -> HttpResponse:
    students = dict(Student.objects.filter(is_active=True).values_list("school").annotate(Count("pk")))
    class_counts = dict(
        SchoolClass.objects.filter(is_active=True).values_list("school").annotate(Count("pk"))
    )
    rows = [(each, class_counts.get(each.pk, 0), students.get(each.pk, 0)) for each in School.objects.all()]
    return render(request, "schools/list.html", {"rows": rows, "search": SearchForm()})


@role_required(Role.ADMIN)
def add_school(request: StaffRequest) -> HttpResponse:
    form = SchoolForm(posted(request))
    if form.is_valid():
        with showing_refusal(form):
            classes.save_school(request.user, form.instance)
            messages.success(request, "The school is added.")
            return redirect("home")
    return render_form(
        request,
        form,
        "schools/add.html",
        title="Add a school",
        submit="Add school",
        back=reverse("schools:list"),
    )


@role_required(Role.ADMIN)
def school_page(request: StaffRequest, school_id: int) -> HttpResponse:
    school = get_object_or_404(School, pk=school_id)
    current = list(school.classes.filter(is_active=True))
    teachers = teachers_by_class(current)
    enrolled = Enrolment.objects.attended().filter(school_class__in=current)
    sizes = dict(enrolled.values_list("school_class").annotate(Count("pk")))
    rows = [(each, teachers[each.pk], sizes.get(each.pk, 0)) for each in current]
    later = school.classes.exclude(starts_on=None).order_by("starts_on", "name")
    return render(request, "schools/school.html", {"school": school, "rows": rows, "later": later})


@role_required(Role.ADMIN)
def school_settings(request: StaffRequest, school_id: int) -> HttpResponse:
    school = get_object_or_404(School, pk=school_id)
    # The form has its own copy, so that the heading keeps the saved name when a new one is refused.
    form = SchoolForm(posted(request), instance=School.objects.get(pk=school_id))
    if form.is_valid():
        try:
            classes.save_school(request.user, form.instance, _agreed_to_open(request))
        except classes.OpensToRating as opening:
            context = {
                "form": form,
                "unanswered": opening.unanswered,
                "caption": school.name,
                "title": "Change to opt-out?",
                "submit": "Change to opt-out",
                "danger": True,
                "back": request.path,
            }
            return render(request, "schools/confirm_opt_out.html", context)
        except Refused as refusal:
            form.add_error(None, str(refusal))
        else:
            messages.success(request, "The settings are saved.")
            return redirect(request.path if school.consent_mode else "home")
    return render(request, "schools/settings.html", {"form": form, "school": school})


def _agreed_to_open(request: StaffRequest) -> int:
    try:
        return int(request.POST.get("opening", ""))
    except ValueError:
        return 0


@role_required(Role.ADMIN)
@require_POST
def answer_zone_question(request: StaffRequest) -> HttpResponse:
    with announcing_refusal(request):
        time_zones.set_missing_zones(request.user, request.POST.get("time_zone", ""))
        messages.success(request, "The time zone is saved.")
    return redirect("home")


@role_required(Role.ADMIN)
def delete_school(request: StaffRequest, school_id: int) -> HttpResponse:
    school = get_object_or_404(School, pk=school_id)
    return confirm(
        request,
        lambda: classes.delete_school(request.user, school),
        done="The school is deleted.",
        then=reverse("schools:list"),
        caption=school.name,
        title="Delete this school?",
        intro="Its empty classes and windows go with it.",
        submit="Delete school",
        back=reverse("schools:settings", args=[school_id]),
        danger=True,
    )
