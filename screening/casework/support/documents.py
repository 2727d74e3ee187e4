"""Saving a case's letter and referral, and recording who was given the referral."""

from collections.abc import Collection
from datetime import date
from typing import Any

from django.utils import timezone

from screening.audit import log
from screening.casework import cases, changes
from screening.casework.support.referral_summary import summary_of, version_of
from screening.models.accounts import User
from screening.models.cases import Case
from screening.models.event_kinds import Event
from screening.models.support import CaseDocument, Disclosure, Letter, Referral
from screening.refusal import Refused, Stale


def save_letter(
    counsellor: User, case: Case, text: str, version: int | None = None, language: str = ""
) -> Letter:
    with changes.changing(counsellor, case, log.Kind.LETTER):
        letter = Letter.objects.filter(case=case).first() or Letter(case=case)
        if _save(letter, counsellor, version, text=text, language=language or letter.language):
            changes.add_event(case, counsellor, Event.LETTER_SAVED)
        return letter


def save_referral(
    counsellor: User, case: Case, text: str, version: int | None = None, comments: Collection[str] = ()
) -> Referral:
    """`comments` are keys of `comments_on`."""
    with changes.changing(counsellor, case, log.Kind.REFERRAL_SUMMARY):
        referral = Referral.objects.filter(case=case).first() or Referral(case=case)
        if _save(referral, counsellor, version, text=text, comments=sorted(comments)):
            changes.add_event(case, counsellor, Event.REFERRAL_SAVED)
        return referral


def record_disclosure(
    counsellor: User,
    case: Case,
    recipient: str,
    purpose: str,
    basis: str,
    dated: date,
    version: int | None = None,
) -> Disclosure:
    """Keeps a copy of the summary, if it is still the `version` given out. An open case becomes Referred."""
    if basis not in Disclosure.Basis.values:
        raise Refused("Say on what basis the summary was shared.")
    if dated > case.student.school.today():
        raise Refused("Record a disclosure once it has happened: the date cannot be in the future.")
    with changes.changing(counsellor, case, log.Kind.DISCLOSURE):
        if not hasattr(case, "referral"):
            raise Refused("Write the referral summary first.")
        copy = summary_of(case)
        if version not in (None, version_of(copy)):
            raise Stale(
                "The summary has changed since you opened it, so nothing was recorded. "
                "Check that the one below is what you gave, or give it again; then record it.",
                version_of(copy),
            )
        details = {
            "recipient": recipient,
            "purpose": purpose,
            "basis": basis,
            "dated": dated,
            "by": counsellor,
        }
        for earlier in case.disclosures.filter(**details):
            if earlier.copy and version_of(earlier.copy) == version_of(copy):
                return earlier
        if case.is_open and case.state != Case.State.REFERRED:
            cases.enter_state(counsellor, case, Case.State.REFERRED)
            changes.advance_version(case, None)
        changes.add_event(case, counsellor, Event.REFERRAL_GIVEN, recipient=recipient)
        log.record(counsellor, log.Action.EXPORTED, log.Kind.REFERRAL_SUMMARY, [case.student_id])
        return case.disclosures.create(copy=copy, **details)


def _save(document: CaseDocument, counsellor: User, version: int | None, **fields: Any) -> bool:
    """Whether there was anything to save."""
    fields["text"] = changes.checked_text(fields["text"])
    if not fields["text"]:
        raise Refused("Write the text first.")
    # Saving a colleague's text unchanged still signs it, as when they have left.
    fields["saved_by_id"] = counsellor.pk
    if all(getattr(document, name) == value for name, value in fields.items()):
        return False
    if version is not None and version != document.version:
        raise Stale(
            f"{document.saved_by.name} saved this while you were writing, so your text has not been saved. "
            "Read theirs in another tab; saving again replaces it with yours.",
            document.version,
        )
    for name, value in fields.items():
        setattr(document, name, value)
    document.version += 1
    document.saved_at = timezone.now()
    document.save()
    return True
