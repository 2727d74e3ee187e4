"""Who may see what. Pages and endpoints find the classes, students and cases in reach through these queries.

A page asks for one role. The API asks for all of a person's roles at once, with the `visible_` queries.
"""

from datetime import date

from django.db.models import Exists, Expression, OuterRef, Q, QuerySet
from django.http import Http404

from screening.models.accounts import Role, User
from screening.models.cases import Case
from screening.models.checklists import Checklist, ever_rated_by
from screening.models.consent import may_screen_q
from screening.models.prepared import Prepared, Slot
from screening.models.privacy import SparedLeaver
from screening.models.schools import (
    Enrolment,
    School,
    SchoolClass,
    Student,
    not_over_on,
    not_over_q,
    today_at,
)
from screening.models.windows import Window

_FEW_SCHOOLS = 10


def classes_taught(user: User) -> QuerySet[SchoolClass]:
    return _classes_taught_on(user.pk, today_at("school"))


def _classes_taught_on(teacher_id: int | Slot, today: Expression) -> QuerySet[SchoolClass]:
    running = not_over_on(today, "ends_on", "teachings__ends_on")
    return SchoolClass.objects.filter(running, teachings__teacher=teacher_id, is_active=True)  # type: ignore[misc]


def class_in_window(user: User, class_id: int, window_id: int) -> tuple[SchoolClass, Window]:
    """One of the user's classes, with a window that covers it and has opened. Raises Http404."""
    school_class = _class_with_school.first(class_id)
    if school_class is None:
        raise Http404
    school = school_class.school
    window = _window_if_taught.first(window_id, class_id, school.pk, user.pk, school.today())
    if window is None:
        raise Http404
    window.school = school
    if window.is_upcoming:
        raise Http404
    return school_class, window


def class_to_type(user: User, class_id: int, window_id: int) -> tuple[SchoolClass, Window]:
    """Whoever types answers in sees them, so it is only for the school's counsellors. Raises Http404."""
    counselled = SchoolClass.objects.filter(school__in=schools_counselled(user), is_active=True)
    school_class = counselled.select_related("school").filter(pk=class_id).first()
    window = school_class and Window.objects.covering(school_class).filter(pk=window_id).first()
    if not (school_class and window) or window.is_upcoming:
        raise Http404
    return school_class, window


@Prepared
def _class_with_school(class_id: Slot) -> QuerySet[SchoolClass]:
    return SchoolClass.objects.select_related("school").filter(pk=class_id).order_by()


@Prepared
def _window_if_taught(
    window_id: Slot, class_id: Slot, school_id: Slot, teacher_id: Slot, today: Slot
) -> QuerySet[Window]:
    taught = Exists(_classes_taught_on(teacher_id, today).filter(pk=class_id))
    covering = Window.objects.covering_ids(class_id, school_id)
    return covering.filter(taught, pk=window_id).select_related(None).order_by()


def students_in(school_class: SchoolClass | OuterRef) -> QuerySet[Student]:
    today = school_class.school.today() if isinstance(school_class, SchoolClass) else today_at("school")
    return students_in_on(school_class, today)


def students_in_on(
    school_class: SchoolClass | OuterRef | Slot, today: date | Expression
) -> QuerySet[Student]:
    # A student has one current enrolment in a class at most, so the join repeats nobody.
    enrolled = Q(enrolments__school_class=school_class, enrolments__ended_on=None)
    return Student.objects.filter(enrolled, not_over_on(today, "enrolments__ends_on"), is_active=True)


def students_taught(user: User) -> QuerySet[Student]:
    running = not_over_q("school_class__school", "ends_on")
    current = Enrolment.objects.unended().filter(running, school_class__in=classes_taught(user))
    return Student.objects.filter(pk__in=current.values("student"), is_active=True)


def class_checklists(user: User, school_class: SchoolClass, window: Window) -> QuerySet[Checklist]:
    """The class and the window come from `class_in_window`."""
    shown = _shown_to_teacher(user, students_in(school_class), window.is_open)
    return Checklist.objects.filter(shown, school_class=school_class, window=window)


def hides_results_from_teachers(school: School) -> bool:
    return not school.teachers_see_results


def schools_counselled(user: User) -> QuerySet[School]:
    return user.counselled_schools.all()


def schools_reported_to(user: User) -> QuerySet[School]:
    """Whose fixed totals the user may read. This is all that being a leader gives."""
    return School.objects.filter(Q(pk__in=user.led_schools.all()) | Q(pk__in=schools_counselled(user)))


def students_counselled(user: User) -> QuerySet[Student]:
    """Leavers too: their records remain the school's to answer for."""
    return Student.objects.filter(school__in=_ids_of_schools_counselled(user))


