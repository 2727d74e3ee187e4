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
def table_rows(rows: list[tuple[str, list[str], str]]) -> SafeString:
    def row(week: str, cells: list[str], change: str) -> str:
        detail = f' <span class="detail">{escape(change)}</span>' if change else ""
        ratings = "".join([f"<td>{escape(text)}</td>" for text in cells])
        return f'<tr><th scope="row">{escape(week)}{detail}</th>{ratings}</tr>'

    return mark_safe("".join([row(*each) for each in rows]))
