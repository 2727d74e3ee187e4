"""The rules in use and the latest recommendation, and the list of versions."""

from django.db.models import Max
from django.http import HttpResponse
from django.shortcuts import render

from rules import store
from rules.models import Activation, StoredRuleSet
from screening.models.training import TrainingRun, TrainingSettings
from screening.training import runs
from screening.training.current_students import students_counted_for
from screening.training.versions import advised_action, waiting_version
from screening.web.access.roles import Role, StaffRequest, role_required
from screening.web.pages.places import page_asked_for
from screening.web.training.presenters.operating_point import false_flags_in_100, operating_point
from screening.web.training.presenters.rule_list import rules_of
from screening.web.training.views.versions import stored_version

_ROWS_A_PAGE = 20


@role_required(Role.ADMIN, Role.COUNSELLOR)
def home(request: StaffRequest) -> HttpResponse:
    active, waiting = stored_version(store.active_version()), waiting_version()
    settings = TrainingSettings.current()
    context = {
        "active": active,
        "active_version": active.version,
        "activated": active.activations.latest("pk"),
        "point": operating_point(active, students_counted_for(request.user)),
        "rules": rules_of(active),
        "waiting": waiting,
        "advised": waiting and advised_action(waiting),
        "run": TrainingRun.objects.order_by("pk").last(),
        "settings": settings,
        "limit": false_flags_in_100(settings.min_specificity),
        "next_scheduled": runs.next_scheduled(),
    }
    return render(request, "training/home.html", context)


@role_required(Role.ADMIN, Role.COUNSELLOR)
def history(request: StaffRequest) -> HttpResponse:
    active_version, students = store.active_version(), students_counted_for(request.user)
    versions = StoredRuleSet.objects.annotate(activated_at=Max("activations__at")).order_by("-version")
    page = page_asked_for(request, versions.defer("document"), _ROWS_A_PAGE)
    context = {
        "active_version": active_version,
        "page": page,
        "rows": [(stored, operating_point(stored, students)) for stored in page],
        "students": students,
        "activations": Activation.objects.order_by("-pk")[:_ROWS_A_PAGE],
    }
    return render(request, "training/history.html", context)
