"""allauth's two-step pages, with their changes logged."""

from typing import Any

from allauth.mfa.base.views import AuthenticateView
from allauth.mfa.recovery_codes.views import GenerateRecoveryCodesView
from allauth.mfa.totp.views import ActivateTOTPView, DeactivateTOTPView
from django.forms import Form
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse_lazy
from django.views.generic import FormView

from screening.accounts import two_step
from screening.accounts.changes import log_change
from screening.accounts.sessions import end_sessions
from screening.models.log_kinds import Kind
from screening.web.access.roles import StaffRequest


class Logged(FormView):
    request: StaffRequest
    change: Kind

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return super().get_context_data(two_step_required=two_step.is_required(self.request.user), **kwargs)

    def form_valid(self, form: Form) -> HttpResponse:
        response = super().form_valid(form)
        log_change(self.request.user, self.request.user, self.change)
        return response


class TurnOn(Logged, ActivateTOTPView):
    change = Kind.TWO_STEP_ON

    def form_valid(self, form: Form) -> HttpResponse:
        # They began with a password alone, and would now count as having a second step.
        end_sessions(self.request.user, but=self.request.session.session_key)
        return super().form_valid(form)


class TurnOff(Logged, DeactivateTOTPView):
    """Allowed even where a second step is required: it is how a new phone is set up, which comes next."""

    change = Kind.TWO_STEP_OFF
    success_url = reverse_lazy("account")


class NewRecoveryCodes(Logged, GenerateRecoveryCodesView):
    change = Kind.RECOVERY_CODES


class SecondStep(AuthenticateView):
    def post(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        # allauth takes a post without a code for a security key, which is not offered here.
        return super().post(request, *args, **kwargs) if "code" in request.POST else redirect(request.path)
