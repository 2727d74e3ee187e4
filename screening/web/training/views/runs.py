"""The admin's acts: retraining, settings, activating, importing and exporting."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.http import content_disposition_header
from django.views.decorators.http import require_POST

from rules import store
from rules.document import MAX_BYTES
from rules.models import StoredRuleSet
from screening.models.training import TrainingRun, TrainingSettings
from screening.refusal import Refused
from screening.training import activation, rule_files, runs
from screening.training.level_changes import LevelChanges, level_changes
from screening.web.access import idle
from screening.web.access.roles import Role, StaffRequest, role_required
from screening.web.pages.form_page import posted, render_form
from screening.web.training.forms import ActivationForm, ImportForm, LimitForm, SettingsForm
from screening.web.training.presenters.operating_point import false_flags_in_100
from screening.web.training.views.versions import stored_version


@role_required(Role.ADMIN)
@require_POST
def retrain(request: StaffRequest) -> HttpResponse:
    """From the trade-off table it comes with a limit on false flags, which later runs then keep."""
    form = LimitForm(request.POST)
    try:
        if "false_flags" in request.POST and not form.is_valid():
            raise Refused("Choose a limit on false flags from 0 to 50 in 100.")
        run = runs.retrain(request.user, form.min_specificity if form.is_valid() else None)
    except Refused as refusal:
        messages.error(request, str(refusal))
        return redirect("training:home")
    if form.is_valid():
        runs.change_settings(request.user, min_specificity=form.min_specificity)
    return redirect("training:run", run.pk)


@role_required(Role.ADMIN)
@idle.polled
def run(request: StaffRequest, run_id: int) -> HttpResponse:
    run = get_object_or_404(TrainingRun, pk=run_id)
    if run.rule_set_id:
        return redirect("training:version", run.rule_set_id)
    return render(request, "training/run.html", {"run": run})


@role_required(Role.ADMIN)
def change_settings(request: StaffRequest) -> HttpResponse:
    current = TrainingSettings.current()
    initial = {"false_flags": false_flags_in_100(current.min_specificity), "every_days": current.every_days}
    form = SettingsForm(posted(request), initial=initial)
    if form.is_valid():
        every_days = form.cleaned_data["every_days"]
        runs.change_settings(request.user, min_specificity=form.min_specificity, every_days=every_days)
        messages.success(request, "Saved. These settings apply from the next training run.")
        return redirect("training:home")
    return render_form(request, form, title="Training settings", submit="Save", back=reverse("training:home"))


@role_required(Role.ADMIN)
def activate(request: StaffRequest, version: int) -> HttpResponse:
    candidate, form = stored_version(version), ActivationForm(request.POST)
    overtaken = objection = None
    if form.is_valid():
        try:
            activation.activate(request.user, candidate, form.cleaned_data["replacing"])
            messages.success(request, f"Version {version} is now active, and scores every new checklist.")
        except activation.ActiveChanged as refusal:
            overtaken = str(refusal)
        except Refused as refusal:
            objection = str(refusal)
    active_version = store.active_version()
    if active_version == version:
        return redirect("training:home")
    candidate = rule_files.measured_now(candidate)
    objection = objection or activation.standing_objection(candidate, active_version)
    context = {
        "stored": candidate,
        "active_version": active_version,
        "going_back": candidate.activations.exists(),
        "objection": objection,
        "overtaken": overtaken,
        "changes": None if objection else _changes_now(candidate, active_version),
    }
    return render(request, "training/activate.html", context, status=409 if form.is_valid() else 200)


def _changes_now(measured: StoredRuleSet, active_version: int) -> LevelChanges:
    if measured.is_imported:
        return measured.report["level_changes"]
    return level_changes(store.load(measured.version), store.load(active_version))


@role_required(Role.ADMIN)
def import_rules(request: StaffRequest) -> HttpResponse:
    form = ImportForm(request.POST, request.FILES) if request.method == "POST" else ImportForm()
    if form.is_valid():
        try:
            stored = rule_files.import_rules(request.user, form.cleaned_data["file"].read(MAX_BYTES + 1))
        except Refused as refusal:
            form.add_error("file", str(refusal))
        else:
            messages.success(request, f"Imported as version {stored.version}. It is not active yet.")
            return redirect("training:version", stored.version)
    intro = "The file is checked for safety and tested on your records. It is not activated."
    back = reverse("training:history")
    return render_form(request, form, title="Import a rule set", intro=intro, submit="Import", back=back)


@role_required(Role.ADMIN)
def export_rules(request: StaffRequest, version: int) -> HttpResponse:
    content = rule_files.export_rules(request.user, stored_version(version))
    disposition = content_disposition_header(True, f"rules-version-{version}.json")
    return HttpResponse(content, "application/json", headers={"Content-Disposition": disposition})
