"""An admin's word that families can reach the site, for where a router or a proxy hides who is visiting."""

from django.db import transaction

from screening.access.reach import site_reach
from screening.audit import log
from screening.models.accounts import User
from screening.models.reach import AddressProof, Outside
from screening.refusal import Refused


@transaction.atomic
def vouch_for_address(admin: User, address: str) -> None:
    """`address` is the one that the admin's page showed."""
    reach = site_reach()
    if address != reach.address or not reach.proof or not reach.is_public:
        raise Refused("Nothing was changed. First open the site's public address on another device.")
    if AddressProof.objects.filter(address=address, outside="").update(outside=Outside.ASSUMED):
        log.record(admin, log.Action.CHANGED, log.Kind.ADDRESS_VOUCHED, address=address)
