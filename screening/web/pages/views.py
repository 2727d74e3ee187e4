from django.http import HttpResponse
from django.shortcuts import redirect, render

from screening.web.access.roles import Role, StaffRequest

# A person with several roles starts at the first that they hold.
_START_PAGES = {
    Role.TEACHER: "checklists:classes",
    Role.COUNSELLOR: "casework:queue",
    Role.ADMIN: "setup:home",
    Role.LEADER: "overview:report",
}


def home(request: StaffRequest) -> HttpResponse:
    for role, route in _START_PAGES.items():
        if role in request.user.roles:
            return redirect(route)
    return render(request, "pages/no_role.html")
