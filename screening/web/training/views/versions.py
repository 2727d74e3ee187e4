"""Reading one version: counsellors read its advice and rules, and admins the evidence behind them too."""

from typing import Any

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render

from rules import store
from rules.items import ITEMS, YES_MEANS
from rules.models import StoredRuleSet
from screening.training.activation import standing_objection
from screening.training.current_students import students_counted_for
from screening.training.level_changes import level_changes
from screening.training.rule_files import measured_now
from screening.training.versions import advised_action
from screening.web.access.roles import Role, StaffRequest, role_required
from screening.web.pages.form_page import posted
from screening.web.training.forms import TryForm
from screening.web.training.presenters.evaluation import evaluation_table
from screening.web.training.presenters.findings import findings_table
from screening.web.training.presenters.operating_point import operating_point
from screening.web.training.presenters.rule_list import rules_of
from screening.web.training.presenters.trade_off import trade_off_chart
from screening.web.training.presenters.tree import heat_map, tree_page


def stored_version(version: int) -> StoredRuleSet:
    store.active_version()  # The starter rules are stored when they are first asked for.
    return get_object_or_404(StoredRuleSet, version=version)


@role_required(Role.ADMIN, Role.COUNSELLOR)
def summary(request: StaffRequest, version: int) -> HttpResponse:
    stored, active_version = stored_version(version), store.active_version()
    if request.user.is_admin:
        # This measures on every school's records as they stand, which a counsellor could probe.
        stored = measured_now(stored)
    students = students_counted_for(request.user)
    changes = None
    if version != active_version:
        changes = level_changes(store.load(version), store.load(active_version), students)
    return _page(
        request,
        "summary",
        stored,
        rules=rules_of(stored),
        point=operating_point(stored, students),
        changes=changes,
        advised=advised_action(stored),
        was_active=stored.activations.exists(),
        objection=standing_objection(stored, active_version),
    )


@role_required(Role.ADMIN)
def trade_off(request: StaffRequest, version: int) -> HttpResponse:
    stored = measured_now(stored_version(version))
    students = students_counted_for(request.user)
    parts = {"evaluation": evaluation_table(stored, students), "chart": trade_off_chart(stored, students)}
    return _page(request, "trade_off", stored, heading="How well the rules do", students=students, **parts)


@role_required(Role.ADMIN)
def tree(request: StaffRequest, version: int) -> HttpResponse:
    stored = stored_version(version)
    return _page(request, "tree", stored, heading="The tree behind the rules", **tree_page(stored))


@role_required(Role.ADMIN)
def findings(request: StaffRequest, version: int) -> HttpResponse:
    stored = stored_version(version)
    return _page(
        request, "findings", stored, heading="What assessments found", table=findings_table(stored.report)
    )


@role_required(Role.ADMIN)
def dependencies(request: StaffRequest, version: int) -> HttpResponse:
    stored = stored_version(version)
    return _page(
        request, "dependencies", stored, heading="Which items go together", heat_map=heat_map(stored.report)
    )


@role_required(Role.ADMIN, Role.COUNSELLOR)
def try_checklist(request: StaffRequest, version: int) -> HttpResponse:
    """Posted, so that answers copied from a real child stay out of the address. Nothing is saved."""
    stored, form = stored_version(version), TryForm(posted(request))
    scores = {}
    if form.is_valid():
        scores = {each: store.load(each).score(form.pattern) for each in (version, store.active_version())}
    return _page(request, "try", stored, heading="Try a checklist", form=form, scores=scores)


@role_required(Role.ADMIN)
def model_card(request: StaffRequest, version: int) -> HttpResponse:
    stored = measured_now(stored_version(version))
    students = students_counted_for(request.user)
    return _page(
        request,
        "model_card",
        stored,
        rules=rules_of(stored),
        point=operating_point(stored, students),
        evaluation=evaluation_table(stored, students),
        activations=stored.activations.order_by("pk"),
    )


@role_required(Role.ADMIN, Role.COUNSELLOR)
def paper_rules(request: StaffRequest, version: int) -> HttpResponse:
    stored = stored_version(version)
    return _page(request, "paper_rules", stored, rules=rules_of(stored))


def _page(request: StaffRequest, name: str, stored: StoredRuleSet, **parts: Any) -> HttpResponse:
    context = {
        "stored": stored,
        "report": stored.report,
        "active_version": store.active_version(),
        "items": ITEMS,
        "yes_means": YES_MEANS,
    }
    return render(request, f"training/{name}.html", context | parts)
