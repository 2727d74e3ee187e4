"""A teacher's ratings of goals. The row and its versions answer as the class checklist's do."""

from django.contrib import messages
from django.http import Http404, HttpResponse, JsonResponse, QueryDict
from django.shortcuts import redirect, render
from django.utils.translation import gettext, gettext_noop
from django.views.decorators.http import require_POST

from screening.audit import log
from screening.casework.progress import reminders
from screening.casework.progress.due import RatedPlan, plans_to_rate
from screening.casework.progress.periods import Period
from screening.casework.progress.saving import save_ratings
from screening.models.accounts import User
from screening.models.goals import BEST_RATING
from screening.refusal import Refused, Stale
from screening.web.access import idle
from screening.web.access.roles import Role, StaffRequest, role_required
from screening.web.casework.progress.rating_page import address_of, sections_for
from screening.web.casework.progress.rating_rows import (
    Entry,
    Row,
    Unreadable,
    Unsaved,
    entry_posted,
    number_in,
    period_named,
)
from screening.web.checklists.presenters import namesakes_among
from screening.web.pages.places import return_address

_STOPPED = gettext_noop("You can no longer rate this student: their plan, class or consent has changed.")


@role_required(Role.TEACHER)
def rate(request: StaffRequest) -> HttpResponse:
    unsaved: dict[int, Unsaved] = {}
    if request.method == "POST":
        try:
            unsaved = _save_form(request.user, request.POST)
        except Unreadable as refusal:
            messages.error(request, str(refusal))
            return redirect(request.get_full_path())
        if not unsaved:
            messages.success(request, gettext("Your ratings are saved."))
            return redirect(request.get_full_path())
    sections = sections_for(plans_to_rate(request.user), request.GET, unsaved)
    rows = [row for section in sections for row in section.rows]
    shown = {row.rated.student.pk for row in rows}
    log.record(request.user, log.Action.VIEWED, log.Kind.PROGRESS_RATINGS, shown)
    placed = {row.rated.student.pk for row in rows if row.unsaved}
    context = {
        "sections": sections,
        "here": address_of(*(each.period for each in sections)),
        "schools": dict.fromkeys(school for each in sections for school in each.schools),
        "namesakes": namesakes_among([row.rated.student for row in rows]),
        "students": len(rows),
        "answered": sum(row.answered for row in rows),
        "unsaved": unsaved,
        "unsaved_off_list": [each for pk, each in unsaved.items() if pk not in placed],
        "scale": range(BEST_RATING + 1),
        "wants_reminders": reminders.wants_reminders(request.user),
    }
    return render(request, "casework/progress/rate.html", context, status=409 if unsaved else 200)


def _save_form(teacher: User, posted: QueryDict) -> dict[int, Unsaved]:
    """Each card carries the period that it was shown for. Gives those that were not saved, by student."""
    cards = []
    for card in dict.fromkeys(posted.getlist("cards")):
        student, _, period_name = card.partition(" ")
        period = period_named(*period_name.partition(" ")[::2])
        if period is None:
            raise Unreadable
        if entry := entry_posted(posted, f"s{student}"):
            press = posted.get(f"s{student}-press", "")
            version = (
                press.removeprefix("keep:")
                if press.startswith("keep:")
                else posted.get(f"s{student}-version")
            )
            cards.append((number_in(student), period, entry, number_in(version)))
    plans, unsaved = _by_student(teacher), {}
    for student_id, period, entry, seen in cards:
        try:
            _save(teacher, plans.get(student_id), period, entry, seen)
        except Refused as refusal:
            unsaved[student_id] = Unsaved(period, entry, seen, str(refusal), isinstance(refusal, Stale))
    return unsaved


@role_required(Role.TEACHER)
def one_period(request: StaffRequest, unit: str, day: str) -> HttpResponse:
    return redirect(address_of(_period(unit, day)))


@role_required(Role.TEACHER)
@idle.polled
def versions(request: StaffRequest, unit: str, day: str) -> HttpResponse:
    """It holds no name or rating, so it is not logged."""
    period = _period(unit, day)
    rows = [Row(each, period) for each in plans_to_rate(request.user) if each.goals_in(period)]
    closed = [period.why_closed(row.rated.today) for row in rows]
    reply = {
        "open": not (closed and all(closed)),
        "whyClosed": next(iter(closed), ""),
        "over": any(period.last_day < row.rated.today for row in rows),
        "versions": {row.rated.student.pk: row.saved_version for row in rows},
        "goals": [goal.pk for row in rows if row.rated.span == period.span for goal in row.goals],
    }
    return JsonResponse(reply)


@role_required(Role.TEACHER)
@idle.polled
def one_row(request: StaffRequest, unit: str, day: str, student_id: int) -> HttpResponse:
    """Gives the saved card. A POST answers 200 only once it is committed; a 409 carries what is saved."""
    period, rated = _period(unit, day), _by_student(request.user).get(student_id)
    if rated is None:
        return JsonResponse({"error": gettext(_STOPPED)}, status=404)
    if request.method != "POST":
        log.record(request.user, log.Action.VIEWED, log.Kind.PROGRESS_RATINGS, [student_id])
        return JsonResponse(Row(rated, period).as_json)
    try:
        entry = Entry.read(request.POST.get("plan", ""), request.POST.getlist("ratings"))
        _save(request.user, rated, period, entry, number_in(request.POST.get("version")))
    except Stale:
        return JsonResponse(Row(_by_student(request.user).get(student_id, rated), period).as_json, status=409)
    except Refused as refusal:
        return JsonResponse({"error": str(refusal)}, status=400 if isinstance(refusal, Unreadable) else 422)
    return JsonResponse(Row(rated, period).as_json)


@role_required(Role.TEACHER)
@require_POST
def choose_reminders(request: StaffRequest) -> HttpResponse:
    wanted = "wanted" in request.POST
    reminders.choose_reminders(request.user, wanted)
    messages.success(request, gettext("Reminders are on.") if wanted else gettext("Reminders are off."))
    return redirect(return_address(request, "ratings:rate"))


def _period(unit: str, day: str) -> Period:
    if period := period_named(unit, day):
        return period
    raise Http404


def _by_student(teacher: User) -> dict[int, RatedPlan]:
    return {each.student.pk: each for each in plans_to_rate(teacher)}


def _save(teacher: User, rated: RatedPlan | None, period: Period, entry: Entry, version: int) -> None:
    """Leaves `rated` with the period's ratings as they now are."""
    if rated is None:
        raise Refused(gettext(_STOPPED))
    if not (goals := rated.goals_in(period)):
        raise Refused(gettext("This plan had no goals then."))
    rated.ratings = save_ratings(teacher, rated.student.pk, period, entry.marks(goals), version)
