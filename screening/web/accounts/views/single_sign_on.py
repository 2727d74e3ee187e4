"""Going to Google or Microsoft, and coming back."""

import logging
from typing import Any, NoReturn

from allauth.account.utils import get_next_redirect_url
from allauth.core.exceptions import ImmediateHttpResponse
from allauth.socialaccount.adapter import DefaultSocialAccountAdapter, get_adapter
from allauth.socialaccount.models import SocialApp, SocialLogin
from allauth.socialaccount.providers.oauth2.views import OAuth2CallbackView
from allauth.socialaccount.providers.openid_connect.views import OpenIDConnectOAuth2Adapter
from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.translation import gettext
from requests import RequestException

from screening.access.address import site_address
from screening.accounts.single_sign_on import link_account
from screening.refusal import Refused

logger = logging.getLogger(__name__)


class BackToTheSite(OpenIDConnectOAuth2Adapter):
    def get_callback_url(self, request: HttpRequest, app: SocialApp) -> str:
        return site_address() + reverse("openid_connect_callback", args=[self.provider_id])


@login_not_required
def start(request: HttpRequest, provider_id: str) -> HttpResponse:
    """Reached by a link. After a form, the CSP's form-action would have to list every host that the
    provider may redirect to, and a school's own federation server cannot be known."""
    if request.user.is_authenticated:
        return redirect("home")
    try:
        provider = get_adapter().get_provider(request, provider_id)
        provider.oauth2_adapter_class = BackToTheSite
        return provider.redirect(request, process="login", next_url=get_next_redirect_url(request))
    except (SocialApp.DoesNotExist, RequestException) as error:
        return _failed(request, error)


@login_not_required
def finish(request: HttpRequest, provider_id: str) -> HttpResponse:
    try:
        return OAuth2CallbackView.adapter_view(BackToTheSite(request, provider_id))(request)
    except (SocialApp.DoesNotExist, RequestException) as error:
        return _failed(request, error)


class InvitedStaffAdapter(DefaultSocialAccountAdapter):
    def pre_social_login(self, request: HttpRequest, sociallogin: SocialLogin) -> None:
        """An address is trusted once, to link. From then on the provider's own ID finds the person."""
        if sociallogin.is_existing:
            return
        try:
            sociallogin.user = link_account(sociallogin.account, sociallogin.provider.name)
        except Refused as refusal:
            raise ImmediateHttpResponse(_back_to_sign_in(request, str(refusal))) from None

    def on_authentication_error(
        self, request: HttpRequest, provider: Any, error: Any = None, exception: Any = None, **kwargs: Any
    ) -> NoReturn:
        raise ImmediateHttpResponse(_failed(request, exception or request.GET.get("error", "unknown state")))


def _failed(request: HttpRequest, cause: object) -> HttpResponse:
    logger.warning("Single sign-on did not finish: %.100r", cause)
    return _back_to_sign_in(request, gettext("That sign-in did not finish. Try again, or use your password."))


def _back_to_sign_in(request: HttpRequest, message: str) -> HttpResponse:
    messages.error(request, message)
    return redirect("account_login")
