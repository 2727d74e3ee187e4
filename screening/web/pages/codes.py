"""QR codes and barcodes, as SVG."""

import re

from django.utils.html import format_html
from django.utils.safestring import SafeString

# The blank margin that a barcode needs on each side, in bars.
_QUIET = 10


def qr_code(link: str) -> SafeString:
    from qrcode import QRCode

    # Any mask is valid, and trying all eight takes most of the time.
    square = QRCode(mask_pattern=2)
    square.add_data(link, optimize=0)
    return _drawn(["".join("01"[bool(cell)] for cell in row) for row in square.get_matrix()])


def barcode(digits: str) -> SafeString:
    from barcode import Code128

    return _drawn(["0" * _QUIET + Code128(digits).build()[0] + "0" * _QUIET])


def _drawn(rows: list[str]) -> SafeString:
    runs = ((y, run.start(), len(run[0])) for y, row in enumerate(rows) for run in re.finditer("1+", row))
    return format_html(
        '<svg viewBox="0 -0.5 {} {}" preserveAspectRatio="none" aria-hidden="true"><path d="{}"/></svg>',
        len(rows[0]),
        len(rows),
        "".join(f"M{x} {y}h{length}" for y, x, length in runs),
    )
