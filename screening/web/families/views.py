from django.contrib import messages
from django.db.models import QuerySet
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.template.defaultfilters import pluralize
from django.urls import reverse
from django.views.decorators.http import require_POST

from screening.access import scope
from screening.audit import log
from screening.consent import emailing
from screening.models.families import ParentAddress
from screening.models.schools import School, Student
from screening.schools import parent_addresses
from screening.schools.languages import save_family_language
from screening.web.access.roles import Role, StaffRequest, role_required
from screening.web.casework.case_pages import render_student_form
from screening.web.families.forms import AddressForm, LanguageForm
from screening.web.families.presenters import emails_page
from screening.web.pages.form_page import announcing_refusal, confirm, posted, showing_refusal


@role_required(Role.ADMIN)
def emails(request: StaffRequest, school_id: int) -> HttpResponse:
    school = get_object_or_404(School, pk=school_id)
    if not school.stores_addresses:
        return render(request, "families/emails_off.html", {"school": school})
    classes = {str(each.pk): each for each in school.classes.filter(is_active=True)}
    chosen = classes.get(request.GET.get("class", ""))
    if request.GET.get("class") and not chosen:
        messages.warning(request, "That class has closed, so nothing was sent. This is the whole school.")
        return redirect(request.path)
    students = scope.students_in(chosen) if chosen else school.students.filter(is_active=True)
    if request.method == "POST":
        match request.POST.get("send"):
            case emailing.Kind.CONSENT:
                _send(request, emailing.due_the_link(students), emailing.Kind.CONSENT)
            case emailing.Kind.REMINDER:
                _send(request, emailing.due_a_reminder(students), emailing.Kind.REMINDER)
        return redirect(request.get_full_path())
    page = emails_page(school, students)
    named = {each.pk for each in page["unreachable"]} | {each.student_id for each in page["failed"]}
    log.record(request.user, log.Action.VIEWED, log.Kind.PARENT_ADDRESSES, named)
    context = {"school": school, "classes": classes.values(), "chosen": chosen}
    return render(request, "families/emails.html", context | page)


def _send(request: StaffRequest, due: QuerySet[ParentAddress], kind: str) -> None:
    with announcing_refusal(request):
        if count := emailing.email_links(request.user, due, kind):
            messages.success(request, f"{count:,} email{pluralize(count, ' is,s are')} queued.")
        else:
            messages.info(request, "Nothing was queued: no address is due that email now.")


@role_required(Role.ADMIN)
@require_POST
def turn_on(request: StaffRequest, school_id: int) -> HttpResponse:
    parent_addresses.set_storing(request.user, get_object_or_404(School, pk=school_id), True)
    messages.success(request, "Storing is on. Import your roster again, or add addresses on students' pages.")
    return redirect("families:emails", school_id)


@role_required(Role.ADMIN)
def turn_off(request: StaffRequest, school_id: int) -> HttpResponse:
    school, back = get_object_or_404(School, pk=school_id), reverse("families:emails", args=[school_id])
    count = ParentAddress.objects.filter(
        student__school__pk=school_id, student__in=scope.known_to_admins()
    ).count()
    return confirm(
        request,
        lambda: parent_addresses.set_storing(request.user, school, False),
        then=back,
        done="Storing is off, and the addresses are deleted.",
        caption=school.name,
        title="Delete every parent's email address?",
        intro=f"This deletes {count:,} address{pluralize(count, 'es')}, the record of what was emailed, any "
        "email that is still waiting and any import that is still waiting. It cannot be undone: addresses "
        "that were typed in, or marked as not used, would have to be entered again. Parents' answers stay, "
        "and so do the links that they have. Earlier backups still hold the addresses.",
        submit="Delete them and stop storing",
        danger=True,
        back=back,
    )


def _student(student_id: int) -> tuple[Student, str]:
    """With the address of their page."""
    student = get_object_or_404(scope.known_to_admins(), pk=student_id)
    return student, reverse("schools:student", args=[student_id])


@role_required(Role.ADMIN)
def add_address(request: StaffRequest, student_id: int) -> HttpResponse:
    (student, back), form = _student(student_id), AddressForm(posted(request))
    if form.is_valid():
        with showing_refusal(form):
            parent_addresses.add_address(request.user, student, form.cleaned_data["address"])
            messages.success(request, "The address is saved. Nothing has been sent to it.")
            return redirect(back)
    page = {"title": "Add a parent's email address", "submit": "Save address", "back": back}
    return render_student_form(request, student, form, log.Kind.PARENT_ADDRESSES, **page)


@role_required(Role.ADMIN)
@require_POST
def change_address(request: StaffRequest, student_id: int, address_id: int) -> HttpResponse:
    student, back = _student(student_id)
    stored, action = student.parent_addresses.filter(pk=address_id).first(), request.POST.get("do")
    if stored is None:
        messages.warning(request, "That address had been deleted already.")
    elif action == "send":
        due = emailing.due_the_link(Student.objects.filter(pk=student_id), emailing.A_MOMENT)
        _send(request, due.filter(pk=address_id), emailing.Kind.CONSENT)
    elif action == "use":
        with announcing_refusal(request):
            parent_addresses.add_address(request.user, student, stored.address)
            messages.success(request, "The address is in use again. Links that it had before stay cancelled.")
    elif action == "stop":
        parent_addresses.stop_using(request.user, stored)
        messages.success(request, "Nothing more goes to that address, and its links no longer work.")
    elif action == "delete":
        parent_addresses.stop_using(request.user, stored, delete=True)
        messages.success(request, "The address is deleted. A roster that gives it will bring it back.")
    return redirect(back)


@role_required(Role.ADMIN)
def set_language(request: StaffRequest, student_id: int) -> HttpResponse:
    student, back = _student(student_id)
    form = LanguageForm(posted(request), student)
    if form.is_valid():
        save_family_language(request.user, student, form.cleaned_data["language"])
        messages.success(request, "The family's language is saved.")
        return redirect(back)
    page = {"title": "The family's language", "submit": "Save", "back": back}
    return render_student_form(request, student, form, log.Kind.ROSTER_ENTRY, **page)
