"""A school's plans: who sees each, and handing over those whose students have new classes."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from screening.access import scope
from screening.audit import log
from screening.casework.support import handover
from screening.web.access.roles import Role, StaffRequest, role_required


@role_required(Role.COUNSELLOR)
def choose_school(request: StaffRequest) -> HttpResponse:
    schools = list(scope.schools_counselled(request.user).order_by("name"))
    if len(schools) == 1:
        return redirect("support:school_plans", schools[0].pk)
    waiting = handover.waiting_by_school(request.user)
    rows = sorted(((each, waiting.get(each.pk, 0)) for each in schools), key=lambda row: not row[1])
    return render(request, "casework/support/plan_schools.html", {"rows": rows})


@role_required(Role.COUNSELLOR)
def school_plans(request: StaffRequest, school_id: int) -> HttpResponse:
    schools = scope.schools_counselled(request.user)
    school = get_object_or_404(schools, pk=school_id)
    if request.method == "POST":
        shown, ticked = set(request.POST.get("shown", "").split()), set(request.POST.getlist("plans"))
        _announce(request, handover.hand_over(request.user, school, shown, ticked))
        return redirect(request.path)
    plans = handover.reach_in(request.user, school)
    log.record(
        request.user, log.Action.VIEWED, log.Kind.PLAN_LIST, [each.plan.case.student_id for each in plans]
    )
    context = {
        "school": school,
        "many_schools": schools.count() > 1,
        "to_hand_over": sorted(
            (each for each in plans if each.new_classes), key=lambda each: each.was_left_out
        ),
        "settled": [each for each in plans if not each.new_classes],
    }
    return render(request, "casework/support/school_plans.html", context)


def _announce(request: StaffRequest, done: handover.Handover) -> None:
    if done.passed_on or done.left_out:
        messages.success(request, f"Plans handed over: {done.passed_on}. Left out: {done.left_out}.")
    elif not done.changed:
        messages.info(request, "No plan was ticked, so nothing has changed.")
    if done.changed:
        messages.warning(
            request,
            f"Ticked plans that were skipped: {done.changed}. After you opened the page, someone handed "
            "them over or left them out, or the plan, class or teachers changed.",
        )
