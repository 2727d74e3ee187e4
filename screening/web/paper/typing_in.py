"""A counsellor types in answers that were given on paper, by phone or through an interpreter."""

import re
from dataclasses import dataclass

from django.contrib import messages
from django.db.models import Count
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.template.defaultfilters import pluralize

from screening.access import scope
from screening.audit import log
from screening.casework.second_look.typing_in import type_full_form
from screening.checklists import paper
from screening.checklists.saving import Conflict
from screening.models.accounts import User
from screening.models.answers import Impact
from screening.models.checklists import ANSWERED, Checklist
from screening.models.consent import may_screen_q
from screening.models.schools import BY_FAMILY_NAME, SchoolClass, Student
from screening.models.windows import Window
from screening.refusal import Refused
from screening.schools.ages import age_on
from screening.schools.year_groups import natural_order
from screening.web.access.roles import Role, StaffRequest, role_required
from screening.web.casework.case_pages import case_address, counselled_case, render_case_form
from screening.web.casework.second_look.full_form import FullReplyForm
from screening.web.pages.form_page import posted, showing_refusal
from screening.web.paper.forms import ParentGivingForm, TeacherGivingForm

# A row's fields are named by student and never by position, so a changed list cannot shift an answer.
_CODE_FIELD = re.compile(r"s([0-9]{1,18})")
_CHANGED = "These answers changed after you opened the page. Save again to replace them."


@dataclass
class Row:
    student: Student
    saved: Checklist | None
    code: str
    error: str = ""

    @property
    def saved_code(self) -> str:
        return paper.code_of(self.saved.answers) if self.saved else ""

    @property
    def is_teachers_own(self) -> bool:
        return bool(self.saved and paper.is_teachers_own(self.saved))


@role_required(Role.COUNSELLOR)
def home(request: StaffRequest) -> HttpResponse:
    schools = {str(each.pk): each for each in scope.schools_counselled(request.user)}
    school = schools.get(request.GET.get("school") or next(iter(schools)))
    if school is None:
        raise Http404
    windows = Window.objects.open().filter(school=school).prefetch_related("chosen_classes")
    counts = Checklist.objects.filter(ANSWERED, window__in=windows).values_list("school_class", "window")
    answered = {row[:2]: row[2] for row in counts.annotate(Count("pk"))}
    classes = [
        (
            each,
            [
                (window, answered.get((each.pk, window.pk), 0))
                for window in windows
                if window.every_class or each in window.chosen_classes.all()
            ],
        )
        for each in sorted(school.classes.filter(is_active=True), key=lambda each: natural_order(each.name))
    ]
    return render(
        request, "paper/home.html", {"schools": schools.values(), "school": school, "classes": classes}
    )


@role_required(Role.COUNSELLOR)
def class_checklist(request: StaffRequest, class_id: int, window_id: int) -> HttpResponse:
    school_class, window = scope.class_to_type(request.user, class_id, window_id)
    teachers = User.objects.filter(teachings__school_class=school_class, is_active=True)
    form = TeacherGivingForm(
        posted(request), teachers, teachers.values_list("pk", flat=True), school_class.school.language
    )
    entered = {name: request.POST.get(name, "") for name in request.POST}
    typed = {
        int(found[1]): code[:100].replace("\0", "")
        for name, code in entered.items()
        if (found := _CODE_FIELD.fullmatch(name)) and code != request.POST.get(f"{name}-was", "")
    }
    errors: dict[int, str] = {}
    if form.is_valid():
        errors = _save_rows(request, form, school_class, window, typed)
        if saved := len(typed) - len(errors):
            teacher = form.cleaned_data["teacher"]
            messages.success(request, f"{saved} row{pluralize(saved)} saved as {teacher.name}'s answers.")
        elif not errors:
            messages.info(request, "Nothing had changed, so nothing was saved.")
        if not errors:
            return redirect(request.path)
        typed = {pk: typed[pk] for pk in errors}
    students = scope.students_in(school_class).filter(may_screen_q()).order_by(*BY_FAMILY_NAME)
    checklists = Checklist.objects.filter(school_class=school_class, window=window)
    saved_rows = {each.student_id: each for each in checklists.select_related("rater", "typed_by")}
    rows = [Row(each, saved_rows.get(each.pk), "", errors.pop(each.pk, "")) for each in students]
    for row in rows:
        row.code = typed.get(row.student.pk, row.saved_code)
    log.record(request.user, log.Action.VIEWED, log.Kind.CLASS_CHECKLIST, [each.student.pk for each in rows])
    names = [each.name for each in students]
    context = {
        "form": form,
        "school_class": school_class,
        "window": window,
        "rows": rows,
        "namesakes": {name for name in names if names.count(name) > 1},
        "unsaved": [row for row in rows if row.error],
        "off_the_list": [(typed[pk], reason) for pk, reason in errors.items()],
        "items": paper.LETTERED,
        "impacts": list(Impact),
    }
    return render(request, "paper/type_class.html", context)


def _save_rows(
    request: StaffRequest,
    form: TeacherGivingForm,
    school_class: SchoolClass,
    window: Window,
    typed: dict[int, str],
) -> dict[int, str]:
    """Each row stands alone. Gives the reason for each that was refused."""
    errors, giving, teacher = {}, form.giving(request.user), form.cleaned_data["teacher"]
    for student_id, code in typed.items():
        version = request.POST.get(f"s{student_id}-version", "")
        seen = int(version[:9]) if version.isdecimal() else 0
        try:
            answers = paper.answers_from(code)
            paper.type_class_row(giving, teacher, school_class, window, student_id, answers, seen)
        except Conflict:
            errors[student_id] = _CHANGED
        except Refused as refusal:
            errors[student_id] = str(refusal)
    return errors


@role_required(Role.COUNSELLOR)
def full_form(request: StaffRequest, case_id: int, at_home: bool) -> HttpResponse:
    case, data = counselled_case(request, case_id), posted(request)
    giver = ParentGivingForm(data, case) if at_home else TeacherGivingForm.for_case(data, case)
    student = case.student
    age = age_on(student.birth_date, student.school.today()) if student.birth_date else None
    form = FullReplyForm(data, at_home, age)
    if all([giver.is_valid(), form.is_valid()]):
        with showing_refusal(form):
            type_full_form(case, giver.giving(request.user), *form.reply, **giver.who)
            messages.success(request, "The answers are saved, with who gave them and who typed them.")
            return redirect(case_address(request, case))
    title = "Type in a parent's answers" if at_home else "Type in a teacher's answers"
    page = {"title": title, "giver": giver, "at_home": at_home}
    return render_case_form(request, case, form, "paper/type_full_form.html", **page)
