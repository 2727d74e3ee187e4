"""The staff list, and one person's details."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from screening.accounts import single_sign_on, two_step
from screening.accounts.standing import uninvited_q
from screening.models.accounts import User
from screening.staff import people
from screening.web.access.roles import Role, StaffRequest, role_required
from screening.web.pages.form_page import announcing_refusal, posted, render_form, showing_refusal
from screening.web.pages.places import page_asked_for
from screening.web.staff import finding
from screening.web.staff.forms import PersonForm, StaffFilter

PAGE_SIZE = 50


def page_of(person: User) -> str:
    return reverse("staff:person", args=[person.pk])


@role_required(Role.ADMIN)
def staff_list(request: StaffRequest) -> HttpResponse:
    filters = StaffFilter(request.GET)
    page = page_asked_for(request, finding.find_staff(**filters.chosen()), PAGE_SIZE)
    context = {
        "filters": filters,
        "page": page,
        "rows": finding.staff_rows(list(page)),
        "uninvited": User.objects.filter(uninvited_q()).count(),
    }
    return render(request, "staff/list.html", context)


@role_required(Role.ADMIN)
def person_page(request: StaffRequest, user_id: int) -> HttpResponse:
    person = get_object_or_404(User, pk=user_id)
    teachings = person.teachings.filter(school_class__is_active=True).select_related("school_class__school")
    context = {
        "person": person,
        "teachings": teachings.order_by("school_class__school__name", "school_class__name"),
        "emailed": finding.emailed_links([person]).get(person.pk),
        "tokens": person.api_tokens.order_by("-pk"),
        "two_step_on": two_step.is_on(person),
        "two_step_required": two_step.is_required(person),
        "providers": single_sign_on.linked_providers(person),
    }
    return render(request, "staff/person.html", context)


@role_required(Role.ADMIN)
def add(request: StaffRequest) -> HttpResponse:
    form = PersonForm(posted(request), initial={"schools": request.GET.getlist("counsellor_at")})
    if form.is_valid():
        with showing_refusal(form):
            person = people.add(request.user, **form.cleaned_data)
            messages.success(request, "Added. Give them any classes that they teach, and invite them.")
            return redirect(page_of(person))
    intro = "Their classes and their invitation come next."
    return render_form(
        request, form, title="Add a member of staff", intro=intro, submit="Add", back=reverse("staff:list")
    )


@role_required(Role.ADMIN)
def edit(request: StaffRequest, user_id: int) -> HttpResponse:
    person = get_object_or_404(User, pk=user_id)
    now = {
        "name": person.name,
        "email": person.email,
        "is_admin": person.is_admin,
        "schools": person.counselled_schools.all(),
        "led_schools": person.led_schools.all(),
    }
    form = PersonForm(posted(request), initial=now)
    if form.is_valid():
        with showing_refusal(form):
            people.change(request.user, person, **form.cleaned_data)
            messages.success(request, "Saved.")
            stepped_down = person == request.user and not form.cleaned_data["is_admin"]
            return redirect(reverse("home") if stepped_down else page_of(person))
    return render_form(
        request,
        form,
        title="Change details and roles",
        caption=person.name,
        submit="Save",
        back=page_of(person),
    )


@role_required(Role.ADMIN)
def leave(request: StaffRequest, user_id: int) -> HttpResponse:
    person = get_object_or_404(User, pk=user_id)
    if request.method != "POST":
        return render(request, "staff/leave.html", {"person": person})
    with announcing_refusal(request):
        people.mark_as_left(request.user, person)
        messages.success(request, "Marked as left. Their access has ended.")
    return redirect(page_of(person))


@role_required(Role.ADMIN)
@require_POST
def bring_back(request: StaffRequest, user_id: int) -> HttpResponse:
    person = get_object_or_404(User, pk=user_id)
    people.bring_back(request.user, person)
    messages.success(request, "Brought back. Give them their roles, and invite them again.")
    return redirect(page_of(person))
