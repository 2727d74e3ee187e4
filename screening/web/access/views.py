from django.http import HttpResponse, JsonResponse
from django.middleware.csrf import get_token
from django.shortcuts import render
from django.utils.dateformat import format

from screening.web.access import idle
from screening.web.access.roles import StaffRequest


@idle.polled
def session(request: StaffRequest) -> JsonResponse:
    """Tells an open page who is signed in and for how long. A POST counts as activity."""
    return JsonResponse(
        {
            "user": request.user.pk,
            "secondsLeft": idle.seconds_left(request),
            "signedInAt": request.user.last_login and format(request.user.last_login, "U.u"),
            "csrf": get_token(request),
        }
    )


def signed_in_again(request: StaffRequest) -> HttpResponse:
    """Where a new tab ends up, so that the person goes back to the tab that holds their work."""
    return render(request, "access/signed_in_again.html")
