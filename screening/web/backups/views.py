from textwrap import wrap

from allauth.account.decorators import reauthentication_required
from django import forms
from django.conf import settings
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from screening.access.address import site_address
from screening.backups import keys, managing
from screening.models.backups import KEPT_DAYS, BackupPlan
from screening.web.access.roles import Role, StaffRequest, role_required
from screening.web.backups.forms import FolderForm, KeyForm
from screening.web.pages.form_page import posted, render_form, showing_refusal


@role_required(Role.ADMIN)
def home(request: StaffRequest) -> HttpResponse:
    if request.method == "POST":
        if "forget" in request.POST:
            managing.forget_folder(request.user, request.POST["forget"])
        elif "take_over" in request.POST:
            managing.take_over(request.user)
            messages.success(request, "This is now the real site. Whatever was waiting will start shortly.")
        else:
            managing.back_up_now()
        return redirect("backups:home")
    plan = BackupPlan.current()
    context = {
        "backups": plan,
        "label": keys.label_of(plan.public_key),
        "folder": settings.BACKUP_DIR,
        "hour": managing.NIGHT_HOUR,
    }
    return render(request, "backups/home.html", context)


@role_required(Role.ADMIN)
@reauthentication_required
def new_key(request: StaffRequest) -> HttpResponse:
    form = forms.Form(posted(request))
    if form.is_valid():
        with showing_refusal(form):
            key, label = managing.offer_key()
            groups = wrap(key.removeprefix(keys.PREFIX), 5)
            sheet = {"prefix": keys.PREFIX, "groups": groups, "label": label, "address": site_address()}
            kept = {"kept_days": KEPT_DAYS, "folder": settings.BACKUP_DIR}
            # Not a 201, which would be stored for a repeat. A reload makes another key, and either will do.
            return render(request, "backups/sheet.html", sheet | kept)
    plan = BackupPlan.current()
    return render_form(
        request,
        form,
        "backups/new_key.html",
        title="Replace the recovery key" if plan.public_key else "Make a recovery key",
        submit="Show the new key",
        back=reverse("backups:home"),
        backups=plan,
    )


# Asking for the password here would put the form, and so the key, in the session meanwhile.
@role_required(Role.ADMIN)
def type_key(request: StaffRequest) -> HttpResponse:
    form = KeyForm(posted(request))
    if form.is_valid():
        with showing_refusal(form):
            label = managing.adopt_key(request.user, form.cleaned_data["key"])
            messages.success(
                request,
                f"That is right. New backups are encrypted to recovery key {label}. Lock its sheet away.",
            )
            return redirect("backups:home")
    return render_form(
        request,
        form,
        "backups/type_key.html",
        title="Type the key from your sheet",
        intro="This proves that the sheet can be read. A new key is not used until you have typed it here.",
        submit="Check the key",
        back=reverse("backups:home"),
    )


@role_required(Role.ADMIN)
@reauthentication_required
def second_folder(request: StaffRequest) -> HttpResponse:
    form = FolderForm(posted(request), initial={"folder": BackupPlan.current().second_folder})
    if form.is_valid():
        with showing_refusal(form):
            # Windows' "Copy as path" adds the quotes.
            managing.set_second_folder(request.user, form.cleaned_data["folder"].strip('"'))
            return redirect("backups:home")
    return render_form(
        request,
        form,
        title="Second folder for backups",
        intro="Choose a folder on another drive or a network share, so that a copy outlasts the server. "
        "Whoever has the folder and the recovery key can read every record, so counsellors are told.",
        submit="Save the folder",
        back=reverse("backups:home"),
    )
