from collections import Counter

from django.http import HttpResponse
from django.shortcuts import render

from screening.accounts.client_secrets import refused_secrets
from screening.consent.replies import disagreements
from screening.models.backups import BackupPlan
from screening.models.schools import Student
from screening.models.windows import Window
from screening.web.access.roles import Role, StaffRequest, role_required
from screening.web.imports.sync.presenters import sync_notice
from screening.web.mail.presenters import stuck_mail
from screening.web.schools.forms import zone_question
from screening.web.setup.steps import setup_steps

_WINDOWS_SHOWN = 12


@role_required(Role.ADMIN)
def home(request: StaffRequest) -> HttpResponse:
    steps = setup_steps()
    windows = list(Window.objects.open().order_by("closes_on", "school__name")[: _WINDOWS_SHOWN + 1])
    context = {
        "zone_question": zone_question(),
        "sync": sync_notice(),
        "stuck_mail": stuck_mail(),
        "refused_secrets": refused_secrets(),
        "backups": BackupPlan.current(),
        "disagreeing": Counter(each.school for each, _ in disagreements(Student.objects.all())).items(),
        "steps": steps,
        "done": sum(step.done for step in steps),
        "next_step": next((step for step in steps if not step.done), None),
        "windows": windows[:_WINDOWS_SHOWN],
        "more_windows": len(windows) > _WINDOWS_SHOWN,
    }
    return render(request, "setup/home.html", context)
