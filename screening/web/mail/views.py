from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from screening.mail.server import current_server, is_set_by_environment
from screening.mail.status import is_stuck, seen_by_admins, state_of
from screening.models.backups import BackupPlan
from screening.models.mail import MailSettings, MailTest, Provider
from screening.staff import mail_settings
from screening.web.access.idle import polled
from screening.web.access.roles import Role, StaffRequest, role_required
from screening.web.mail.forms import FORMS
from screening.web.mail.presenters import LINES_SHOWN, outbox_lines
from screening.web.pages.form_page import announcing_refusal, confirm, posted, render_form, showing_refusal


@role_required(Role.ADMIN)
@polled
def home(request: StaffRequest) -> HttpResponse:
    if request.method == "POST":
        with announcing_refusal(request):
            mail_settings.send_test(request.user)
        return redirect("mail:home")
    if not (server := current_server()):
        return redirect("mail:choose")
    state = state_of(server)
    context: dict[str, Any] = {
        "server": server,
        "backups": BackupPlan.current(),
        "stored": None if is_set_by_environment() else MailSettings.objects.first(),
        "state": state,
        "is_stuck": is_stuck(state),
        "test": MailTest.objects.filter(digest=server.digest).select_related("mail").first(),
        "waiting_count": seen_by_admins().filter(failed_at=None).count(),
        "waiting": outbox_lines(failed=False),
        "failed": outbox_lines(failed=True),
        "lines_shown": LINES_SHOWN,
    }
    return render(request, "mail/home.html", context)


@role_required(Role.ADMIN)
def choose(request: StaffRequest) -> HttpResponse:
    return render(request, "mail/choose.html", {"not_editable": mail_settings.why_not_editable()})


@role_required(Role.ADMIN)
def edit(request: StaffRequest, provider: Provider) -> HttpResponse:
    stored, not_editable = MailSettings.objects.first(), mail_settings.why_not_editable()
    form = FORMS[provider](posted(request), provider, stored)
    for field in form.fields.values():
        field.disabled = bool(not_editable)
    if form.is_valid():
        with showing_refusal(form):
            values = dict(form.cleaned_data)
            mail_settings.save(request.user, provider=provider, secret=values.pop("password"), **values)
            messages.success(request, "The settings are saved.")
            return redirect("mail:home")
    back = reverse("mail:home" if stored and stored.provider == provider else "mail:choose")
    page = {"provider": provider, "not_editable": not_editable, "back": back}
    return render_form(request, form, "mail/settings.html", **page)


@role_required(Role.ADMIN)
def turn_off(request: StaffRequest) -> HttpResponse:
    return confirm(
        request,
        lambda: mail_settings.turn_off(request.user),
        then="mail:choose",
        done="Email is off, and its password is deleted.",
        title="Turn email off?",
        intro="The settings and password are deleted, and emails that are waiting are never sent. "
        "Counsellors are told.",
        submit="Turn email off",
        danger=True,
        back=reverse("mail:home"),
    )
