"""Which classes a window covers, and how far each has got."""

from collections.abc import Iterable
from dataclasses import dataclass

from django.db.models import Count, Exists, OuterRef, Q, QuerySet

from screening.access.scope import spared_leavers
from screening.models.checklists import ANSWERED, Checklist
from screening.models.consent import may_screen_q
from screening.models.schools import Enrolment, SchoolClass
from screening.models.windows import SignOff, Window


@dataclass(frozen=True)
class Progress:
    window: Window
    school_class: SchoolClass
    students: int
    answered: int
    is_begun: bool
    signed_off: bool

    @property
    def whole_class(self) -> bool:
        return self.window.mode == Window.Mode.WHOLE_CLASS

    @property
    def finished(self) -> bool:
        return self.answered >= self.students if self.whole_class else self.signed_off


def classes_covered(window: Window) -> QuerySet[SchoolClass]:
    classes = window.school.classes if window.every_class else window.chosen_classes
    return classes.filter(is_active=True)


def still_in_class() -> Exists:
    """For checklists: the student is in the class in which they were rated."""
    place = {"student": OuterRef("student"), "school_class": OuterRef("school_class")}
    return Exists(Enrolment.objects.current().filter(**place))


def window_progress(window: Window) -> list[Progress]:
    return progress_of((window, each) for each in classes_covered(window))


def checklists_by_class(window: Window) -> list[tuple[str, int]]:
    """For a whole-class window that is over, whose classes may have other students by now."""
    # A leaver who is kept for their case must look like one who was erased.
    done = window.checklists.filter(ANSWERED, may_screen_q("student__")).exclude(student__in=spared_leavers())
    counts = dict(done.order_by().values_list("school_class").annotate(Count("pk")))
    return [(each.name, counts[each.pk]) for each in SchoolClass.objects.filter(pk__in=counts)]


def progress_of(pairs: Iterable[tuple[Window, SchoolClass]]) -> list[Progress]:
    """Counts only current students who may be rated, in three queries however many classes there are."""
    pairs = list(pairs)
    scope = {"window__in": {window for window, _ in pairs}, "school_class__in": {each for _, each in pairs}}
    rateable = Q(student__is_active=True) & may_screen_q("student__")
    students = dict(
        Enrolment.objects.current()
        .filter(rateable, school_class__in=scope["school_class__in"])
        .values_list("school_class")
        .annotate(Count("pk"))
    )
    checklists = Checklist.objects.filter(rateable, still_in_class(), **scope)
    counts = checklists.values_list("window", "school_class").annotate(done=Count("pk", filter=ANSWERED))
    answered = {(window, school_class): count for window, school_class, count in counts}
    signed_off = set()
    if any(window.mode == Window.Mode.CONCERN_ONLY for window, _ in pairs):
        signed_off = set(SignOff.objects.filter(**scope).values_list("window", "school_class"))
    return [
        Progress(
            window,
            school_class,
            students.get(school_class.pk, 0),
            answered.get((window.pk, school_class.pk), 0),
            (window.pk, school_class.pk) in answered,
            (window.pk, school_class.pk) in signed_off,
        )
        for window, school_class in pairs
    ]
