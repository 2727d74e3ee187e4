"""What describes the API. It is the same for every installation, so it needs no token."""

from datetime import date
from functools import lru_cache
from typing import Any

from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.urls import URLPattern, reverse
from django.views.decorators.http import require_safe
from drf_spectacular.generators import SchemaGenerator
from rest_framework.exceptions import NotFound
from rest_framework.request import Request
from rest_framework.views import APIView

from screening.access.address import site_address
from screening.api.examples import add_examples
from screening.models.schools import School


@login_not_required
@require_safe
def index(request: HttpRequest, routes: list[URLPattern]) -> HttpResponse:
    names = ["docs", "schema", *(each.name for each in routes if not each.pattern.converters)]
    return JsonResponse({name: site_address() + reverse(f"api:{name}") for name in names})


def openapi() -> dict[str, Any]:
    return _openapi_on(School().today())


@lru_cache(maxsize=1)
def _openapi_on(today: date) -> dict[str, Any]:
    document = SchemaGenerator().get_schema(public=True)
    add_examples(document, today)
    return document


@login_not_required
@require_safe
def schema(request: HttpRequest) -> HttpResponse:
    return JsonResponse(openapi())


@login_not_required
@require_safe
def docs(request: HttpRequest) -> HttpResponse:
    root = site_address() + reverse("api:index")
    return render(request, "api/docs.html", {"root": root, "rate": settings.API_REQUESTS_A_MINUTE})


class NoSuchAddress(APIView):
    """Also catches a missing slash, which would otherwise redirect a POST into a GET."""

    http_method_names = []

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        self.check_permissions(request)
        raise NotFound("There is no such address. Each one ends with a slash; /api/v1/docs/ lists them.")
