from django import template

from screening.health import disk
from screening.models.health import Installation

register = template.Library()


@register.simple_tag
def installation() -> Installation | None:
    return Installation.objects.first()


register.simple_tag(disk.room, name="disk_room")
