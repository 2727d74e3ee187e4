from typing import Any

from django import forms

from screening.imports.sync.credentials import check_address
from screening.models.sync import SyncService
from screening.refusal import Refused

_VERBATIM = {"autocomplete": "off", "spellcheck": "false", "autocapitalize": "none"}


class AddressField(forms.CharField):
    def __init__(self, **options: Any) -> None:
        super().__init__(max_length=500, widget=forms.URLInput(_VERBATIM), **options)

    def clean(self, value: Any) -> str:
        address: str = super().clean(value)
        try:
            check_address(address)
        except Refused as refusal:
            raise forms.ValidationError(str(refusal)) from None
        return address


class SyncSettingsForm(forms.Form):
    version = forms.ChoiceField(choices=SyncService.Version.choices, widget=forms.RadioSelect)
    address = AddressField(label="Service address", help_text="Such as https://sis.example.org")
    token_address = AddressField(help_text="Such as https://sis.example.org/oauth/token")
    client_id = forms.CharField(label="Client ID", max_length=500, widget=forms.TextInput(_VERBATIM))
    # A field with "password" in its name is never handed back after a sign-in has expired.
    client_password = forms.CharField(
        label="Client secret",
        help_text="It is stored encrypted, and never shown again.",
        max_length=2000,
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
    )
    with_demographics = forms.BooleanField(
        label="Fetch dates of birth and sex",
        help_text="They help to tell namesakes apart. Turn this off if the service does not share them.",
        required=False,
    )
    scopes = forms.CharField(
        help_text="Only if your supplier gives you its own. Put spaces between them.",
        max_length=500,
        required=False,
        widget=forms.TextInput(_VERBATIM),
    )

    def __init__(self, data: Any, service: SyncService | None) -> None:
        super().__init__(data, initial=forms.model_to_dict(service or SyncService(), list(self.base_fields)))
        if service:
            secret = self.fields["client_password"]
            secret.required = False
            secret.help_text = "Leave it empty to keep the stored one. A new address needs it again."

    def clean(self) -> None:
        if not self.errors:
            ending = self.cleaned_data["address"].rstrip("/")[-5:]
            named = {"/v1p1": "1.1", "/v1p2": "1.2"}.get(ending)
            if named and named != self.cleaned_data["version"]:
                self.add_error("version", f"The service address is for OneRoster {named}.")
