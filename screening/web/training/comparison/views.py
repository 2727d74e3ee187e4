from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST, require_safe

from screening.models.comparison import ComparisonRun
from screening.models.training import TrainingSettings
from screening.training.comparison import start_comparison
from screening.web.access import idle
from screening.web.access.roles import Role, StaffRequest, role_required
from screening.web.training.comparison.presenters import present
from screening.web.training.presenters.operating_point import false_flags_in_100


@role_required(Role.ADMIN)
@idle.polled
@require_safe
def home(request: StaffRequest) -> HttpResponse:
    runs = ComparisonRun.objects.order_by("-pk")
    latest, done = runs.defer("report").first(), runs.filter(state=ComparisonRun.State.DONE).first()
    limit = false_flags_in_100(TrainingSettings.current().min_specificity)
    context = {"run": latest, "done": done, "result": present(done.report) if done else None, "limit": limit}
    return render(request, "training/comparison/home.html", context)


@role_required(Role.ADMIN)
@require_POST
def start(request: StaffRequest) -> HttpResponse:
    start_comparison()
    return redirect("comparison:home")
