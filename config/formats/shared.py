"""The formats of every language. Numbers never change, since they also go into forms, URLs and SVG."""

from django.utils.functional import lazy

from screening.languages import date_pattern

DATE_FORMAT = lazy(date_pattern, str)("j M Y")
DATETIME_FORMAT = lazy(date_pattern, str)("j M Y, H:i")
TIME_FORMAT = "P"
# Day-month order is never guessed: date inputs send ISO dates, and a typed month is named.
DATE_INPUT_FORMATS = ["%Y-%m-%d", "%d %B %Y", "%d %b %Y"]
DECIMAL_SEPARATOR = "."
THOUSAND_SEPARATOR = ","
NUMBER_GROUPING = 3
