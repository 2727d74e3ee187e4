"""The queue page, walking through it, and assigning from it."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.template.defaultfilters import pluralize
from django.urls import reverse
from django.views.decorators.http import require_POST

from screening.audit import log
from screening.casework import bulk, cases, digest, queue
from screening.casework.queue_listing import Listing
from screening.web.access.roles import Role, StaffRequest, role_required
from screening.web.casework.case_pages import counselled_case
from screening.web.casework.kept import keep, kept
from screening.web.casework.queue_forms import AssignForm, QueueFilterForm, as_ticks
from screening.web.casework.queue_rows import rows_for
from screening.web.casework.views.bulk import report_asked_for
from screening.web.pages.form_page import showing_refusal
from screening.web.pages.places import (
    page_asked_for,
    query_of,
    return_address,
    search_terms,
    searches_by,
    with_query,
)

PAGE_SIZE = 30


@role_required(Role.COUNSELLOR)
@searches_by("search")
def case_queue(request: StaffRequest) -> HttpResponse:
    form = QueueFilterForm(search_terms(request), request.user)
    known = queue.shown_as_known(request.user)
    listing = Listing(queue.cases_in_queue(request.user, known, **form.filters))
    page = page_asked_for(request, range(len(listing)), PAGE_SIZE)
    # "Select all" and "Next case" take in the whole list or, of a long one, a stretch from this page on.
    before = (page.number - 1) * PAGE_SIZE
    start = before if len(listing) > bulk.MOST_AT_ONCE else 0
    in_hand = listing.stretch(start, bulk.MOST_AT_ONCE)
    rows = rows_for(list(in_hand)[before - start :][:PAGE_SIZE])
    log.record(request.user, log.Action.VIEWED, log.Kind.CASE_QUEUE, {row.case.student_id for row in rows})
    this_list = with_query(request.get_full_path(), done=None, order=None)
    context = {
        "form": form,
        "page": page,
        "rows": rows,
        "counts": queue.queue_counts(request.user, known),
        "wants_digest": digest.wants_digest(request.user),
        "many_schools": "school" in form.fields,
        "filtered": bool(form.filters),
        "ended": form.filters.get("state") in queue.ENDED_STATES,
        "this_list": this_list,
        "this_order": with_query(this_list, order=keep(request.user, "order", list(in_hand))),
        "every_tick": as_ticks(in_hand),
        "in_hand": len(in_hand),
        "report": report_asked_for(request),
    }
    return render(request, "casework/queue.html", context)


@role_required(Role.COUNSELLOR)
def next_case(request: StaffRequest, case_id: int) -> HttpResponse:
    """Follows the list in the order that it had when shown, since deciding a case moves it or removes it."""
    case = counselled_case(request, case_id)
    back = return_address(request, reverse("casework:queue"))
    filters = QueueFilterForm(search_terms(request, back), request.user).filters
    order = kept(request.user, "order", query_of(back))
    if not order:
        order = Listing(queue.cases_in_queue(request.user, **filters)).stretch_from(case, bulk.MOST_AT_ONCE)
    later = order[order.index(case.pk) + 1 :] if case.pk in order else order
    following = queue.first_still_listed(request.user, later, **filters)
    if following is None:
        if len(order) < bulk.MOST_AT_ONCE:
            messages.info(request, "That was the last case in this list.")
        else:
            messages.info(request, f"That was the last of {len(order)} cases. Go on from the list.")
        return redirect(with_query(back, order=None))
    back = with_query(back, order=keep(request.user, "order", order))
    return redirect(with_query(reverse("casework:case", args=[following]), next=back))


@role_required(Role.COUNSELLOR)
@require_POST
def assign(request: StaffRequest) -> HttpResponse:
    form = AssignForm(request.POST)
    if form.is_valid():
        with showing_refusal(form):
            owner = form.cleaned_data["owner"]
            count = cases.assign(request.user, form.cleaned_data["cases"], owner)
            messages.success(request, f"{count} case{pluralize(count)} assigned to {owner or 'nobody'}.")
    for errors in form.errors.values():
        messages.error(request, str(errors[0]))
    return redirect(return_address(request, reverse("casework:queue")))


@role_required(Role.COUNSELLOR)
@require_POST
def choose_digest(request: StaffRequest) -> HttpResponse:
    wanted = "wanted" in request.POST
    digest.choose_digest(request.user, wanted)
    messages.success(request, f"The daily email is {'on' if wanted else 'off'}.")
    return redirect(return_address(request, reverse("casework:queue")))
