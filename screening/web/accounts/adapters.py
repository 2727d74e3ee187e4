import time
from typing import Any

from allauth.account.adapter import DefaultAccountAdapter
from allauth.account.authentication import get_authentication_records
from django.conf import settings
from django.contrib import messages
from django.core.cache import cache
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext, gettext_lazy

from screening.accounts import throttle
from screening.models.accounts import User


class StaffOnlyAdapter(DefaultAccountAdapter):
    error_messages = DefaultAccountAdapter.error_messages | {
        "email_password_mismatch": gettext_lazy("The email address or the password is not right."),
        "incorrect_password": gettext_lazy("That is not your password."),
        "too_many_login_attempts": gettext_lazy(
            "There have been too many wrong tries. Wait ten minutes, then try again."
        ),
    }

    def is_open_for_signup(self, request: HttpRequest) -> bool:
        return False

    def pre_authenticate(self, request: HttpRequest, **credentials: Any) -> None:
        if throttle.is_blocked(self.get_client_ip(request)):
            raise self.validation_error("too_many_login_attempts")
        super().pre_authenticate(request, **credentials)

    def validation_error(self, code: str, *args: Any) -> ValidationError:
        if code == "too_many_login_attempts":
            # allauth says this too of its own lock, left behind as the disk filled. Then this write fails.
            cache.set("sign-in-refused", time.time())
        error: ValidationError = super().validation_error(code, *args)
        return error

    def authentication_failed(self, request: HttpRequest, **credentials: Any) -> None:
        throttle.count_failure(self.get_client_ip(request))

    def respond_user_inactive(self, request: HttpRequest, user: User) -> HttpResponse:
        messages.error(request, gettext("That account has been closed. Ask your admin if you need it back."))
        return redirect("account_login")

    def is_reauthentication_required(self, **kwargs: Any) -> bool:
        """Not of someone who has just signed in, nor of one who has no password or code to give."""
        user = self.request.user
        lately = time.time() - settings.ACCOUNT_REAUTHENTICATION_TIMEOUT
        if any(step["at"] > lately for step in get_authentication_records(self.request, user)):
            return False
        return bool(self.get_reauthentication_methods(user))

    def forget_wrong_passwords(self, user: User) -> None:
        self._delete_login_attempts_cached_email(self.request, email=user.email)
