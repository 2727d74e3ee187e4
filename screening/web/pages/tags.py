"""Template tags that every template has without loading them."""

from collections.abc import Iterable
from functools import cache

from django import template
from django.template import Context
from django.urls import reverse
from django.utils.html import format_html
from django.utils.safestring import SafeString
from django.utils.translation import get_language, gettext

from rules.ruleset import Level
from screening.web.pages.forms import written_options

register = template.Library()


@register.simple_tag(takes_context=True)
def nav_link(context: Context, route: str, label: str, exact: bool = False) -> str:
    """A navigation item, marked as current on its own page and, unless `exact`, the pages under it."""
    address, here = reverse(route), context["request"].path
    current = here == address if exact else here.startswith(address)
    return format_html('<li><a href="{}" aria-current="{}">{}</a></li>', address, str(current).lower(), label)


@register.filter
def percent(share: object, places: int = 0) -> str:
    """A share from 0 to 1, or nothing for a missing one. It has at most `places` decimals."""
    return f"{round(100 * share, places):g}%" if isinstance(share, int | float) else ""


@register.filter
def options(choices: Iterable[tuple[object, object]], chosen: object = "") -> SafeString:
    return written_options(choices, [str(chosen)])


@register.simple_tag
def level_tag(level: str) -> str:
    return _level_tag(level, get_language())


@cache
def _level_tag(level: str, language: str) -> str:
    if not level:
        return ""
    return format_html('<span class="tag level-{}">{}</span>', level, gettext(Level(level).label))
