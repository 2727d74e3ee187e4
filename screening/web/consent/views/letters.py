from django import forms
from django.contrib import messages
from django.db.models import Exists, OuterRef, Q
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from screening.access import scope
from screening.consent import letters, notice
from screening.models.consent import ConsentLetter
from screening.models.schools import BY_FAMILY_NAME, Enrolment, School
from screening.refusal import Refused
from screening.web.access.roles import Role, StaffRequest, role_required
from screening.web.consent import presenters
from screening.web.pages.form_page import announcing_refusal, confirm

_working = ConsentLetter.objects.filter(student=OuterRef("pk"), school=OuterRef("school"), cancelled_at=None)
AUDIENCES = {"everyone": Q(), "no_reply": Q(screening_consent=None), "no_letter": ~Q(Exists(_working))}


class PrintForm(forms.Form):
    who = forms.ChoiceField(choices=[(each, each) for each in AUDIENCES])

    def __init__(self, request: StaffRequest, school: School) -> None:
        super().__init__(request.POST)
        self.fields["school_class"] = forms.ModelChoiceField(school.classes.all(), required=False)
        self.fields["student"] = forms.ModelChoiceField(school.students.all(), required=False)


@role_required(Role.ADMIN)
@require_POST
def print_letters(request: StaffRequest, school_id: int) -> HttpResponse:
    """One letter a child, sorted by class so that the pile can be handed out."""
    school = get_object_or_404(School, pk=school_id)
    form = PrintForm(request, school)
    with announcing_refusal(request):
        if not form.is_valid():
            raise Refused("That class or student is no longer at this school, so no letter was made.")
        students = school.students.filter(AUDIENCES[form.cleaned_data["who"]], is_active=True)
        places = Enrolment.objects.attended().filter(school_class__school=school)
        if school_class := form.cleaned_data["school_class"]:
            students = students.filter(pk__in=scope.students_in(school_class))
            places = places.filter(school_class=school_class)
        if student := form.cleaned_data["student"]:
            students = students.filter(pk=student.pk)
        classes = dict(places.order_by("-school_class__name").values_list("student", "school_class__name"))
        chosen = sorted(students.order_by(*BY_FAMILY_NAME), key=lambda each: classes.get(each.pk, ""))
        if not chosen:
            raise Refused("Nobody there needs a letter now.")
        made = letters.letters_to_print(request.user, school, chosen)
        context = {
            "school": school,
            "pages": list(presenters.printed(school, made, classes)),
            "paper_only": school.asks_birth_date and sum(not each.birth_date for each in chosen),
        }
        return render(request, "consent/letters.html", context, status=201)
    return redirect("consent:school", school_id)


@role_required(Role.ADMIN)
def cancel(request: StaffRequest, letter_id: int) -> HttpResponse:
    letter = get_object_or_404(ConsentLetter, pk=letter_id)
    if not scope.known_to_admins().filter(pk=letter.student_id).exists():
        raise Http404
    back = reverse("schools:student", args=[letter.student_id])
    return confirm(
        request,
        lambda: letters.cancel_letter(request.user, letter),
        then=back,
        back=back,
        done="That letter no longer works.",
        title="Cancel this letter?",
        intro="Its link, code and slip stop working for good. Other letters go on working, and answers "
        "that were given by this one stay.",
        submit="Cancel the letter",
        danger=True,
    )


@role_required(Role.ADMIN)
@require_POST
def birth_date_check(request: StaffRequest, school_id: int) -> HttpResponse:
    asks = request.POST.get("asks") != "no"
    notice.set_birth_date_check(request.user, get_object_or_404(School, pk=school_id), asks)
    messages.success(request, f"Letters {'now' if asks else 'no longer'} ask for the child's date of birth.")
    return redirect("consent:school", school_id)
