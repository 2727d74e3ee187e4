"""Signing in with Google or Microsoft. It never creates an account."""

from typing import Any

from allauth.socialaccount.models import SocialAccount
from django.db import transaction
from django.utils.translation import gettext

from screening.accounts.changes import log_change
from screening.accounts.sessions import end_sessions
from screening.models.accounts import User
from screening.models.log_kinds import Kind
from screening.refusal import Refused


def linked_providers(person: User) -> list[str]:
    linked = SocialAccount.objects.filter(user=person).values_list("provider", flat=True)
    return sorted(provider.title() for provider in linked)


@transaction.atomic
def unlink(by: User, person: User) -> None:
    if SocialAccount.objects.filter(user=person).delete()[0]:
        if by != person:
            end_sessions(person)
        log_change(by, person, Kind.UNLINKED)


def verified_email(provider_id: str, claims: dict[str, Any]) -> str | None:
    """The token's address, if the provider vouches that this person holds it."""
    email = str(claims.get("email") or "")
    if provider_id == "microsoft":
        # Microsoft sends no email_verified, and a directory may give its users any address. Its optional
        # claim xms_edov says that the domain's owner is verified, and comes as a boolean or as text.
        verified = claims.get("xms_edov") in (True, "1", "true")
    else:
        # A private Google account can be opened under any address, and stays "verified" after that
        # address has passed to someone else. Google answers only for Gmail and Workspace (hd) addresses.
        hosted = bool(claims.get("hd")) or email.lower().endswith("@gmail.com")
        verified = hosted and claims.get("email_verified") in (True, "true")
    return email.lower() if verified and email else None


def verified_sign_in_name(provider_id: str, claims: dict[str, Any]) -> str | None:
    """Entra gives its own members a `upn` only in a domain that the directory has verified. A guest's is
    another directory's word, and Microsoft promises nothing of `preferred_username`."""
    name = str(claims.get("upn") or "").lower()
    is_member = str(claims.get("acct")) == "0" and claims.get("idp", claims.get("iss")) == claims.get("iss")
    return name if provider_id == "microsoft" and is_member and name and "#ext#" not in name else None


@transaction.atomic
def link_account(account: SocialAccount, provider_name: str) -> User:
    token = account.provider, account.extra_data.get("id_token", {})
    addresses = [each for each in (verified_email(*token), verified_sign_in_name(*token)) if each]
    named = {"provider": provider_name}
    if not addresses:
        raise Refused(
            gettext(
                "%(provider)s did not confirm that the email address is yours. "
                "Sign in with a password, or ask your admin for help."
            )
            % named
        )
    invited = User.objects.invited().select_for_update().filter(email__in=addresses)
    person = min(invited, key=lambda each: addresses.index(each.email), default=None)
    if person is None:
        raise Refused(
            gettext("That %(provider)s account has not been invited. Ask your admin to invite you.") % named
        )
    if SocialAccount.objects.filter(user=person, provider=account.provider).exists():
        raise Refused(
            gettext("Another %(provider)s account is linked to that address. Ask your admin to unlink it.")
            % named
        )
    account.user = person
    account.save()
    person.sign_in_links.all().delete()
    log_change(person, person, Kind.LINKED, provider=provider_name)
    return person