def cases_counselled(user: User) -> QuerySet[Case]:
    return Case.objects.filter(student__school__in=_ids_of_schools_counselled(user))


def all_cases_counselled(user: User) -> QuerySet[Case]:
    """The same as `cases_counselled`, and quicker for reading them all than for finding one."""
    schools = _ids_of_schools_counselled(user)
    if len(schools) <= _FEW_SCHOOLS:
        return Case.objects.filter(student__school__in=schools)
    if set(School.objects.order_by().values_list("pk", flat=True)) <= set(schools):
        return Case.objects.all()
    # Given a join, SQLite would read all of a district's students to find their far fewer cases.
    return Case.objects.filter(Exists(Student.objects.filter(school__in=schools, pk=OuterRef("student"))))


def is_spared() -> Exists:
    return Exists(SparedLeaver.objects.filter(student=OuterRef("pk"), left_on=OuterRef("left_on")))


def known_to_admins() -> QuerySet[Student]:
    """That a leaver had outlasted the retention period would tell an admin that they have a case."""
    return Student.objects.exclude(is_spared(), is_active=False)


def visible_schools(user: User) -> QuerySet[School]:
    if user.is_admin:
        return School.objects.all()
    taught = classes_taught(user).values("school")
    return School.objects.filter(Q(pk__in=taught) | Q(pk__in=schools_counselled(user)))


def visible_classes(user: User) -> QuerySet[SchoolClass]:
    if user.is_admin:
        return SchoolClass.objects.all()
    return SchoolClass.objects.filter(Q(pk__in=classes_taught(user)) | Q(school__in=schools_counselled(user)))


def visible_windows(user: User) -> QuerySet[Window]:
    if user.is_admin:
        return Window.objects.all()
    taught = classes_taught(user)
    chosen_in = Window.chosen_classes.through.objects.filter(schoolclass__in=taught).values("window")
    covering = Q(every_class=True, school__in=taught.values("school")) | Q(pk__in=chosen_in)
    return Window.objects.filter(covering | Q(school__in=schools_counselled(user)))


def visible_students(user: User) -> QuerySet[Student]:
    return known_to_admins() | _students_in_care(user) if user.is_admin else _students_in_care(user)


def visible_checklists(user: User) -> QuerySet[Checklist]:
    """All of a counsellor's students', and a teacher's `class_checklists` in every class and window."""
    about_own_students = Checklist.objects.filter(student__in=_students_in_care(user))
    if not user.holds(Role.TEACHER):
        return about_own_students
    chosen = Window.chosen_classes.through.objects.filter(
        window=OuterRef("window"), schoolclass=OuterRef("school_class")
    )
    has_a_page = Q(
        Q(window__every_class=True) | Exists(chosen),
        school_class__in=classes_taught(user),
        window__opens_on__lte=today_at("window__school"),
    )
    in_class = students_in(OuterRef("school_class"))
    taught = has_a_page & _shown_to_teacher(user, in_class, Q(window__in=Window.objects.open()))
    return about_own_students.filter(taught | Q(student__school__in=schools_counselled(user)))


def schools_hiding_results(user: User) -> set[int]:
    """Those that hide results from teachers, where the user teaches and does not counsel."""
    if not user.holds(Role.TEACHER):
        return set()
    taught = classes_taught(user).exclude(school__in=schools_counselled(user)).values("school")
    return {each.pk for each in School.objects.filter(pk__in=taught) if hides_results_from_teachers(each)}


def _shown_to_teacher(teacher: User, in_class: QuerySet[Student], window_is_open: bool | Q) -> Q:
    """The checklists of students who are in the class now and may be rated.

    Once a window has closed a teacher sees only their own rows, so a new teacher meets no old flag.
    """
    shown = Q(Exists(in_class.filter(may_screen_q(), pk=OuterRef("student"))))
    if window_is_open is True:
        return shown
    return shown & (ever_rated_by(teacher) | (window_is_open or Q()))


def _students_in_care(user: User) -> QuerySet[Student]:
    taught = students_taught(user) if user.holds(Role.TEACHER) else Student.objects.none()
    return taught | students_counselled(user) if user.holds(Role.COUNSELLOR) else taught


def _ids_of_schools_counselled(user: User) -> list[int]:
    """Given a subquery, PostgreSQL plans for one school even when the user has a hundred."""
    return list(schools_counselled(user).order_by().values_list("pk", flat=True))


def spared_leavers() -> QuerySet[Student]:
    """Past the retention period, and kept only for an open case."""
    # Starting from the few who were ever spared saves a pass over every student.
    return Student.objects.filter(is_spared(), is_active=False, pk__in=SparedLeaver.objects.values("student"))
