"""allauth finds its routes by name, so these have no namespace. Only those that the site uses are here."""

from allauth.account import views as allauth
from allauth.mfa.base.views import reauthenticate as code_again
from allauth.mfa.recovery_codes.views import view_recovery_codes
from django.urls import path

from screening.web.accounts.views import passwords, single_sign_on, two_step

urlpatterns = [
    path("", passwords.account, name="account"),
    path("login/", allauth.login, name="account_login"),
    path("login/code/", two_step.SecondStep.as_view(), name="mfa_authenticate"),
    path("logout/", allauth.logout, name="account_logout"),
    path("confirm/", allauth.reauthenticate, name="account_reauthenticate"),
    path("confirm/code/", code_again, name="mfa_reauthenticate"),
    path("link/<str:token>/", passwords.sign_in_link, name="sign_in_link"),
    path("password/", passwords.change_password, name="change_password"),
    path("password/forgotten/", passwords.forgotten_password, name="forgotten_password"),
    path("two-step/on/", two_step.TurnOn.as_view(), name="mfa_activate_totp"),
    path("two-step/off/", two_step.TurnOff.as_view(), name="mfa_deactivate_totp"),
    path("two-step/codes/", view_recovery_codes, name="mfa_view_recovery_codes"),
    path("two-step/codes/new/", two_step.NewRecoveryCodes.as_view(), name="mfa_generate_recovery_codes"),
    path("oidc/<slug:provider_id>/", single_sign_on.start, name="openid_connect_login"),
    path("oidc/<slug:provider_id>/callback/", single_sign_on.finish, name="openid_connect_callback"),
]
