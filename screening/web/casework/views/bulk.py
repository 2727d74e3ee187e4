"""Acting on many cases: a page that lists them first, then the queue with what was done and what was not."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from screening.access import scope
from screening.audit import log
from screening.casework import bulk
from screening.casework.progress import setbacks
from screening.models.cases import OPEN, Case
from screening.web.access.roles import Role, StaffRequest, role_required
from screening.web.casework.kept import keep, kept
from screening.web.casework.queue_forms import (
    BulkAskForm,
    BulkCloseForm,
    BulkDecisionForm,
    TickedCasesForm,
    as_ticks,
)
from screening.web.pages.form_page import showing_refusal
from screening.web.pages.places import return_address, with_query


@dataclass(frozen=True)
class Action:
    perform: Callable[..., bulk.Batch]
    form: type[forms.Form]


ACTIONS = {
    "ask": Action(bulk.ask, BulkAskForm),
    "decide": Action(bulk.decide, BulkDecisionForm),
    "close": Action(partial(bulk.decide, state=Case.State.CLOSED), BulkCloseForm),
    "reopen": Action(bulk.reopen, forms.Form),
}


@role_required(Role.COUNSELLOR)
def act_on_many(request: StaffRequest, action: str) -> HttpResponse:
    """The queue posts its ticks here. They are kept, so that the page which asks first has an address."""
    back = return_address(request, reverse("casework:queue"))
    ticked = TickedCasesForm(request.POST)
    confirmed = "confirmed" in request.POST
    form = ACTIONS[action].form(request.POST if confirmed else None)
    if request.method == "POST" and not confirmed:
        if ticked.is_valid():
            key = keep(request.user, "ticked", list(ticked.cleaned_data["cases"].items()))
            return redirect(with_query(request.get_full_path(), ticked=key))
        messages.error(request, str(ticked.errors["cases"][0]))
        return redirect(back)
    if form.is_valid() and ticked.is_valid():
        with showing_refusal(form):
            batch = ACTIONS[action].perform(request.user, ticked.cleaned_data["cases"], **form.cleaned_data)
            return redirect(with_query(back, done=keep(request.user, "done", _report(action, batch))))
    shown = dict(kept(request.user, "ticked", request.GET) or ())
    if not shown:
        messages.error(request, "Tick the cases first.")
        return redirect(back)
    if confirmed and not ticked.is_valid():
        form.add_error(None, str(ticked.errors["cases"][0]))
    batch = bulk.sift(request.user, shown, ended=action == "reopen")
    left_ticked = ticked.cleaned_data.get("cases", ()) if confirmed else shown
    log.record(
        request.user, log.Action.VIEWED, log.Kind.CASE_QUEUE, {case.student_id for case in batch.cases}
    )
    context = {
        "action": action,
        "form": form,
        "back": back,
        "rows": [(as_ticks({case.pk: case.version}), case, case.pk in left_ticked) for case in batch.cases],
        "skipped": _named(request, list(batch.skipped.items())),
    }
    return render(request, "casework/bulk.html", context)


def _report(action: str, batch: bulk.Batch) -> dict[str, Any]:
    return {
        "action": action,
        "count": len(batch.cases),
        "closed": [case.pk for case in batch.cases if action == "close"],
        "running_plans": setbacks.could_reopen([case for case in batch.cases if not case.is_open]),
        "ticks": as_ticks({case.pk: case.version for case in batch.cases}),
        "skipped": list(batch.skipped.items()),
        "teachers": batch.teachers,
        "unreachable": batch.unreachable,
    }


def report_asked_for(request: StaffRequest) -> dict[str, Any] | None:
    """For casework/bulk_report.html, on the queue that an action led back to."""
    report = kept(request.user, "done", request.GET)
    closed = report.get("closed") if report else None
    if closed and not Case.objects.filter(~OPEN, pk__in=closed).exists():
        # Going Back after Undo would otherwise say that they are closed.
        return None
    return report and report | {"skipped": _named(request, report["skipped"])}


def _named(request: StaffRequest, skipped: list[tuple[int, str]]) -> list[tuple[Case | None, str]]:
    """A case that has gone out of reach has no name."""
    found = scope.cases_counselled(request.user).select_related("student").in_bulk([pk for pk, _ in skipped])
    log.record(
        request.user, log.Action.VIEWED, log.Kind.CASE_QUEUE, {each.student_id for each in found.values()}
    )
    return [(found[pk], why) if pk in found else (None, bulk.OUT_OF_REACH) for pk, why in skipped]
