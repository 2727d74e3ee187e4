"""A case's state as a tag. A queue has thirty, which is slow for an included template."""

from django import template
from django.utils.html import format_html

from screening.models.cases import Case

register = template.Library()
_STYLES: dict[str, str] = {
    Case.State.NEW: "tag info",
    Case.State.GATHERING: "tag warning",
    Case.State.MONITORING: "tag success",
    Case.State.REFERRED: "tag level-review",
}


@register.simple_tag
def state_tag(state: str, is_known: object) -> str:
    if state == Case.State.NEW and is_known:
        return format_html('<span class="tag">{}</span>', "Known")
    return format_html('<span class="{}">{}</span>', _STYLES.get(state, "tag"), Case.State(state).label)
