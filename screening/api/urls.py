from typing import Any

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.urls import URLPattern, path
from django.views.decorators.csrf import csrf_exempt

from screening.api import views
from screening.api.routes import ROUTES, view_of
from screening.web.accounts.views import tokens

app_name = "api"


def _endpoint(address: str, name: str, endpoint: str) -> URLPattern:
    # An endpoint takes a token and never a cookie, so another site cannot make a browser call it.
    @csrf_exempt
    @login_not_required
    def view(request: HttpRequest, **arguments: Any) -> HttpResponse:
        return view_of(endpoint)(request, **arguments)

    return path(f"api/v1/{address}", view, name=name)


urlpatterns = [
    path("accounts/tokens/", tokens.list_tokens, name="tokens"),
    path("accounts/tokens/new/", tokens.new_token, name="new_token"),
    path("accounts/tokens/<int:token_id>/revoke/", tokens.revoke_token, name="revoke_token"),
    path("api/v1/", views.index, name="index"),
    path("api/v1/schema/", views.schema, name="schema"),
    path("api/v1/docs/", views.docs, name="docs"),
    *(_endpoint(*route) for route in ROUTES),
    _endpoint("<path:address>", "unknown", "unknown.NoSuchAddress"),
]
