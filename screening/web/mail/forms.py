import re
from contextlib import suppress
from typing import Any

from django import forms
from django.core.validators import RegexValidator, validate_ipv6_address

from screening.models.mail import MailSettings, Provider, Security

_VERBATIM = {"autocomplete": "off", "spellcheck": "false", "autocapitalize": "none"}
_ID = r"(?i)^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}\Z"
_ONE_LINE = RegexValidator(r"[\x00-\x1f\x7f]", "Write this on one line.", inverse_match=True)


def _secret_field(label: str, **options: Any) -> forms.CharField:
    return forms.CharField(
        label=label,
        help_text="It is stored encrypted, and never shown again.",
        max_length=500,
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
        **options,
    )


def _id_field(label: str) -> forms.CharField:
    check = RegexValidator(_ID, "Copy this from the application's Overview page. It has 36 characters.")
    return forms.CharField(label=label, validators=[check], widget=forms.TextInput(_VERBATIM))


class SenderForm(forms.Form):
    """The secret's field is always `password`: one so named is not handed back after a sign-in expires."""

    sender = forms.EmailField(
        label="Send from",
        help_text="Use a mailbox kept for this site. Whoever can open it can read the links that it sends.",
        max_length=254,
    )
    sender_name = forms.CharField(
        label="Name that people see",
        help_text="Such as your school's name.",
        max_length=60,
        required=False,
        validators=[_ONE_LINE],
    )
    version = forms.IntegerField(widget=forms.HiddenInput)

    def __init__(self, data: Any, provider: Provider, stored: MailSettings | None) -> None:
        is_same = stored and stored.provider == provider
        names = list(self.base_fields) if is_same else ["sender", "sender_name", "version"]
        super().__init__(data, initial=forms.model_to_dict(stored or MailSettings(), names))
        if is_same:
            secret = self.fields["password"]
            secret.required = False
            secret.help_text = (
                "Leave it empty to keep the stored one. Another server or account needs it again."
            )


class GoogleForm(SenderForm):
    password = _secret_field("App password")

    def clean_password(self) -> str:
        # Google shows it in groups of four.
        return "".join(self.cleaned_data["password"].split())


class MicrosoftForm(SenderForm):
    tenant_id = _id_field("Directory (tenant) ID")
    client_id = _id_field("Application (client) ID")
    password = _secret_field("Client secret")

    def clean_password(self) -> str:
        if re.match(_ID, self.cleaned_data["password"]):
            raise forms.ValidationError("That is the secret's ID. Copy its Value.")
        return self.cleaned_data["password"]


class OtherForm(SenderForm):
    host = forms.CharField(
        label="Mail server",
        help_text="Such as smtp.example.org",
        max_length=253,
        widget=forms.TextInput(_VERBATIM),
    )
    port = forms.IntegerField(min_value=1, max_value=65535, initial=587)
    security = forms.ChoiceField(
        label="Encryption", choices=Security.choices, initial=Security.STARTTLS, widget=forms.RadioSelect
    )
    username = forms.CharField(
        label="User name",
        help_text="Leave it empty if the server needs no sign-in.",
        max_length=254,
        required=False,
        validators=[_ONE_LINE],
        widget=forms.TextInput(_VERBATIM),
    )
    password = _secret_field("Password", required=False, strip=False)

    def clean_host(self) -> str:
        host = self.cleaned_data["host"].lower()
        with suppress(forms.ValidationError):
            validate_ipv6_address(host)
            return host
        if not re.fullmatch(r"[a-z0-9_-]{1,63}(\.[a-z0-9_-]{1,63})*", host):
            raise forms.ValidationError("Give the server's name alone, such as smtp.example.org.")
        return host

    def clean(self) -> None:
        if self.cleaned_data.get("password") and self.cleaned_data.get("username") == "":
            self.add_error("username", "Give the user name that goes with the password.")


FORMS = {Provider.GOOGLE: GoogleForm, Provider.MICROSOFT: MicrosoftForm, Provider.OTHER: OtherForm}
