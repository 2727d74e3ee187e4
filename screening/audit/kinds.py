"""Short names for the kinds of record about a child that admins keep."""

from screening.models.log_kinds import ADMINISTRATIVE, Kind

__all__ = ["ADMINISTRATIVE", "CONSENT", "ROSTER_ENTRY"]

ROSTER_ENTRY, CONSENT = Kind.ROSTER_ENTRY, Kind.CONSENT
