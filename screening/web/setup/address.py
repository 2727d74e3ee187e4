"""The page with a QR code of the site's address, and the page that the code opens."""

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.crypto import salted_hmac
from django.views.decorators.http import require_POST, require_safe

from screening.access.address import site_address
from screening.access.networks import Network, network_of, own_ips
from screening.access.reach import note_visit
from screening.staff.vouching import vouch_for_address
from screening.web.access.roles import Role, StaffRequest, in_english, role_required
from screening.web.access.visits import visitor_of
from screening.web.pages.codes import qr_code
from screening.web.pages.form_page import announcing_refusal


def address_code() -> str:
    """Published only after the site's address, so it shows which address was opened, whatever Host says."""
    return salted_hmac("site address", site_address(), algorithm="sha256").hexdigest()[:6]


@role_required(Role.ADMIN)
def address(request: StaffRequest) -> HttpResponse:
    link = site_address() + reverse("visit", args=[address_code()])
    on_the_network = [ip for ip in own_ips() if ip.version == 4 and network_of(str(ip)) is Network.PRIVATE]
    context = {
        "link": link,
        "square": qr_code(link),
        "own_ip": min(on_the_network, key=lambda ip: (ip.is_link_local, -int(ip)), default=None),
    }
    return render(request, "setup/address.html", context)


@role_required(Role.ADMIN)
@require_POST
def vouch(request: StaffRequest) -> HttpResponse:
    with announcing_refusal(request):
        vouch_for_address(request.user, request.POST.get("address", ""))
    return redirect("setup:address")


@login_not_required
@require_safe
@in_english
def visit(request: HttpRequest, code: str) -> HttpResponse:
    if code.lower() != address_code():
        return render(request, "setup/visit.html", {"is_wrong": True}, status=404)
    visitor = visitor_of(request)
    note_visit(visitor)
    return render(request, "setup/visit.html", {"is_same_computer": visitor is Network.THIS_COMPUTER})
