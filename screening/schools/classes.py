"""Changing schools and classes. The caller has checked that the user is an admin."""

from datetime import date

from django.db import transaction
from django.db.models import QuerySet

from screening.audit import log
from screening.models.accounts import User
from screening.models.schools import Enrolment, School, SchoolClass
from screening.refusal import Refused
from screening.schools.locks import lock_roster
from screening.schools.names import place_key
from screening.schools.time_zones import check_zone


class OpensToRating(Refused):
    def __init__(self, unanswered: int) -> None:
        super().__init__(
            f"Opt-out would let teachers rate students whose parents have not answered: {unanswered:,} now."
        )
        self.unanswered = unanswered


@transaction.atomic
def save_school(by: User, school: School, opening: int = 0) -> School:
    """`opening` is how many students the admin has agreed to open to rating by a change to opt-out."""
    if school.time_zone:
        check_zone(school.time_zone)
    lock_roster()
    before = School.objects.filter(pk=school.pk).first()
    if _name_is_taken(school, School.objects.all()):
        raise Refused("There is already a school with this name.")
    if before and before.consent_mode == School.ConsentMode.OPT_IN and school.is_opt_out:
        unanswered = school.students.filter(is_active=True, screening_consent=None).count()
        if unanswered > opening:
            raise OpensToRating(unanswered)
    school.save()
    log.record(by, log.Action.CHANGED, log.Kind.SCHOOL, school=school.name)
    if before and before.consent_mode != school.consent_mode:
        mode = log.Kind.OPT_OUT if school.is_opt_out else log.Kind.OPT_IN
        log.record(by, log.Action.CHANGED, mode, school=school.name)
    if before and before.time_zone != school.time_zone:
        log.record(by, log.Action.CHANGED, log.Kind.TIME_ZONE, zone=str(school.zone), school=school.name)
    return school


@transaction.atomic
def delete_school(by: User, school: School) -> None:
    """For a school that was added by mistake."""
    lock_roster()
    used = school.windows.filter(checklists__isnull=False)
    if school.students.exists() or Enrolment.objects.filter(school_class__school=school).exists() or used:
        raise Refused("This school has had students, so it cannot be deleted.")
    log.record(by, log.Action.ERASED, log.Kind.SCHOOL, school=school.name)
    school.windows.all().delete()
    school.classes.all().delete()
    school.delete()


@transaction.atomic
def save_class(by: User, school_class: SchoolClass) -> SchoolClass:
    lock_roster()
    if _name_is_taken(school_class, SchoolClass.objects.unclosed().filter(school=school_class.school)):
        raise Refused("This school already has a class with this name.")
    school_class.save(update_fields=["name"] if school_class.pk else None)
    log.record(by, log.Action.CHANGED, log.Kind.CLASS, class_name=school_class.name)
    return school_class


@transaction.atomic
def close_classes(by: User | None, classes: QuerySet[SchoolClass], day: date | None = None) -> None:
    """The students stay at the school with their history, and the teachers lose access to the class."""
    lock_roster()
    closing = list(SchoolClass.objects.unclosed().filter(pk__in=classes))
    for school in School.objects.filter(pk__in={each.school_id for each in closing}):
        SchoolClass.objects.filter(school=school, pk__in=[each.pk for each in closing]).close(
            day or school.today()
        )
    if closing:
        log.record(by, log.Action.CHANGED, log.Kind.CLASSES_CLOSED, classes=", ".join(map(str, closing)))


def _name_is_taken(place: School | SchoolClass, among: QuerySet[School] | QuerySet[SchoolClass]) -> bool:
    """As an import compares names. One of two that already share a name can still be saved under it."""
    names = among.values_list("pk", "name")
    namesakes = {pk for pk, name in names if place_key(name) == place_key(place.name)}
    return bool(namesakes) and place.pk not in namesakes
