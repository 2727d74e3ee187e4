from typing import Any

from django import forms
from django.conf import settings
from django.contrib import messages
from django.http import HttpResponseBase
from django.shortcuts import redirect, render
from django.urls import reverse

from screening.imports.remembering import Source
from screening.imports.rosters.planning.matching import Replies
from screening.imports.rosters.planning.plan import Plan
from screening.imports.sync import holding, managing
from screening.imports.sync.answers import with_earlier_answers
from screening.imports.sync.doubts import doubts_about
from screening.models.jobs import UNFINISHED
from screening.models.sync import SyncImport, SyncService
from screening.web.access.idle import polled
from screening.web.access.roles import Role, StaffRequest, role_required
from screening.web.imports.rosters.forms import RosterOptionsForm
from screening.web.imports.rosters.views import MATCH, RosterPage
from screening.web.imports.sync.forms import SyncSettingsForm
from screening.web.imports.sync.presenters import run_line
from screening.web.pages.form_page import announcing_refusal, posted, render_form, showing_refusal

TITLE = "Nightly sync"


class SyncPage(RosterPage):
    """The roster preview, given the fetched files as its held upload."""

    title = TITLE
    area = "sync"
    job_model = SyncImport  # type: ignore[assignment]
    service: SyncService

    def plan(self, source: Source) -> Plan:
        plan_as_posted = super().plan

        def plan_again(replies: Replies) -> Plan:
            self.request.POST.update({MATCH + key: answer for key, answer in replies.chosen.items()})
            return plan_as_posted(source)

        return with_earlier_answers(plan_as_posted(source), self.service, plan_again)

    def show(self, plan: Plan) -> dict[str, Any]:
        doubts = doubts_about(plan, self.service) if plan.is_settled else []
        return super().show(plan) | {"service": self.service, "doubts": doubts}

    def file_context(self, source: Source, plan: Any) -> dict[str, Any]:
        """No grid: it is not logged, and these rows are not the admin's own file."""
        return super().file_context(source, plan) | {"grids": []}


@role_required(Role.ADMIN)
@polled
def home(request: StaffRequest) -> HttpResponseBase:
    if request.method == "POST":
        with announcing_refusal(request):
            match request.POST.get("do"):
                case "run" | "preview" as action:
                    managing.start(request.user, is_preview=action == "preview")
                case "pause" | "resume" as action:
                    managing.set_paused(request.user, action == "pause")
                case "stop":
                    managing.stop(request.user)
        return redirect("sync:home")
    if not (service := SyncService.objects.first()):
        return redirect("sync:settings")
    job = managing.job_under_way()
    kept = None if job else holding.held_for(request.user)
    finished = service.runs.exclude(UNFINISHED).select_related("by").order_by("-pk")
    coverages = dict(RosterOptionsForm.base_fields["coverage"].choices)  # type: ignore[attr-defined]
    context = {
        "title": TITLE,
        "service": service,
        "job": job,
        "ready": kept and kept[0],
        "trouble": managing.run_needing_admin(service),
        "lines": list(map(run_line, finished)),
        "hour": managing.NIGHT_HOUR,
        "zone": managing.zone_of(service).key,
        "coverage": coverages[service.options["coverage"]] if "coverage" in service.options else "",
    }
    return render(request, "imports/sync/home.html", context)


@role_required(Role.ADMIN)
def edit_settings(request: StaffRequest) -> HttpResponseBase:
    service = SyncService.objects.first()
    form = SyncSettingsForm(posted(request), service)
    for field in form.fields.values():
        # Nobody is invited to type a real secret into the demo.
        field.disabled = settings.DEMO
    if form.is_valid():
        with showing_refusal(form):
            managing.save_settings(
                request.user, form.cleaned_data.pop("client_password"), **form.cleaned_data
            )
            return redirect("sync:home")
    title = "Change the nightly sync" if service else "Set up a nightly sync"
    back = reverse("sync:home" if service else "rosters:upload")
    return render_form(request, form, "imports/sync/settings.html", title=title, back=back)


@role_required(Role.ADMIN)
def remove(request: StaffRequest) -> HttpResponseBase:
    if request.method == "POST":
        with announcing_refusal(request):
            managing.remove(request.user)
            messages.success(request, "The nightly sync is removed, and its secret is deleted.")
        return redirect("rosters:upload")
    return render_form(
        request,
        forms.Form(),
        title="Remove the nightly sync?",
        intro="Its settings, secret and list of runs are deleted. Students, classes and staff stay.",
        submit="Remove the sync",
        danger=True,
        back=reverse("sync:home"),
    )


@role_required(Role.ADMIN)
def preview(request: StaffRequest, run_id: int) -> HttpResponseBase:
    if request.method != "POST":
        return redirect("sync:home")
    run, sealed = holding.held_for(request.user) or (None, "")
    if not run or run.pk != run_id:
        messages.warning(request, holding.GONE)
        return redirect("sync:home")
    # The server's copy is the one that is read, so that erasure or a newer run ends this preview.
    data = request.POST.copy()
    for name, value in run.service.options.items():
        data.setdefault(name, value)
    data["held"] = sealed
    request.POST = data  # type: ignore[assignment]
    page = SyncPage(request)
    page.service = run.service
    return page.respond()


@role_required(Role.ADMIN)
@polled
def import_job(request: StaffRequest, job_id: int) -> HttpResponseBase:
    """The sync's own page shows the progress and the result."""
    job = SyncImport.objects.filter(pk=job_id, by=request.user).first()
    if job and not job.is_finished:
        return render(request, "imports/sync/job.html", {"title": TITLE, "job": job})
    if job and job.error:
        messages.error(request, job.error)
    elif job:
        messages.success(request, "The roster is up to date, and your answers hold for later runs.")
    return redirect("sync:home")
