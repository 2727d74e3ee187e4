from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST, require_safe

from screening.models.comparison import ComparisonRun
from screening.training.comparison import start_comparison
from screening.web.access import idle
from screening.web.access.roles import Role, StaffRequest, role_required
from screening.web.training.comparison.presenters import present


@role_required(Role.ADMIN)
@idle.polled
@require_safe
def home(request: StaffRequest) -> HttpResponse:
    runs = ComparisonRun.objects.order_by("-pk")
    latest, done = runs.defer("report").first(), runs.filter(state=ComparisonRun.State.DONE).first()
    context = {"run": latest, "done": done, "result": present(done.report) if done else None}
    return render(request, "training/comparison/home.html", context)


@role_required(Role.ADMIN)
@require_POST
def start(request: StaffRequest) -> HttpResponse:
    start_comparison()
    return redirect("comparison:home")
