from allauth.account.decorators import reauthentication_required
from django import forms
from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from screening.accounts import tokens
from screening.models.api import ApiToken
from screening.web.access.roles import StaffRequest, in_english
from screening.web.pages.form_page import posted, render_form, showing_refusal


class TokenForm(forms.Form):
    name = forms.CharField(
        label="What it is for",
        max_length=60,
        help_text="Such as “Nightly roster sync”.",
        error_messages={"required": "Say what the token is for."},
    )
    access = forms.ChoiceField(
        label="What it can do",
        choices=[("read", "Read what you can read"), ("change", "Also change what you can change")],
        widget=forms.RadioSelect,
        initial="read",
    )
    days = forms.TypedChoiceField(
        label="Expires after",
        choices=[(1, "1 day"), (30, "30 days"), (90, "90 days"), (365, "1 year")],
        coerce=int,
        initial=30,
    )


@in_english
def list_tokens(request: StaffRequest) -> HttpResponse:
    return render(request, "api/tokens.html", {"tokens": request.user.api_tokens.order_by("-pk")})


@in_english
@reauthentication_required
def new_token(request: StaffRequest) -> HttpResponse:
    """Asks for the password again, because a token outlasts the session that made it."""
    form = TokenForm(posted(request))
    if form.is_valid():
        name, days, access = (form.cleaned_data[each] for each in ("name", "days", "access"))
        with showing_refusal(form):
            secret = tokens.make_token(request.user, name, days, can_change=access == "change")
            # No redirect: the secret would have to wait in the session or a cookie.
            return render(request, "api/new_token.html", {"secret": secret, "name": name}, status=201)
    return render_form(
        request, form, title="Make an API token", submit="Make token", back=reverse("api:tokens")
    )


@in_english
@require_POST
def revoke_token(request: StaffRequest, token_id: int) -> HttpResponse:
    if ApiToken.objects.filter(pk=token_id).exclude(user=request.user).exists():
        raise Http404
    tokens.revoke(request.user, request.user, token_id)
    messages.success(request, "The token is revoked, and no longer works.")
    return redirect("api:tokens")
