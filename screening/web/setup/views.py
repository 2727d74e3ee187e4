from django.http import HttpResponse
from django.shortcuts import render

from screening.web.access.roles import Role, StaffRequest, role_required
from screening.web.setup.steps import setup_steps


@role_required(Role.ADMIN)
def home(request: StaffRequest) -> HttpResponse:
    steps = setup_steps()
    context = {
        "steps": steps,
        "done": sum(step.done for step in steps),
        "next_step": next((step for step in steps if not step.done), None),
    }
    return render(request, "setup/home.html", context)
