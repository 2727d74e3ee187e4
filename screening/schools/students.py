"""Changing who a student is and where they are. The caller has checked that the user may."""

from datetime import date

from django.db import IntegrityError, transaction
from django.utils.translation import gettext

from screening.access.scope import spared_leavers
from screening.audit import log
from screening.models.accounts import User
from screening.models.schools import Enrolment, PlannedEnrolment, School, SchoolClass, Student
from screening.refusal import Refused
from screening.schools.ages import SCHOOL_AGES, age_on
from screening.schools.locks import lock_roster, locked
from screening.schools.parent_addresses import delete_where_not_stored
from screening.schools.returning import restore_refusals

DETAILS = ["given_name", "family_name", "roster_id", "birth_date", "sex", "year_group"]
_STANDING = ["school", "is_active", "left_on", "screening_consent", "training_consent"]


@transaction.atomic
def add_student(
    by: User, student: Student, school_class: SchoolClass | None = None, started_on: date | None = None
) -> Student:
    _check_birth_date(student)
    if started_on and started_on > student.school.today():
        raise Refused(gettext("The day that they joined the class cannot be in the future."))
    if started_on and student.birth_date and started_on <= student.birth_date:
        raise Refused(gettext("The day that they joined the class must come after their date of birth."))
    lock_roster()
    _save(by, student)
    restore_refusals([student])
    if school_class:
        _enrol(student, school_class, started_on)
    return student


@transaction.atomic
def save_details(by: User, student: Student) -> Student:
    """Writes only DETAILS, so that a stale copy cannot undo a change of consent."""
    _lock(student)
    if not Student.objects.filter(pk=student.pk, birth_date=student.birth_date).exists():
        _check_birth_date(student)
    _save(by, student, DETAILS)
    restore_refusals([student])
    return student


@transaction.atomic
def join_class(by: User, student: Student, school_class: SchoolClass, keep_others: bool = False) -> None:
    """Move to a class of the student's school or, with `keep_others`, take it as well."""
    _lock(student)
    if not student.is_active:
        raise Refused("This student has left. Bring them back first.")
    today = student.school.today()
    _enrol(student, school_class, today)
    if not keep_others:
        student.enrolments.exclude(school_class=school_class).end(today)
        student.planned_enrolments.all().delete()
    _log_change(by, student)


@transaction.atomic
def leave_class(by: User, student: Student, school_class: SchoolClass) -> None:
    _lock(student)
    student.enrolments.filter(school_class=school_class).end(student.school.today())
    student.planned_enrolments.filter(school_class=school_class).delete()
    _log_change(by, student)


@transaction.atomic
def transfer(by: User, student: Student, school: School) -> None:
    """The whole record goes too: the new school's counsellors see it, and the old school's do not."""
    _lock(student)
    if student.school_id != school.pk:
        student.school = school
        _save(by, student, ["school"])
        restore_refusals([student])
        delete_where_not_stored([student.pk])
        student.enrolments.end(student.school.today())
        student.planned_enrolments.all().delete()


@transaction.atomic
def leave(by: User, student: Student) -> None:
    """Always dated today: the retention period counts from it, and must not be cut short by a slip."""
    _lock(student)
    if student.is_active:
        Student.objects.filter(pk=student.pk).leave(student.school.today())
        student.refresh_from_db(fields=_STANDING)
        _log_change(by, student)


@transaction.atomic
def come_back(by: User, student: Student, school_class: SchoolClass | None = None) -> None:
    _lock(student)
    student.is_active, student.left_on = True, None
    _save(by, student, ["is_active", "left_on"])
    if school_class:
        _enrol(student, school_class, student.school.today())


def free_roster_id(student: Student) -> None:
    """An erased leaver's ID can be used again, so a refusal would tell an admin that this one was spared."""
    holder = spared_leavers().filter(school=student.school_id, roster_id=student.roster_id)
    holder.exclude(pk=student.pk).update(roster_id="")


def _lock(student: Student) -> None:
    """Reads their school, leaving and consent again, since those may have changed during the wait."""
    lock_roster()
    try:
        student.refresh_from_db(fields=_STANDING, from_queryset=locked(Student.objects.all()))
    except Student.DoesNotExist:
        raise Refused("This student's record has just been erased or merged.") from None


def _check_birth_date(student: Student) -> None:
    last_at_school = student.left_on or student.school.today()
    if student.birth_date and age_on(student.birth_date, last_at_school) not in SCHOOL_AGES:
        raise Refused(
            gettext("Check the date of birth: students are from %(youngest)s to %(oldest)s years old.")
            % {"youngest": SCHOOL_AGES[0], "oldest": SCHOOL_AGES[-1]}
        )


def _save(by: User, student: Student, fields: list[str] | None = None) -> None:
    try:
        with transaction.atomic():
            free_roster_id(student)
            student.save(update_fields=fields)
    except IntegrityError:
        raise Refused(gettext("Another student at that school has this ID. They may have left.")) from None
    _log_change(by, student)


def _enrol(student: Student, school_class: SchoolClass, started_on: date | None) -> None:
    if not SchoolClass.objects.filter(pk=school_class.pk, school=student.school_id, is_active=True).exists():
        raise Refused(gettext("Choose a current class of the student's own school."))
    # An admin's word replaces the days that a roster gave.
    place = {"student": student, "school_class": school_class}
    PlannedEnrolment.objects.filter(**place).delete()
    if not Enrolment.objects.unended().filter(**place).update(ends_on=None):
        Enrolment.objects.create(**place, started_on=started_on)


def _log_change(by: User, student: Student) -> None:
    log.record(by, log.Action.CHANGED, log.Kind.ROSTER_ENTRY, [student.pk])
