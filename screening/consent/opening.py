"""What stands between a letter and its question: its keys, the limit on guessing, and the date of birth."""

import hashlib
import unicodedata
from contextlib import suppress
from datetime import date, timedelta

from django.core.signing import BadSignature, TimestampSigner
from django.db import transaction
from django.db.models import F, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from screening.accounts import throttle
from screening.consent.letters import CODE_ALPHABET, CODE_LENGTH, code_hash, token_hash
from screening.models.accounts import FailedSignIn
from screening.models.consent import ConsentLetter
from screening.refusal import Refused

MOST_WRONG_CODES_A_BROWSER = 10
MOST_WRONG_BIRTH_DATES = 5
_BIRTH_DATES_FORGOTTEN_AFTER = timedelta(days=1)
_PASS_LASTS = timedelta(days=1)


def working_letters() -> QuerySet[ConsentLetter]:
    """A letter stops when it is cancelled, and when its child leaves the school that wrote it."""
    return ConsentLetter.objects.filter(
        cancelled_at=None, student__is_active=True, student__school=F("school")
    ).select_related("student__school")


def letter_for(key: str) -> ConsentLetter | None:
    """The key is a letter's token, or a pass from `pass_for_code`."""
    with suppress(BadSignature):
        return working_letters().filter(token_hash=_signer("code").unsign(key, _PASS_LASTS)).first()
    return working_letters().filter(token_hash=token_hash(key)).first()


def pass_for_code(typed: str, address: str, browser: str) -> str:
    """A key for today, so that a typed code never becomes part of an address.

    One browser's guesses stop long before they could stop its network, and no guess ever stops a QR code.
    """
    code = "".join(filter(str.isalnum, unicodedata.normalize("NFKC", typed))).upper()
    if len(code) != CODE_LENGTH or set(code) - set(CODE_ALPHABET):
        raise Refused(_("Check the code. It has 12 letters and numbers, and is printed on your letter."))
    limits = {
        f"code {hashlib.sha256(browser.encode()).hexdigest()[:32]}": MOST_WRONG_CODES_A_BROWSER,
        f"code {throttle.network_of(address)}": throttle.MOST_FAILURES,
    }
    if any(throttle.recent_failures(who) >= most for who, most in limits.items()):
        raise Refused(
            _("Too many wrong codes were typed. Wait 10 minutes, or scan the square on your letter.")
        )
    if letter := working_letters().filter(code_hash=code_hash(code)).first():
        return _signer("code").sign(letter.token_hash)
    FailedSignIn.objects.bulk_create(FailedSignIn(network=who) for who in limits)
    raise Refused(_("That code does not work. Check it, or ask the school for a new letter."))


def check_birth_date(letter: ConsentLetter, given: date) -> str:
    """Returns a proof for `may_open`. Wrong dates count against this letter alone, and no other family."""
    now = timezone.now()
    with transaction.atomic():
        row = ConsentLetter.objects.select_for_update(no_key=True).get(pk=letter.pk)
        is_recent = row.last_wrong_at and now - row.last_wrong_at < _BIRTH_DATES_FORGOTTEN_AFTER
        wrong = row.wrong_birth_dates if is_recent else 0
        if wrong >= MOST_WRONG_BIRTH_DATES:
            raise Refused(_("Too many wrong dates were typed. Try again in 24 hours, or ask the school."))
        if given == letter.student.birth_date:
            return _signer("birth date").sign(letter.token_hash)
        row.wrong_birth_dates, row.last_wrong_at = wrong + 1, now
        row.save(update_fields=["wrong_birth_dates", "last_wrong_at"])
    raise Refused(_("That is not the date that the school has. Check it, or ask the school."))


def may_open(letter: ConsentLetter, proof: str) -> bool:
    with suppress(BadSignature):
        return _signer("birth date").unsign(proof, _PASS_LASTS) == letter.token_hash
    return not letter.student.school.asks_birth_date


def _signer(purpose: str) -> TimestampSigner:
    return TimestampSigner(salt=f"consent letter {purpose}", sep=".")
