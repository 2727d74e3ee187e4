import textwrap
from typing import Any

from allauth.account.adapter import get_adapter
from allauth.account.forms import LoginForm, ReauthenticateForm
from allauth.core import context
from allauth.mfa.base import forms as codes
from allauth.mfa.totp.forms import ActivateTOTPForm
from allauth.mfa.totp.internal.auth import SECRET_SESSION_KEY
from django import forms
from django.contrib.auth.password_validation import validate_password
from django.utils.translation import gettext_lazy

from screening.models.accounts import User


class PlainFields(forms.Form):
    """For allauth's forms, whose placeholders repeat their labels."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for field in self.fields.values():
            field.widget.attrs.pop("placeholder", None)
            field.help_text = ""


class SignInForm(PlainFields, LoginForm):
    pass


class PasswordAgainForm(PlainFields, ReauthenticateForm):
    pass


class CodeForm(PlainFields, codes.AuthenticateForm):
    pass


class CodeAgainForm(PlainFields, codes.ReauthenticateForm):
    pass


class FirstCodeForm(PlainFields, ActivateTOTPForm):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        """allauth makes a new key at each visit, and a phone may have scanned the last one."""
        shown = context.request.session.get(SECRET_SESSION_KEY)
        super().__init__(*args, **kwargs)
        self.secret: str = shown or self.secret
        context.request.session[SECRET_SESSION_KEY] = self.secret

    def key_in_fours(self) -> list[str]:
        return textwrap.wrap(self.secret, 4)


class EmailField(forms.EmailField):
    """Addresses are stored in lower case."""

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(**{"label": gettext_lazy("Email"), "max_length": 254, **kwargs})

    def to_python(self, value: Any) -> str:
        return (super().to_python(value) or "").lower()


def _password_field(label: Any, autocomplete: str = "new-password", hint: Any = "") -> forms.CharField:
    widget = forms.PasswordInput({"autocomplete": autocomplete})
    return forms.CharField(label=label, strip=False, widget=widget, help_text=hint)


class NewPasswordForm(forms.Form):
    password = _password_field(
        gettext_lazy("New password"), hint=gettext_lazy("At least 12 characters. Try three unrelated words.")
    )
    password_again = _password_field(gettext_lazy("New password again"))

    def __init__(self, person: User, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.person = person

    def clean_password(self) -> str:
        validate_password(self.cleaned_data["password"], self.person)
        return self.cleaned_data["password"]

    def clean_password_again(self) -> str:
        again = self.cleaned_data["password_again"]
        if again != self.cleaned_data.get("password", again):
            raise forms.ValidationError(gettext_lazy("The two passwords are not the same."))
        return again


class ChangePasswordForm(NewPasswordForm):
    current_password = _password_field(gettext_lazy("Current password"), "current-password")
    field_order = ["current_password"]

    def clean_current_password(self) -> None:
        # Through allauth, so that a wrong guess here counts as one at sign-in does.
        if not get_adapter().reauthenticate(self.person, self.cleaned_data["current_password"]):
            raise get_adapter().validation_error("incorrect_password")


class FirstAdminForm(NewPasswordForm):
    name = forms.CharField(
        label=gettext_lazy("Your name"), max_length=200, widget=forms.TextInput({"autocomplete": "name"})
    )
    email = EmailField(widget=forms.EmailInput({"autocomplete": "email"}))
    field_order = ["name", "email"]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(User(), *args, **kwargs)

    def clean_password(self) -> str:
        self.person = User(name=self.cleaned_data.get("name", ""), email=self.cleaned_data.get("email", ""))
        return super().clean_password()


class ForgottenPasswordForm(forms.Form):
    email = EmailField(widget=forms.EmailInput({"autocomplete": "email"}))
