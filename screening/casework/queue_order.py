"""Whom to see first: open cases fall into bands, and within a band `rules.ordering.need` decides."""

from functools import cache, partial
from typing import Any

from django.db import models
from django.db.models import Exists, F, OuterRef, Q, QuerySet, Subquery, Value, When
from django.db.models.functions import Cast, Coalesce, Greatest, Lower, NullIf
from django.db.models.lookups import Exact

from rules.ordering import need
from rules.ruleset import Level
from screening.models.cases import Case, CaseEvent, overdue_q
from screening.models.checklists import FINISHED, Checklist
from screening.models.meetings import CaseAction, action_overdue_q
from screening.models.places import ticks_in
from screening.models.second_look import UNNAMED_PARENT, Reply, SetAside, YesNoUnsure
from screening.models.verdicts import Setback
from screening.models.written import written

# Someone was worried enough to write, so few ticks, or no checklist, rank no lower than a middling flag.
_NEED_OF_A_CONCERN = need(None, 95, 0)
_EFFECTS = ("learning", "friendships", "daily_life")
_ANY_YES = Q(*(Q(**{each: YesNoUnsure.YES}) for each in _EFFECTS), _connector=Q.OR)
_ALL_NO = Q(**dict.fromkeys(_EFFECTS, YesNoUnsure.NO))
_GRADED = Q(full_form__isnull=False)
# A plain "yes" has no grade. It counts for more than silence, and for less than "quite a lot".
UNGRADED_YES = 1.75
_NUMBER: Any = models.FloatField()


def first_to_see_first(cases: QuerySet[Case], is_new: Q) -> QuerySet[Case]:
    return cases.alias(band=_band(is_new)).order_by("band", _need().desc(), "due_on", "pk")


@cache
def _need() -> Any:
    first_known = partial(Coalesce, output_field=_NUMBER)
    ticks = Coalesce(ticks_in("checklist__"), 0, output_field=models.IntegerField())
    measured = need(impact(), F("checklist__place__percentile"), ticks, first_known)
    return Greatest(measured, models.Case(When(concern_q(), then=_NEED_OF_A_CONCERN), default=0.0))


def _band(is_new: Q) -> Any:
    overdue, news, low = overdue_q(), Q(has_news=True), Q(priority=Case.Priority.LOW)
    # A plan that is not helping, or an action left undone, is as pressing as a missed date.
    overdue |= ~Q(setback="") | Q(pk__in=CaseAction.objects.filter(action_overdue_q()).values("case"))
    own_low = low & Q(priority_set=True)
    return models.Case(
        When(priority=Case.Priority.HIGH, then=0),
        When(own_low & (overdue | news), then=5),
        When(own_low, then=6),
        When(setback=Setback.WORSE, then=0),
        When(overdue, then=1),
        When(news, then=2),
        # A random sample, until it has news or is overdue.
        When(low, then=4),
        When(is_new, then=2),
        default=3,
    )


def concern_q() -> Q:
    raised = CaseEvent.objects.filter(case=OuterRef("pk"), kind=CaseEvent.Kind.CONCERN)
    # Raising a concern touches a case, which spares most cases the look-up.
    return Q(touched=True) & Q(Exists(raised))


def flagged_again_q() -> Q:
    """As `CaseFile.later_flags`, for queries of cases."""
    joined = CaseEvent.objects.filter(case=OuterRef("pk"), checklist__level=Level.REVIEW)
    return Q(Exists(joined.filter(checklist__window__opens_on__gt=OuterRef("checklist__window__opens_on"))))


def _is_replaced() -> Exists:
    """In a query of replies, whether the same person has since sent a full form of the same kind."""

    def person(column: Any) -> Any:
        label = NullIf(column("invitation__parent_label"), Value(""))
        teacher = Cast(column("invitation__teacher"), models.TextField())
        return Lower(Coalesce(teacher, label, Value(UNNAMED_PARENT), output_field=models.TextField()))

    same = {name: OuterRef(name) for name in ("invitation__case", "invitation__kind")}
    # Given `set_aside=None`, PostgreSQL expects hardly any replies, and reads them all for each one.
    stands = ~Exists(SetAside.objects.filter(reply=OuterRef("pk")))
    later = Reply.objects.filter(stands, pk__gt=OuterRef("pk"), full_form__isnull=False, **same)
    return Exists(later.filter(Exact(person(F), person(OuterRef))))


