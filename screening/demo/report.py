"""Last term's help, and the report that the fictional head has had of it."""

from datetime import timedelta
from random import Random

from rules.goals import GOALS
from rules.strategies import STRATEGIES
from screening.demo.progress import rate_ended_plan
from screening.models.accounts import User
from screening.models.cases import Case, CaseEvent
from screening.models.event_kinds import Event
from screening.models.support import SupportPlan
from screening.models.windows import Window
from screening.totals import fixing

_ITEM = "instructions"
_PLAN_LASTED = timedelta(weeks=8)
# Long enough ago that a visitor can issue the next.
_ISSUED_AFTER = timedelta(days=48)


def report_on(window: Window, counsellor: User, leader: User) -> None:
    random = Random(14)
    closed = Case.objects.filter(checklist__window=window, origin=Case.Origin.FLAG, state=Case.State.CLOSED)
    for case in closed.order_by("pk"):
        if random.random() < 0.3:
            CaseEvent.of(Event.REFERRED, case=case, by=counsellor, at=case.decided_at).save()
        if random.random() < 0.6:
            _add_ended_plan(case, counsellor, random)
    leader.led_schools.add(window.school)
    fixing.fix_closed_windows()
    window.fixed_totals.update(fixed_on=window.closes_on + _ISSUED_AFTER)


def _add_ended_plan(case: Case, counsellor: User, random: Random) -> None:
    assert case.decided_at and case.checklist and case.checklist.rater
    began_on = case.decided_at.date()
    ended_on = began_on + _PLAN_LASTED
    saved = {"text": STRATEGIES[_ITEM], "saved_by": counsellor, "saved_at": case.decided_at}
    plan = SupportPlan.objects.create(case=case, shared=False, ended_on=ended_on, **saved)
    plan.goals.create(
        wording=GOALS[_ITEM], library_key=_ITEM, baseline=3, target=7, began_on=began_on, ended_on=ended_on
    )
    goals = list(plan.goals.values("id", "wording", "baseline", "target"))
    plan.versions.create(number=1, began_on=began_on, goals=goals, **saved)
    rate_ended_plan(plan, case.checklist.rater, random)
