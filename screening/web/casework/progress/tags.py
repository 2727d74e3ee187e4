"""A year's chart has hundreds of marks and cells, and a template's own loops are slow to write them."""

from html import escape
from typing import Any

from django import template
from django.utils.safestring import SafeString, mark_safe

register = template.Library()


@register.filter
def plot_marks(line: dict[str, Any]) -> SafeString:
    shape = escape(line["shape"])
    paths = {False: f'<path d="{shape}"/>', True: f'<path class="unused" d="{shape}"/>'}
    marks = (
        f'<svg x="{escape(x)}%" y="{escape(y)}%">{paths[unused]}</svg>' for x, y, unused in line["marks"]
    )
    return mark_safe("".join(marks))


@register.filter
def table_cells(texts: list[str]) -> SafeString:
    return mark_safe("".join(f"<td>{escape(text)}</td>" for text in texts))
