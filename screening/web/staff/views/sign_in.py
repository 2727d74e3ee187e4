"""Invitations, resets and tokens. A link is shown only in the reply to the post that made it."""

from typing import Any

from django.contrib import messages
from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.template.defaultfilters import pluralize
from django.views.decorators.http import require_POST

from screening.accounts import tokens
from screening.accounts.standing import standing_q, uninvited_q
from screening.models.accounts import INVITATION_LASTS, Standing, User
from screening.refusal import Refused
from screening.staff import invitations
from screening.web.access.roles import Role, StaffRequest, role_required
from screening.web.pages.downloads import download
from screening.web.pages.form_page import announcing_refusal, confirm, posted, showing_refusal
from screening.web.staff import finding
from screening.web.staff.forms import InviteAllForm
from screening.web.staff.views.people import page_of

# A browser is slow to draw more rows than this, and nobody copies so many by hand.
MOST_LINKS_ON_A_PAGE = 500


def _links_page(request: StaffRequest, template: str, status: int = 200, **context: object) -> HttpResponse:
    return render(request, template, context | {"days": INVITATION_LASTS.days}, status=status)


@role_required(Role.ADMIN)
@require_POST
def new_link(request: StaffRequest, user_id: int) -> HttpResponse:
    person = get_object_or_404(User, pk=user_id)
    by_email = request.POST.get("how") == "email"
    with announcing_refusal(request):
        link = invitations.new_link(request.user, person, by_email)
        if not by_email:
            return _links_page(request, "staff/link.html", status=201, person=person, link=link)
        messages.success(request, "The email is queued. Reload this page to see whether it has gone.")
    return redirect(page_of(person))


@role_required(Role.ADMIN)
def invite_all(request: StaffRequest) -> HttpResponseBase:
    form = InviteAllForm(posted(request))
    if form.is_valid():
        with showing_refusal(form):
            return _invite_all(request, form, request.POST.get("how", "page"))
    context: dict[str, Any] = {
        "form": form,
        "uninvited": User.objects.filter(uninvited_q()).count(),
        "invited": User.objects.filter(standing_q(Standing.INVITED), ~uninvited_q()).count(),
    }
    return _links_page(request, "staff/invite_all.html", **context)


def _invite_all(request: StaffRequest, form: InviteAllForm, how: str) -> HttpResponseBase:
    people = finding.find_staff(school=form.cleaned_data["school"])
    if not form.cleaned_data["again"]:
        people = people.filter(uninvited_q())
    made = invitations.invite_all(request.user, people, by_email=how == "email")
    if not made:
        raise Refused("Nobody there is waiting for an invitation.")
    if how == "email":
        queued = f"{len(made):,} invitation{pluralize(made, ' is,s are')} queued."
        messages.success(request, f"{queued} Reload this page to see which have gone.")
        return redirect("staff:list")
    if how == "file" or len(made) > MOST_LINKS_ON_A_PAGE:
        rows = [(person.name, person.email, link) for person, link in made]
        file = download("invitations", ["name", "email", "link"], rows)
        # Whole, and marked as made, so that a double click gets the same links.
        return HttpResponse(file.getvalue(), status=201, headers=dict(file.headers))
    return _links_page(request, "staff/links.html", status=201, invitations=made)


@role_required(Role.ADMIN)
def reset_two_step(request: StaffRequest, user_id: int) -> HttpResponse:
    person = get_object_or_404(User, pk=user_id)
    return confirm(
        request,
        lambda: invitations.reset_two_step(request.user, person),
        done="Their two-step sign-in is reset.",
        then=page_of(person),
        title="Reset two-step sign-in?",
        caption=person.name,
        intro="Their authenticator app and recovery codes will stop working. "
        "First make sure that it is really they who asked.",
        submit="Reset two-step sign-in",
        back=page_of(person),
        danger=True,
    )


@role_required(Role.ADMIN)
@require_POST
def unlink(request: StaffRequest, user_id: int) -> HttpResponse:
    person = get_object_or_404(User, pk=user_id)
    invitations.unlink(request.user, person)
    messages.success(request, "Unlinked. The next account that signs in with their address will be linked.")
    return redirect(page_of(person))


@role_required(Role.ADMIN)
@require_POST
def revoke_token(request: StaffRequest, user_id: int, token_id: int) -> HttpResponse:
    person = get_object_or_404(User, pk=user_id)
    tokens.revoke(request.user, person, token_id)
    messages.success(request, "The token is revoked, and no longer works.")
    return redirect(page_of(person))
