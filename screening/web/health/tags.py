from django import template

from screening.models.health import Installation

register = template.Library()


@register.simple_tag
def installation() -> Installation | None:
    return Installation.objects.first()
