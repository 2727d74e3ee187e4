"""Whom to see first: open cases fall into bands, and within a band `rules.ordering.need` decides."""

from functools import partial
from typing import Any

from django.db import models
from django.db.models import Exists, F, OuterRef, Q, QuerySet, Subquery, When
from django.db.models.functions import Coalesce, Greatest, NullIf

from rules.ordering import need
from screening.casework.known import known_q
from screening.models.answers import Impact
from screening.models.cases import Case, CaseEvent, overdue_q
from screening.models.places import ticks_in
from screening.models.second_look import Reply, YesNoUnsure

# Someone was worried enough to write, so few ticks, or no checklist, rank no lower than a middling flag.
_NEED_OF_A_CONCERN = need(None, 95, 0)
_EFFECTS = ("learning", "friendships", "daily_life")
_STEP = models.IntegerField()


def first_to_see_first(cases: QuerySet[Case]) -> QuerySet[Case]:
    first_known = partial(Coalesce, output_field=models.FloatField())
    ticks = Coalesce(ticks_in("checklist__"), 0, output_field=models.IntegerField())
    measured = need(impact(), F("checklist__place__percentile"), ticks, first_known)
    least = models.Case(When(concern_q(), then=_NEED_OF_A_CONCERN), default=0.0)
    return cases.order_by(_band(), Greatest(measured, least).desc(), "due_on", "pk")


def _band() -> Any:
    overdue, news, low = overdue_q(), Q(has_news=True), Q(priority=Case.Priority.LOW)
    own_low = low & Q(priority_set=True)
    return models.Case(
        When(priority=Case.Priority.HIGH, then=0),
        When(own_low & (overdue | news), then=5),
        When(own_low, then=6),
        When(overdue, then=1),
        When(news, then=2),
        # A random sample, until it has news or is overdue.
        When(low, then=4),
        When(Q(state=Case.State.NEW) & ~known_q(), then=2),
        default=3,
    )


def concern_q() -> Q:
    raised = CaseEvent.objects.filter(case=OuterRef("pk"), kind=CaseEvent.Kind.CONCERN)
    # Raising a concern touches a case, which spares most cases the look-up.
    return Q(touched=True) & Q(Exists(raised))


def impact() -> Any:
    """In a query of cases, the greatest `Impact` that anyone reports, or null.

    A reply takes the place of the class checklist only if the same teacher sent it, and later.
    """
    ticked = F("checklist__impact")
    its_rater = Q(invitation__teacher=OuterRef("checklist__rater"))
    replies = Reply.objects.filter(invitation__case=OuterRef("pk"), set_aside=None)
    any_yes = Q(*(Q(**{each: YesNoUnsure.YES}) for each in _EFFECTS), _connector=Q.OR)
    all_no = Q(**dict.fromkeys(_EFFECTS, YesNoUnsure.NO))
    # A plain yes confirms the checklist's grade, and counts as at least "quite a lot".
    confirmed = Greatest(
        Coalesce(OuterRef("checklist__impact"), 0), Impact.QUITE_A_LOT.value, output_field=_STEP
    )
    graded = replies.annotate(
        step=Coalesce(
            Greatest(*(f"full_form__{each}" for each in _EFFECTS)),
            models.Case(When(any_yes, then=confirmed), When(all_no, then=0)),
            output_field=_STEP,
        )
    ).filter(step__isnull=False)
    later = graded.filter(its_rater, answered_at__gt=OuterRef("checklist__saved_at")).order_by("-pk")
    own = Coalesce(Subquery(later.values("step")[:1]), ticked, -1, output_field=_STEP)
    others = graded.annotate(is_own=Coalesce(its_rater, False)).filter(is_own=False).order_by("-step")
    greatest = Greatest(own, Coalesce(Subquery(others.values("step")[:1]), -1, output_field=_STEP))
    return models.Case(
        When(touched=True, then=NullIf(greatest, -1, output_field=_STEP)), default=ticked, output_field=_STEP
    )
