"""Every read of a child starts from one of these queries."""

from django.db.models import QuerySet
from django.http import Http404
from django.shortcuts import get_object_or_404

from screening.models.accounts import User
from screening.models.cases import Case
from screening.models.checklists import Checklist, ever_rated_by
from screening.models.schools import Enrolment, School, SchoolClass, Student
from screening.models.windows import Window


def classes_taught(user: User) -> QuerySet[SchoolClass]:
    return SchoolClass.objects.filter(teachings__teacher=user, is_active=True)


def class_in_window(user: User, class_id: int, window_id: int) -> tuple[SchoolClass, Window]:
    """One of the user's classes, with a window that covers it and has opened. Raises Http404."""
    school_class = get_object_or_404(classes_taught(user).select_related("school"), pk=class_id)
    window = get_object_or_404(Window.objects.covering(school_class), pk=window_id)
    if window.is_upcoming:
        raise Http404
    return school_class, window


def students_in(school_class: SchoolClass) -> QuerySet[Student]:
    # A student has one current enrolment in a class at most, so the join repeats nobody.
    return Student.objects.filter(
        enrolments__school_class=school_class, enrolments__ended_on=None, is_active=True
    )


def students_taught(user: User) -> QuerySet[Student]:
    current = Enrolment.objects.current().filter(school_class__in=classes_taught(user))
    return Student.objects.filter(pk__in=current.values("student"), is_active=True)


def class_checklists(user: User, school_class: SchoolClass, window: Window) -> QuerySet[Checklist]:
    """Once a window has closed a teacher sees only their own rows, so a new teacher meets no old flag."""
    rows = Checklist.objects.filter(
        school_class=school_class, window=window, student__in=students_in(school_class)
    )
    return rows if window.is_open else rows.filter(ever_rated_by(user))


def schools_counselled(user: User) -> QuerySet[School]:
    return user.counselled_schools.all()


def students_counselled(user: User) -> QuerySet[Student]:
    """Leavers too: their records remain the school's to answer for."""
    return Student.objects.filter(school__in=_ids_of_schools_counselled(user))


def cases_counselled(user: User) -> QuerySet[Case]:
    return Case.objects.filter(student__school__in=_ids_of_schools_counselled(user))


def _ids_of_schools_counselled(user: User) -> list[int]:
    """Given a subquery, PostgreSQL plans for one school even when the user has a hundred."""
    return list(schools_counselled(user).order_by().values_list("pk", flat=True))
