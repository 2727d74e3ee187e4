"""A person's own account and password."""

from allauth.account.adapter import get_adapter
from allauth.account.internal.flows.login import record_authentication
from allauth.account.utils import perform_login
from allauth.core import ratelimit
from django.contrib import messages
from django.contrib.auth import logout, update_session_auth_hash
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext

from screening.accounts import links, single_sign_on, two_step
from screening.mail.links import can_email_links
from screening.models.accounts import SignInLink, User
from screening.refusal import Refused
from screening.web.access.roles import StaffRequest
from screening.web.access.visits import note_if_at_address
from screening.web.accounts.forms import (
    ChangePasswordForm,
    FirstAdminForm,
    ForgottenPasswordForm,
    NewPasswordForm,
)
from screening.web.pages.form_page import posted


def account(request: StaffRequest) -> HttpResponse:
    context = {
        "two_step_on": two_step.is_on(request.user),
        "two_step_required": two_step.is_required(request.user),
        "providers": single_sign_on.linked_providers(request.user),
    }
    return render(request, "accounts/account.html", context)


def change_password(request: StaffRequest) -> HttpResponse:
    if not request.user.has_usable_password():
        return redirect("account")
    form = ChangePasswordForm(request.user, posted(request))
    if form.is_valid():
        links.set_password(request.user, form.cleaned_data["password"])
        update_session_auth_hash(request, request.user)
        messages.success(
            request, gettext("Your password is changed, and you are signed out everywhere else.")
        )
        return redirect("account")
    return render(request, "accounts/change_password.html", {"form": form})


@login_not_required
def forgotten_password(request: HttpRequest) -> HttpResponse:
    form = ForgottenPasswordForm(posted(request))
    # Just after an upgrade, this may be the first visit from another device.
    note_if_at_address(request)
    sent = can_email_links() and form.is_valid()
    if sent:
        email = form.cleaned_data["email"]
        if too_many := ratelimit.consume_or_429(request, action="reset_password", key=email):
            return too_many
        links.request_reset(email)
    return render(request, "accounts/forgotten_password.html", {"form": form, "sent": sent})


@login_not_required
def sign_in_link(request: HttpRequest, token: str) -> HttpResponse:
    """Opening a link does not use it up, because mail filters open links too."""
    link = links.find_link(token)
    if link is None:
        return _dead_link(request)
    form = NewPasswordForm(link.user, posted(request)) if link.user else FirstAdminForm(posted(request))
    if not form.is_valid():
        return render(request, "accounts/sign_in_link.html", {"form": form, "person": link.user})
    try:
        person = _redeem(link, form.cleaned_data)
    except Refused:
        return _dead_link(request)
    get_adapter().forget_wrong_passwords(person)
    logout(request)
    record_authentication(request, person, "password")
    # allauth still asks for the second step: a link replaces only the password.
    return perform_login(request, person)


def _redeem(link: SignInLink, typed: dict[str, str]) -> User:
    if link.user is None:
        return links.create_first_admin(link, typed["name"], typed["email"], typed["password"])
    links.choose_password(link, link.user, typed["password"])
    return link.user


def _dead_link(request: HttpRequest) -> HttpResponse:
    return render(request, "accounts/dead_link.html", status=410)
