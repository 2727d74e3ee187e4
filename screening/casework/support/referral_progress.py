"""The goals' charts on a referral: side by side, with their words cut to a known number of lines."""

from typing import Any

from screening.casework.progress.chart import charts_of
from screening.casework.support.fitting import lines_needed, shortened
from screening.models.schools import Student
from screening.models.support import SupportPlan

# The measures of progress_chart.css, in the referral's lines and ems.
_PLOT_LINES = 9
_GAP_EMS = 1
_HEADING_LINES = 2
_WORDING_LINES = 3
_NAME_EMS = 14
_MOST_NAMED = 10
_KEY_LINES, _NAMES_A_LINE = 2, 4


def progress_of(student: Student, width: float) -> tuple[dict[str, Any] | None, int]:
    """Of the student's latest plan that was rated, and the lines that it takes."""
    rated = SupportPlan.objects.filter(case__student=student, last_rated_on__isnull=False)
    plan = rated.order_by("last_rated_on", "pk").last()
    if not (progress := plan and charts_of(plan)):
        return None, 0
    goals = progress["goals"]
    each = width / len(goals) - _GAP_EMS
    for goal in goals:
        goal["wording"] = shortened(goal["wording"], each, _WORDING_LINES, len(goal["wording"]))
    progress["teachers"] = [
        teacher | {"name": shortened(teacher["name"], _NAME_EMS, 1)}
        for teacher in progress["teachers"][-_MOST_NAMED:]
    ]
    words = max(
        lines_needed(goal["wording"], each, len(goal["wording"])) + lines_needed(goal["sentence"], each)
        for goal in goals
    )
    key = _KEY_LINES + len(progress["teachers"]) // _NAMES_A_LINE + progress["has_new_teacher"]
    return progress, _HEADING_LINES + words + _PLOT_LINES + key
