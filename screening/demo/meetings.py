"""A fictional team meeting that has been held, and the next one."""

from datetime import timedelta

from screening.casework.meetings import actions, planning
from screening.models.accounts import User
from screening.models.cases import OPEN, Case


def hold_meetings(counsellor: User, teacher: User) -> None:
    cases = Case.objects.filter(OPEN).select_related("student__school").order_by("pk")
    planned = cases.filter(plan__shared=True)
    taught = planned.filter(plan__classes__teachings__teacher=teacher).first()
    first, *others = dict.fromkeys(filter(None, [taught, *planned[:3]]))
    today = first.student.school.today()
    thursday = today + timedelta((3 - today.weekday()) % 7)
    (held,) = planning.put_on_agenda(counsellor, [first.pk, others[0].pk], thursday - timedelta(weeks=3))
    called = actions.add(
        counsellor, first, "Call home to explain the plan", today - timedelta(7), counsellor, meeting=held
    )
    actions.mark(counsellor, called, done=True)
    owner = teacher if taught else counsellor
    actions.add(counsellor, first, "Collect two samples of written work", thursday, owner, meeting=held)
    actions.add(
        counsellor,
        others[0],
        "Check hearing and sight",
        today - timedelta(3),
        outsider="School nurse",
        meeting=held,
    )
    coming = [first, *others[:2], *cases.filter(plan=None)[:1]]
    planning.put_on_agenda(counsellor, [case.pk for case in coming], thursday)
