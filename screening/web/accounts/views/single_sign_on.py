"""Going to Google or Microsoft, and coming back."""

import logging
from typing import Any, NoReturn

from allauth.account.utils import get_next_redirect_url
from allauth.core.exceptions import ImmediateHttpResponse
from allauth.socialaccount.adapter import DefaultSocialAccountAdapter, get_adapter
from allauth.socialaccount.models import SocialApp, SocialLogin
from allauth.socialaccount.providers.oauth2.client import OAuth2Error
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
from screening.accounts import client_secrets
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
        client_secrets.note_acceptance(sociallogin.account.provider)
        if sociallogin.is_existing:
            return
        try:
            sociallogin.user = link_account(sociallogin.account, sociallogin.provider.name)
        except Refused as refusal:
            raise ImmediateHttpResponse(_back_to_sign_in(request, str(refusal))) from None

    def on_authentication_error(
        self, request: HttpRequest, provider: Any, error: Any = None, exception: Any = None, **kwargs: Any
    ) -> NoReturn:
        # Only the provider's answer to us is believed: anyone can put an error in the address.
        if isinstance(exception, OAuth2Error) and (
            refused := client_secrets.note_refusal(provider.app.provider_id, str(exception))
        ):
            raise ImmediateHttpResponse(_secret_refused(request, refused))
        raise ImmediateHttpResponse(_failed(request, exception or request.GET.get("error", "unknown state")))


def _secret_refused(request: HttpRequest, refused: client_secrets.RefusedSecret) -> HttpResponse:
    logger.error(
        "%s's client secret %s.", refused.provider, "has expired" if refused.has_expired else "is wrong"
    )
    if refused.has_expired:
        message = gettext(
            "This site's %(provider)s secret has expired. Tell your admin, and use your password."
        )
    else:
        message = gettext("%(provider)s refused this site's secret. Tell your admin, and use your password.")
    return _back_to_sign_in(request, message % {"provider": refused.provider})


def _failed(request: HttpRequest, cause: object) -> HttpResponse:
    logger.warning("Single sign-on did not finish: %.100r", cause)
    return _back_to_sign_in(request, gettext("That sign-in did not finish. Try again, or use your password."))


def _back_to_sign_in(request: HttpRequest, message: str) -> HttpResponse:
    messages.error(request, message)
    return redirect("account_login")
