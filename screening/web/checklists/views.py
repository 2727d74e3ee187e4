from django import forms
from django.contrib import messages
from django.http import HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.translation import get_language, gettext

from rules.items import TEENAGE_FROM
from screening.access import scope
from screening.audit import log
from screening.checklists import newcomers
from screening.checklists.rateable import OffTheList
from screening.checklists.saving import Conflict, save_class_row, sign_off
from screening.models.accounts import User
from screening.models.answers import State
from screening.models.checklists import Checklist
from screening.models.consent import may_screen_q
from screening.models.giving import Giving
from screening.models.schools import SchoolClass
from screening.models.windows import Window
from screening.refusal import Refused
from screening.web.access import idle
from screening.web.access.roles import Role, StaffRequest, role_required
from screening.web.casework.case_pages import render_student_form
from screening.web.checklists import class_form, presenters
from screening.web.checklists.forms import NewStudentForm, RowForm
from screening.web.pages.form_page import announcing_refusal, posted, render_form, showing_refusal


@role_required(Role.TEACHER)
def my_classes(request: StaffRequest) -> HttpResponse:
    """Emails that teachers still have, and their bookmarks, lead here."""
    return redirect("home")


@role_required(Role.TEACHER)
def class_checklist(request: StaffRequest, class_id: int, window_id: int) -> HttpResponse:
    school_class, window = scope.class_in_window(request.user, class_id, window_id)
    order = _order(request)
    unsaved: dict[int, class_form.Unsaved] = {}
    undoable = [int(each[:18]) for each in request.GET.getlist("changed") if each.isdecimal()]
    if request.method == "POST":
        unsaved, undoable = class_form.save_class(request.user, school_class, window, request.POST)
        if not unsaved:
            return redirect(_after_saving(request, school_class, window, undoable))
    rows = presenters.class_rows(request.user, school_class, window, order, unsaved)
    shown = {student.pk for student, row in rows if row}
    to_do = [row for _, row in rows if row and row.saved.state is State.UNFINISHED]
    log.record(request.user, log.Action.VIEWED, log.Kind.CLASS_CHECKLIST, shown)
    context = {
        **_class_context(request, school_class, window),
        "whole_class": window.mode == Window.Mode.WHOLE_CLASS,
        "rows": rows,
        "students": len(shown),
        "answered": len(shown) - len(to_do),
        "next_row": next(iter(to_do), None),
        "namesakes": presenters.namesakes_among([student for student, _ in rows]),
        "undoable": undoable,
        "hides_results": scope.hides_results_from_teachers(school_class.school),
        "unsaved": unsaved,
        "unsaved_off_list": [
            (presenters.in_words(entry.answers), entry.reason)
            for pk, entry in unsaved.items()
            if pk not in shown
        ],
        "items": presenters.items_in_language(get_language()),
        "ages": presenters.ages_among(rows),
        "teenage_from": TEENAGE_FROM,
        "impact_question": presenters.IMPACT_QUESTION,
        "orders": presenters.ORDERS,
    }
    if len(shown) < len(rows):
        context["awaiting_consent"] = {
            each.pk for each in newcomers.awaiting_consent(request.user, school_class)
        }
    return render(request, "checklists/class.html", context, status=409 if unsaved else 200)


def _after_saving(
    request: StaffRequest, school_class: SchoolClass, window: Window, undoable: list[int]
) -> str:
    """Does what the pressed button asks, and gives the address to go on to."""
    here = f"{request.path}?order={_order(request)}" + "".join(f"&changed={each}" for each in undoable)
    if "add_student" in request.POST:
        return reverse("checklists:add_student", args=[school_class.pk, window.pk])
    if "sign_off" in request.POST:
        with announcing_refusal(request):
            sign_off(request.user, school_class, window)
            messages.success(
                request, gettext("Thank you. %(name)s is marked as finished.") % {"name": school_class.name}
            )
            return reverse("home")
        return here
    student_id = class_form.pressed_student(request.POST)
    return f"{here}#s{student_id}" if student_id else f"{here}#main"


@role_required(Role.TEACHER)
@idle.polled
def versions(request: StaffRequest, class_id: int, window_id: int) -> HttpResponse:
    """Tells an open page which rows to fetch again. It holds no name or answer, so it is not logged."""
    school_class, window = scope.class_in_window(request.user, class_id, window_id)
    rows = presenters.row_versions(request.user, school_class, window)
    return JsonResponse({"open": window.is_open, "versions": rows})


