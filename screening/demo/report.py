"""Last term's help, and the report that the fictional head has had of it."""

from datetime import timedelta
from random import Random

from rules.progress import Verdict
from rules.strategies import STRATEGIES
from screening.models.accounts import User
from screening.models.cases import Case, CaseEvent
from screening.models.event_kinds import Event
from screening.models.goals import PlanVersion
from screening.models.support import SupportPlan
from screening.models.windows import Window
from screening.totals import fixing

_VERDICTS = {Verdict.IMPROVING: 5, Verdict.NO_CLEAR_CHANGE: 3, Verdict.TOO_FEW: 1}


def report_on(window: Window, counsellor: User, leader: User) -> None:
    """The report is dated back, so that a visitor can issue the next."""
    random, steps = Random(14), STRATEGIES["instructions"]
    for case in Case.objects.filter(checklist__window=window, origin=Case.Origin.FLAG).order_by("pk"):
        assert case.decided_at
        if random.random() < 0.3:
            CaseEvent.of(Event.REFERRED, case=case, by=counsellor, at=case.decided_at).save()
        if random.random() < 0.6:
            saved = {"text": steps, "saved_by": counsellor, "saved_at": case.decided_at}
            began_on = case.decided_at.date()
            [verdict] = random.choices(list(_VERDICTS), list(_VERDICTS.values()))
            plan = SupportPlan.objects.create(
                case=case, shared=False, ended_on=began_on + timedelta(weeks=8), verdict=verdict, **saved
            )
            PlanVersion.objects.create(plan=plan, number=1, began_on=began_on, **saved)
    leader.led_schools.add(window.school)
    fixing.fix_closed_windows()
    window.fixed_totals.update(fixed_on=window.closes_on + timedelta(48))
