"""What a token's owner may see, over all their roles at once. Pages ask for one role at a time."""

from functools import reduce
from operator import or_

from django.db.models import Exists, OuterRef, Q, QuerySet

from screening.access import scope
from screening.models.accounts import Role, User
from screening.models.checklists import Checklist, ever_rated_by
from screening.models.consent import may_screen_q
from screening.models.schools import Enrolment, School, SchoolClass, Student, today_at
from screening.models.windows import Window


def schools(user: User) -> QuerySet[School]:
    if user.is_admin:
        return School.objects.all()
    taught = scope.classes_taught(user).values("school")
    return School.objects.filter(Q(pk__in=taught) | Q(pk__in=scope.schools_counselled(user)))


def classes(user: User) -> QuerySet[SchoolClass]:
    if user.is_admin:
        return SchoolClass.objects.all()
    return SchoolClass.objects.filter(
        Q(pk__in=scope.classes_taught(user)) | Q(school__in=scope.schools_counselled(user))
    )


def windows(user: User) -> QuerySet[Window]:
    if user.is_admin:
        return Window.objects.all()
    taught = scope.classes_taught(user)
    chosen_in = Window.chosen_classes.through.objects.filter(schoolclass__in=taught).values("window")
    return Window.objects.filter(
        Q(every_class=True, school__in=taught.values("school"))
        | Q(pk__in=chosen_in)
        | Q(school__in=scope.schools_counselled(user))
    )


def students(user: User) -> QuerySet[Student]:
    if user.is_admin:
        return Student.objects.all()
    return _students_in_care(user)


def checklists(user: User) -> QuerySet[Checklist]:
    """A counsellor's, and for a teacher what `scope.class_checklists` gives in any class and window."""
    about_own_students = Checklist.objects.filter(student__in=_students_in_care(user))
    if Role.TEACHER not in user.roles:
        return about_own_students
    in_class = Enrolment.objects.filter(
        student=OuterRef("student"), school_class=OuterRef("school_class"), ended_on=None
    )
    chosen = Window.chosen_classes.through.objects.filter(
        window=OuterRef("window"), schoolclass=OuterRef("school_class")
    )
    taught = (
        Q(Exists(in_class), school_class__in=scope.classes_taught(user), student__is_active=True)
        & Q(Q(window__every_class=True) | Exists(chosen), window__opens_on__lte=today_at("window__school"))
        & (Q(window__in=Window.objects.open()) | ever_rated_by(user))
        & may_screen_q("student__")
    )
    return about_own_students.filter(taught | Q(student__school__in=scope.schools_counselled(user)))


def schools_hiding_results(user: User) -> set[int]:
    """Those where the user is only a teacher, and teachers are not shown results."""
    hiding = scope.classes_taught(user).filter(school__teachers_see_results=False)
    return set(hiding.exclude(school__in=scope.schools_counselled(user)).values_list("school", flat=True))


def _students_in_care(user: User) -> QuerySet[Student]:
    by_role = {Role.TEACHER: scope.students_taught, Role.COUNSELLOR: scope.students_counselled}
    return reduce(
        or_, (of(user) for role, of in by_role.items() if role in user.roles), Student.objects.none()
    )
