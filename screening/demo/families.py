"""Fictional parents' addresses and languages, and a class checklist that came in on paper."""

from django.utils.text import slugify

from screening.checklists.paper import answers_from, type_class_row
from screening.models.accounts import User
from screening.models.families import ParentAddress
from screening.models.giving import Giving, Way
from screening.models.schools import School
from screening.models.windows import Window
from screening.schools.parent_addresses import set_storing

_SHEET = ("X", "J0", "X", "ABDEGH2", "?", "X", "LM1", "X")


def add_addresses(admin: User, school: School) -> None:
    """Most students have two and some one. A few have none, but nobody with a case."""
    set_storing(admin, school, True)
    with_case = set(school.students.exclude(cases=None).values_list("pk", flat=True))
    ParentAddress.objects.bulk_create(
        ParentAddress(
            student=student,
            address=f"{parent}.{slugify(student.family_name)}{student.pk}@family.example",
            state=ParentAddress.State.ROSTER,
        )
        for student in school.students.all()
        for parent in ("m", "d")[: 2 if student.pk in with_case else student.pk % 15]
    )


def set_family_languages(school: School) -> None:
    school.students.filter(family_name__in=["Alvarez", "Reyes"]).update(language="es")
    school.students.filter(family_name="Shah").update(language="hi")


def type_in_a_sheet(counsellor: User, window: Window) -> None:
    school_class = window.school.classes.get(name="7 Ash")
    teacher, giving = school_class.teachings.get().teacher, Giving("en-gb", Way.PAPER, counsellor)
    for enrolment, code in zip(school_class.enrolments.order_by("pk"), _SHEET, strict=False):
        type_class_row(giving, teacher, school_class, window, enrolment.student_id, answers_from(code), 0)