@cache
def impact() -> Any:
    """The greatest `Impact` or `UNGRADED_YES` that anyone reports, or null. Not for a subquery."""
    joined = CaseEvent.objects.filter(case=OuterRef("pk"), checklist__isnull=False)
    beside = Checklist.objects.filter(student=OuterRef("student"), window=OuterRef("checklist__window"))
    has_further = Exists(beside.exclude(pk=OuterRef("checklist"))) | (Q(version__gt=0) & Exists(joined))
    # Most cases have one checklist, and asking touches a case. That spares the rest the look-ups.
    return models.Case(
        When(has_further, then=written(Case, _greatest(*_steps_with_further_checklists()))),
        When(touched=True, then=written(Case, _greatest(*_steps_with_replies()))),
        default="checklist__impact",
        output_field=_NUMBER,
    )


def _greatest(*steps: Any) -> Any:
    """Of those that are not null, on either database."""
    return NullIf(Greatest(*(Coalesce(each, -1.0, output_field=_NUMBER) for each in steps)), -1.0)


def _further_checklists() -> QuerySet[Checklist]:
    """`CaseFile.class_checklists` less the lead, with an impact that the teacher has not since revised."""
    case = OuterRef(OuterRef("pk"))
    joined = CaseEvent.objects.filter(case=case, checklist=OuterRef("pk"))
    revised = Reply.objects.filter(
        _ALL_NO | _GRADED,
        invitation__case=case,
        invitation__teacher=OuterRef("rater"),
        answered_at__gt=OuterRef("saved_at"),
        set_aside=None,
    )
    return Checklist.objects.filter(
        FINISHED,
        Q(window=OuterRef("checklist__window")) | Q(Exists(joined)),
        ~Q(pk=OuterRef("checklist")),
        ~Exists(revised),
        student=OuterRef("student"),
        impact__isnull=False,
    )


def _steps_with_replies() -> tuple[Any, Any]:
    """The latest word of the checklist's teacher, whose plain yes keeps their grade; and others' most."""
    replies = Reply.objects.filter(invitation__case=OuterRef("pk"), set_aside=None)
    its_rater = Q(invitation__teacher=OuterRef("checklist__rater"))

    def first_step(among: QuerySet[Reply], for_yes: Any, order: str) -> Subquery:
        plain = models.Case(When(_ANY_YES, then=for_yes), When(_ALL_NO, then=0.0), output_field=_NUMBER)
        graded = Greatest(*(f"full_form__{each}" for each in _EFFECTS))
        steps = among.filter(_ANY_YES | _ALL_NO | _GRADED)
        return Subquery(steps.values(step=Coalesce(graded, plain, output_field=_NUMBER)).order_by(order)[:1])

    later = replies.filter(its_rater, answered_at__gt=OuterRef("checklist__saved_at"))
    as_graded = Coalesce(NullIf(OuterRef("checklist__impact"), 0), UNGRADED_YES, output_field=_NUMBER)
    own = Coalesce(first_step(later, as_graded, "-pk"), "checklist__impact", output_field=_NUMBER)
    others = replies.alias(is_own=Coalesce(its_rater, False)).filter(~_is_replaced(), is_own=False)
    return own, first_step(others, UNGRADED_YES, "-step")


def _steps_with_further_checklists() -> tuple[Any, ...]:
    (own, others), further = _steps_with_replies(), _further_checklists()
    rated_again = further.filter(
        rater=OuterRef("checklist__rater"), window__opens_on__gt=OuterRef("checklist__window__opens_on")
    )
    most = Subquery(further.order_by("-impact").values("impact")[:1])
    return models.Case(When(~Exists(rated_again), then=own)), others, most
