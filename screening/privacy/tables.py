"""Every table that holds part of a child's record, found from the models so that none can be forgotten."""

from functools import cache

from django.db import models

from screening.models.audit import LogEntry
from screening.models.schools import Student


@cache
def paths_to_student() -> dict[type[models.Model], str]:
    """Each model that erasure reaches, nearest first, with the lookup from it to the student's id."""
    paths: dict[type[models.Model], str] = {Student: "pk"}
    reached = list(paths)
    for model in reached:
        for relation in model._meta.get_fields(include_hidden=True):
            if not isinstance(relation, models.ManyToOneRel) or relation.on_delete is not models.CASCADE:
                continue
            if (child := relation.field.model) not in paths:
                paths[child] = f"{relation.field.name}__{paths[model]}"
                reached.append(child)
    return paths | {LogEntry: "student__pk"}


def links_to(model: type[models.Model]) -> list[models.ForeignKey]:
    """Every field of any table that refers to a row of this one."""
    relations = model._meta.get_fields(include_hidden=True)
    return [each.field for each in relations if isinstance(each, models.ManyToOneRel)]


def move_rows(link: models.ForeignKey, source: models.Model, target: models.Model) -> None:
    link.model._base_manager.filter(**{link.name: source}).update(**{link.name: target})
