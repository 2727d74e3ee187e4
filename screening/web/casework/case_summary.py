"""The two sentences that a case opens with: how much it matters, and where the work stands."""

from screening.casework import queue_order
from screening.casework.second_look.comparison import SecondLook
from screening.models.cases import Case
from screening.web.casework.queue_rows import IMPACT_WORDS


def impact_in_words(case: Case) -> str:
    """The same as the queue's."""
    found = Case.objects.filter(pk=case.pk).values_list(queue_order.impact(), flat=True).first()
    return "" if found is None else IMPACT_WORDS[found]


def next_step(look: SecondLook) -> str:
    file, case = look.file, look.file.case
    if not case.is_open or case.setback or file.not_rateable:
        return ""
    if case.state == Case.State.MONITORING:
        if file.charted_plan and file.charted_plan.shared:
            return "See whether the plan is helping, then carry on, change it or refer."
        return "No support plan is shared with teachers. Share one to see whether support helps."
    if any(each.case_id == case.pk for each in file.outcomes):
        return "The outcome is recorded. Decide what support the student needs now."
    if case.state == Case.State.REFERRED:
        return "When the assessment comes back, record its outcome."
    asked_now = [obstacle for asked, obstacle in look.outstanding if asked.opens_on <= look.school.today()]
    if any(asked_now):
        return "Someone who was asked cannot answer. Second look says why."
    if asked_now:
        return "Answers are still to come. You need not wait for them to decide."
    if any(each.counts for each in look.respondents):
        return "No more answers are awaited. Read what came back, then decide."
    return "There is no second look yet. Ask teachers or a parent, or decide now."
