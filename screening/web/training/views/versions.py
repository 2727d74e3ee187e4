"""Reading one version: its summary, trade-off, tree, a trial checklist and the two printable pages."""

from typing import Any

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import reverse

from rules import store
from rules.items import ITEMS, YES_MEANS
from rules.models import StoredRuleSet
from screening.training.activation import standing_objection
from screening.training.rule_files import measured_now
from screening.web.access.roles import Role, StaffRequest, role_required
from screening.web.pages.form_page import posted
from screening.web.training.forms import TryForm
from screening.web.training.presenters.evaluation import evaluation_table, verdict
from screening.web.training.presenters.findings import findings_table
from screening.web.training.presenters.rule_list import rules_of
from screening.web.training.presenters.trade_off import trade_off_chart
from screening.web.training.presenters.tree import heat_map, nested_clusters

_TABS = {
    "training:version": "Summary",
    "training:trade_off": "Missed or flagged",
    "training:tree": "Tree",
    "training:findings": "What was found",
    "training:dependencies": "Heat map",
    "training:try": "Try a checklist",
}


def stored_version(version: int) -> StoredRuleSet:
    store.active_version()  # The starter rules are stored when they are first asked for.
    return get_object_or_404(StoredRuleSet, version=version)


@role_required(Role.ADMIN)
def summary(request: StaffRequest, version: int) -> HttpResponse:
    stored = measured_now(stored_version(version))
    return _page(request, "summary", stored, rules=rules_of(stored), evaluation=evaluation_table(stored))


@role_required(Role.ADMIN)
def trade_off(request: StaffRequest, version: int) -> HttpResponse:
    stored = stored_version(version)
    return _page(request, "trade_off", stored, chart=trade_off_chart(stored))


@role_required(Role.ADMIN)
def tree(request: StaffRequest, version: int) -> HttpResponse:
    stored = stored_version(version)
    return _page(request, "tree", stored, clusters=nested_clusters(stored.report))


@role_required(Role.ADMIN)
def findings(request: StaffRequest, version: int) -> HttpResponse:
    stored = stored_version(version)
    return _page(request, "findings", stored, table=findings_table(stored.report))


@role_required(Role.ADMIN)
def dependencies(request: StaffRequest, version: int) -> HttpResponse:
    stored = stored_version(version)
    return _page(request, "dependencies", stored, heat_map=heat_map(stored.report))


@role_required(Role.ADMIN)
def try_checklist(request: StaffRequest, version: int) -> HttpResponse:
    """Posted, so that answers copied from a real child stay out of the address. Nothing is saved."""
    stored, form = stored_version(version), TryForm(posted(request))
    scores = {}
    if form.is_valid():
        scores = {each: store.load(each).score(form.pattern) for each in (version, store.active_version())}
    return _page(request, "try", stored, form=form, scores=scores)


@role_required(Role.ADMIN)
def model_card(request: StaffRequest, version: int) -> HttpResponse:
    stored = measured_now(stored_version(version))
    parts = {"rules": rules_of(stored), "evaluation": evaluation_table(stored)}
    activations = stored.activations.order_by("pk")
    return _page(request, "model_card", stored, activations=activations, **parts)


@role_required(Role.ADMIN)
def paper_rules(request: StaffRequest, version: int) -> HttpResponse:
    stored = stored_version(version)
    return _page(request, "paper_rules", stored, rules=rules_of(stored))


def _page(request: StaffRequest, name: str, stored: StoredRuleSet, **parts: Any) -> HttpResponse:
    active_version = store.active_version()
    context = {
        "stored": stored,
        "report": stored.report,
        "verdict": verdict(stored),
        "active_version": active_version,
        "was_active": stored.activations.exists(),
        "objection": standing_objection(stored, active_version),
        "tabs": [(reverse(route, args=[stored.version]), label) for route, label in _TABS.items()],
        "items": ITEMS,
        "yes_means": YES_MEANS,
    }
    return render(request, f"training/{name}.html", context | parts)
