"""The queue page, and assigning from it."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.template.defaultfilters import pluralize
from django.urls import reverse
from django.views.decorators.http import require_POST

from screening.audit import log
from screening.casework import cases, digest, queue
from screening.web.access.roles import Role, StaffRequest, role_required
from screening.web.casework.forms import AssignForm, QueueFilterForm
from screening.web.pages.form_page import showing_refusal
from screening.web.pages.places import page_asked_for, return_address, search_terms, searches_by

PAGE_SIZE = 30


@role_required(Role.COUNSELLOR)
@searches_by("search")
def case_queue(request: StaffRequest) -> HttpResponse:
    form = QueueFilterForm(search_terms(request), request.user)
    form.is_valid()
    filters = {name: value for name, value in form.cleaned_data.items() if value}
    # Sorting IDs alone, and then fetching one page of rows, keeps a long queue quick.
    ids = queue.cases_in_queue(request.user, **filters).values_list("pk", flat=True)
    page = page_asked_for(request, ids, PAGE_SIZE)
    shown = queue.queue_rows(list(page))
    log.record(request.user, log.Action.VIEWED, log.Kind.CASE_QUEUE, {case.student_id for case in shown})
    context = {
        "form": form,
        "page": page,
        "cases": shown,
        "counts": queue.queue_counts(request.user),
        "wants_digest": digest.wants_digest(request.user),
        "filtered": bool(filters),
        "ended": filters.get("state") in queue.ENDED_STATES,
    }
    return render(request, "casework/queue.html", context)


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
