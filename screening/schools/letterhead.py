"""The address, phone number and logo at the head of whatever a school prints."""

import hashlib
from collections.abc import Collection
from io import BytesIO
from typing import IO, Any

from django.db import transaction

from screening.audit import log
from screening.models.accounts import User
from screening.models.schools import School, SchoolLogo
from screening.models.support import Disclosure
from screening.refusal import Refused

LARGEST_LOGO_MB = 10
MOST_MEGAPIXELS = 25
# 300 dots to the inch at the largest size that is printed.
_STORED_SIZE = (600, 200)
_FORMATS = ("PNG", "JPEG", "WEBP", "GIF")
_MOST_NAMED = 4


def encode_logo(upload: IO[bytes]) -> bytes:
    """Only the pixels survive, so nothing else in the file is ever stored or served."""
    from PIL import Image, ImageOps  # Pillow loads NumPy, which stays out of web start-up.

    content = upload.read(LARGEST_LOGO_MB * 2**20 + 1)
    if len(content) > LARGEST_LOGO_MB * 2**20:
        raise Refused(f"Choose a picture of at most {LARGEST_LOGO_MB} MB.")
    too_many_pixels = Refused(f"Choose a picture of at most {MOST_MEGAPIXELS} million pixels.")
    try:
        with Image.open(BytesIO(content), formats=_FORMATS) as opened:
            if opened.width * opened.height > MOST_MEGAPIXELS * 10**6:
                raise too_many_pixels
            upright = ImageOps.exif_transpose(opened)
            # Converting 16-bit grey would clip it to white.
            picture = (upright.point(lambda grey: grey / 257) if upright.mode == "I;16" else upright).convert(
                "RGBA"
            )
    except Image.DecompressionBombError:
        raise too_many_pixels from None
    except (OSError, SyntaxError, ValueError):
        raise Refused("That file cannot be read as a picture. Choose a PNG, JPEG, WebP or GIF.") from None
    picture.thumbnail(_STORED_SIZE)
    picture.info.clear()
    picture.save(encoded := BytesIO(), "PNG")
    return encoded.getvalue()


@transaction.atomic
def save_letterhead(
    by: User, school: School, address: str, phone: str, logo: bytes | None = None, remove_logo: bool = False
) -> None:
    """`logo` comes from `encode_logo`. Without one, the present logo stays unless it is removed."""
    school = School.objects.select_for_update(no_key=True).get(pk=school.pk)
    school.address, school.phone = address, phone
    if logo:
        school.logo_digest = hashlib.sha256(logo).hexdigest()[:32]
        SchoolLogo.objects.get_or_create(school=school, digest=school.logo_digest, defaults={"png": logo})
    elif remove_logo:
        school.logo_digest = ""
    school.save(update_fields=["address", "phone", "logo_digest"])
    for earlier in school.logos.exclude(digest=school.logo_digest).defer("png"):
        if not Disclosure.objects.filter(copy__letterhead__logo_digest=earlier.digest).exists():
            earlier.delete()
    log.record(by, log.Action.CHANGED, log.Kind.LETTERHEAD, school=school.name)


def letterhead_of(school: School) -> dict[str, Any]:
    """What schools/letterhead.html needs of a school, as plain data that a copy can keep."""
    return {name: getattr(school, name) for name in ("pk", "name", "address", "phone", "logo_digest")}


def shared_letterhead(schools: Collection[School]) -> dict[str, Any]:
    """For a sheet about several schools. It has a logo only if they all use the same one, as a trust may."""
    if len(schools) == 1:
        return letterhead_of(*schools)
    names = ", ".join(school.name for school in schools)
    letterhead: dict[str, Any] = {"name": names if len(schools) <= _MOST_NAMED else f"{len(schools)} schools"}
    if len(logos := {school.logo_digest: school.pk for school in schools}) == 1:
        letterhead["logo_digest"], letterhead["pk"] = logos.popitem()
    return letterhead
