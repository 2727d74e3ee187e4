"""Team meetings: the list, picking cases, a meeting's own page, and its agenda on paper."""

from django.contrib import messages
from django.db.models import Count, F, Q
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from screening.access import scope
from screening.audit import log
from screening.casework.meetings import actions, planning
from screening.casework.meetings.agenda import briefings_on
from screening.models.meetings import CaseAction, Meeting
from screening.web.access.roles import Role, StaffRequest, role_required
from screening.web.casework.kept import keep, kept
from screening.web.casework.meetings.forms import MeetingForm
from screening.web.casework.queue_forms import TickedCasesForm
from screening.web.casework.queue_rows import Row, rows_for
from screening.web.pages.form_page import confirm, posted, render_form, showing_refusal
from screening.web.pages.places import page_asked_for, return_address, with_query

PAGE_SIZE = 20
MOST_OVERDUE_SHOWN = 50


@role_required(Role.COUNSELLOR)
def meetings(request: StaffRequest) -> HttpResponse:
    listed = planning.meetings_of(request.user).order_by("-held_on", "pk")
    page = page_asked_for(request, listed, PAGE_SIZE)
    still_here = Count("items", filter=Q(items__case__student__school=F("school")))
    sizes = Meeting.objects.filter(pk__in=[each.pk for each in page]).annotate(size=still_here)
    size_of = dict(sizes.values_list("pk", "size"))
    overdue = actions.overdue_for(request.user)
    shown = actions.with_reach(CaseAction.objects.filter(pk__in=overdue.values("pk")[:MOST_OVERDUE_SHOWN]))
    own = actions.with_reach(actions.coming_for(request.user))
    named = {each.case.student_id for each in (*shown, *own)}
    log.record(request.user, log.Action.VIEWED, log.Kind.ACTION, named)
    context = {
        "own": own,
        "page": page,
        "rows": [(each, size_of.get(each.pk, 0)) for each in page],
        "overdue": shown,
        "overdue_count": overdue.count(),
    }
    return render(request, "casework/meetings/list.html", context)


@role_required(Role.COUNSELLOR)
def pick_cases(request: StaffRequest) -> HttpResponse:
    """The queue posts its ticks here. They are kept, so that the page which asks the day has an address."""
    back = return_address(request, reverse("casework:queue"))
    if request.method == "POST" and "held_on" not in request.POST:
        ticked = TickedCasesForm(request.POST)
        if ticked.is_valid():
            key = keep(request.user, "ticked", list(ticked.cleaned_data["cases"].items()))
            return redirect(with_query(request.get_full_path(), ticked=key))
        messages.error(request, str(ticked.errors["cases"][0]))
        return redirect(back)
    ids = list(dict(kept(request.user, "ticked", request.GET) or ()))
    found = scope.cases_counselled(request.user).select_related("student__school").in_bulk(ids)
    if not found:
        messages.error(request, "Tick the cases first.")
        return redirect(back)
    schools = {case.student.school for case in found.values()}
    today = min(school.today() for school in schools)
    coming = Meeting.objects.filter(school__in=schools, held_on__gte=today).order_by("held_on").first()
    form = MeetingForm(posted(request), initial={"held_on": coming.held_on if coming else today})
    form.fields["held_on"].help_text = "If there is a meeting on that day already, the cases are added to it."
    if form.is_valid():
        with showing_refusal(form):
            made = planning.put_on_agenda(request.user, ids, **form.cleaned_data)
            if len(made) == 1:
                return redirect("meetings:meeting", made[0].pk)
            messages.success(request, "Each school's cases are on the agenda of its own meeting.")
            return redirect("meetings:list")
    log.record(
        request.user, log.Action.VIEWED, log.Kind.MEETING, {case.student_id for case in found.values()}
    )
    page = {"title": "Take cases to a team meeting", "submit": "Put on the agenda", "back": back}
    cases = [found[pk] for pk in ids if pk in found]
    return render_form(request, form, "casework/meetings/pick.html", cases=cases, schools=schools, **page)


@role_required(Role.COUNSELLOR)
def meeting_page(request: StaffRequest, meeting_id: int) -> HttpResponse:
    meeting = counselled_meeting(request, meeting_id)
    rows = _rows(request, meeting)
    every = actions.with_reach(CaseAction.objects.filter(case__in=[row.case.pk for row in rows]))
    # Of earlier actions, only those that are still to do need the meeting's time.
    wanted = [each for each in every if each.meeting_id == meeting.pk or not each.done_at]
    items = [(row, [each for each in wanted if each.case_id == row.case.pk]) for row in rows]
    return render(request, "casework/meetings/meeting.html", {"meeting": meeting, "items": items})


@role_required(Role.COUNSELLOR)
def agenda(request: StaffRequest, meeting_id: int) -> HttpResponse:
    meeting = counselled_meeting(request, meeting_id)
    rows = _rows(request, meeting)
    items = list(zip(range(1, len(rows) + 1), rows, briefings_on([row.case for row in rows]), strict=True))
    sheets = [items[at : at + 2] for at in range(0, len(items), 2)]
    return render(request, "casework/meetings/agenda.html", {"meeting": meeting, "sheets": sheets})


@role_required(Role.COUNSELLOR)
def move(request: StaffRequest, meeting_id: int) -> HttpResponse:
    meeting = counselled_meeting(request, meeting_id)
    back = reverse("meetings:meeting", args=[meeting.pk])
    form = MeetingForm(posted(request), initial={"held_on": meeting.held_on})
    if form.is_valid():
        with showing_refusal(form):
            planning.move(request.user, meeting, **form.cleaned_data)
            return redirect(back)
    return render_form(request, form, title="Change the day", submit="Save", back=back)


@role_required(Role.COUNSELLOR)
def cancel(request: StaffRequest, meeting_id: int) -> HttpResponse:
    meeting = counselled_meeting(request, meeting_id)
    return confirm(
        request,
        lambda: planning.cancel(request.user, meeting),
        then="meetings:list",
        done="Meeting removed.",
        title="Remove this meeting?",
        intro="Its agenda goes. Any actions stay on their cases.",
        submit="Remove meeting",
        danger=True,
        back=reverse("meetings:meeting", args=[meeting.pk]),
    )


@role_required(Role.COUNSELLOR)
@require_POST
def take_off(request: StaffRequest, meeting_id: int, case_id: int) -> HttpResponse:
    meeting = counselled_meeting(request, meeting_id)
    planning.take_off_agenda(
        request.user, meeting, get_object_or_404(scope.cases_counselled(request.user), pk=case_id)
    )
    messages.success(request, "The case is off the agenda. Its actions stay on the case.")
    return redirect("meetings:meeting", meeting.pk)


def counselled_meeting(request: StaffRequest, meeting_id: int) -> Meeting:
    return get_object_or_404(planning.meetings_of(request.user), pk=meeting_id)


def _rows(request: StaffRequest, meeting: Meeting) -> list[Row]:
    cases = planning.cases_in(request.user, meeting)
    rows = rows_for(list(cases.values_list("pk", flat=True)))
    log.record(request.user, log.Action.VIEWED, log.Kind.MEETING, {row.case.student_id for row in rows})
    return rows
