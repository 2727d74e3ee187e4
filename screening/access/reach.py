"""Who can open the site's address. Whatever hands out a link asks here first."""

from dataclasses import dataclass
from urllib.parse import urlsplit

from django.conf import settings
from django.db import transaction

from screening.access.address import site_address
from screening.access.networks import Network, network_of
from screening.models.accounts import User
from screening.models.backups import BackupPlan
from screening.models.reach import AddressProof, Outside
from screening.refusal import Refused

_PAGE = "An admin can put this right on Home, under “Open the site on another device”."


@dataclass(frozen=True)
class Reach:
    address: str
    proof: AddressProof | None

    @property
    def network(self) -> Network:
        return network_of(urlsplit(self.address).hostname or "")

    @property
    def is_local(self) -> bool:
        return self.network is Network.THIS_COMPUTER

    @property
    def is_public(self) -> bool:
        return self.network is Network.PUBLIC

    @property
    def is_encrypted(self) -> bool:
        return self.address.startswith("https://")

    @property
    def staff_obstacle(self) -> str:
        """Why a link may not open for staff, or nothing."""
        if settings.REACH_IS_ASSUMED:
            return ""
        if self.is_local:
            return f"The site's address, {self.address}, works only on the computer that runs it."
        return "" if self.proof else f"No other device has opened {self.address} yet."

    @property
    def family_obstacle(self) -> str:
        """Likewise for families, who are not on the school's network."""
        if settings.REACH_IS_ASSUMED or not self.proof or self.is_local:
            return self.staff_obstacle
        if not self.is_public:
            return f"The site's address, {self.address}, works only on the school's own network."
        if not self.proof.outside:
            return f"No device outside the school's own network has opened {self.address} yet."
        return ""


def site_reach() -> Reach:
    address = site_address()
    proof = None if settings.REACH_IS_ASSUMED else AddressProof.objects.filter(address=address).first()
    return Reach(address, proof)


def staff_can_reach() -> bool:
    return not site_reach().staff_obstacle


def require_staff_can_reach() -> None:
    _refuse_for(site_reach().staff_obstacle)


def require_families_can_reach() -> None:
    _refuse_for(site_reach().family_obstacle)


def _refuse_for(obstacle: str) -> None:
    if obstacle:
        raise Refused(f"No link was made or sent. {obstacle} {_PAGE}")


def note_visit(visitor: Network) -> None:
    """Someone on that network has opened the site at its address."""
    if visitor is Network.THIS_COMPUTER:
        return
    reach, from_outside = site_reach(), visitor is Network.PUBLIC
    # The address that was proved before the backup now leads here, so this is no practice copy.
    if reach.proof and BackupPlan.objects.filter(restored_as_of__gte=reach.proof.opened_at).exists():
        BackupPlan.take_over()
    if reach.is_local or (reach.proof and (reach.proof.outside == Outside.SEEN or not from_outside)):
        return
    with transaction.atomic():
        # Only 0.1.0 invited staff with no proof, and there parents' links were already going out.
        was_in_use = not AddressProof.objects.exists() and User.objects.exclude(invited_at=None).exists()
        AddressProof.objects.exclude(address=reach.address).delete()
        taken_on_trust = {"outside": Outside.ASSUMED} if was_in_use else {}
        AddressProof.objects.get_or_create(address=reach.address, defaults=taken_on_trust)
        if from_outside:
            AddressProof.objects.filter(address=reach.address).update(outside=Outside.SEEN)