@role_required(Role.TEACHER)
@idle.polled
def one_row(request: StaffRequest, class_id: int, window_id: int, student_id: int) -> HttpResponse:
    """Gives the saved row. A POST answers 200 only once it is committed; a 409 carries what is saved."""
    school_class, window = scope.class_in_window(request.user, class_id, window_id)
    status, teacher = 200, request.user
    try:
        if request.method == "POST":
            form = RowForm(request.POST)
            if not form.is_valid():
                return JsonResponse(
                    {"error": gettext("This row could not be read. Reload the page.")}, status=400
                )
            version, tentative = form.cleaned_data["version"], form.cleaned_data["tentative"]
            checklist = save_class_row(
                teacher,
                school_class,
                window,
                student_id,
                form.answers,
                version,
                tentative,
                keep_impact="impact" not in request.POST,
                giving=Giving.on_screen(),
            )
        else:
            checklist = _read_row(teacher, school_class, window, student_id)
    except Conflict as conflict:
        checklist, status = conflict.saved, 409
    except Refused as refusal:
        return JsonResponse({"error": str(refusal)}, status=404 if isinstance(refusal, OffTheList) else 422)
    row = presenters.Row(student_id, checklist, school_class)
    context = {
        **_class_context(request, school_class, window),
        "student": checklist.student,
        "row": row,
        "user": teacher,
    }
    reply = {
        "version": row.saved_version,
        "state": row.state,
        "yes": row.ticks,
        "impact": row.answers.impact,
        "status": row.status,
        "result": render_to_string("checklists/result.html", context),
        "correcting": checklist.corrected_from is not None,
    }
    return JsonResponse(reply, status=status)


@role_required(Role.TEACHER)
def history(request: StaffRequest, class_id: int, window_id: int, student_id: int) -> HttpResponse:
    school_class, window = scope.class_in_window(request.user, class_id, window_id)
    checklists = scope.class_checklists(request.user, school_class, window)
    checklist = get_object_or_404(checklists.select_related("student"), student=student_id)
    log.record(request.user, log.Action.VIEWED, log.Kind.CHECKLIST_HISTORY, [student_id])
    revisions = [
        (revision, presenters.in_words(revision.answers), presenters.result_of(revision, school_class))
        for revision in checklist.revisions.select_related("by", "typed_by").order_by("-version")
    ]
    context = {
        **_class_context(request, school_class, window),
        "student": checklist.student,
        "row": presenters.Row(student_id, checklist, school_class),
        "revisions": revisions,
    }
    return render(request, "checklists/history.html", context)


@role_required(Role.TEACHER)
def add_student(request: StaffRequest, class_id: int, window_id: int) -> HttpResponse:
    school_class, _ = scope.class_in_window(request.user, class_id, window_id)
    class_url = reverse("checklists:class", args=[class_id, window_id])
    form = NewStudentForm(posted(request), school_class.school)
    if form.is_valid():
        entered = form.cleaned_data
        try:
            newcomers.add_newcomer(
                request.user,
                school_class,
                form.instance,
                entered["joined_on"],
                entered.get("parent_agreed", False),
                entered["different_child"],
            )
            return redirect(f"{class_url}#s{form.instance.pk}")
        except newcomers.NameInUse as refusal:
            form.ask_if_different_child(str(refusal))
        except Refused as refusal:
            form.add_error(None, str(refusal))
    page = {"title": gettext("Add a student"), "caption": school_class.name, "submit": gettext("Add student")}
    return render_form(request, form, back=class_url, **page)


@role_required(Role.TEACHER)
def parents_yes(request: StaffRequest, class_id: int, window_id: int, student_id: int) -> HttpResponse:
    school_class, _ = scope.class_in_window(request.user, class_id, window_id)
    student = get_object_or_404(newcomers.awaiting_consent(request.user, school_class), pk=student_id)
    back = f"{reverse('checklists:class', args=[class_id, window_id])}#s{student_id}"
    form = forms.Form(posted(request))
    if form.is_valid():
        with showing_refusal(form):
            newcomers.record_parents_yes(request.user, school_class, student_id)
            messages.success(request, gettext("The parent's yes is recorded. You can rate this student now."))
            return redirect(back)
    return render_student_form(
        request,
        student,
        form,
        logged_as=log.Kind.CONSENT,
        back=back,
        title=gettext("Has a parent agreed to screening?"),
        intro=gettext("Their yes is recorded under your name. If they said no, tell your admin."),
        submit=gettext("Yes, a parent has agreed"),
    )


def _read_row(teacher: User, school_class: SchoolClass, window: Window, student_id: int) -> Checklist:
    student = scope.students_in(school_class).filter(may_screen_q(), pk=student_id).first()
    if student is None:
        raise OffTheList
    log.record(teacher, log.Action.VIEWED, log.Kind.CHECKLIST, [student_id])
    saved = scope.class_checklists(teacher, school_class, window).filter(student=student).first()
    return saved or Checklist(student=student)


def _order(request: StaffRequest) -> str:
    order = request.POST.get("order") or request.GET.get("order", "")
    return order if order in presenters.ORDERS else "family"


def _class_context(request: StaffRequest, school_class: SchoolClass, window: Window) -> dict[str, object]:
    return {
        "school_class": school_class,
        "window": window,
        "is_open": window.is_open,
        "class_url": reverse("checklists:class", args=[school_class.pk, window.pk]),
        "order": _order(request),
    }
