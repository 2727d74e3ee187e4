"""Keeping rule sets: the active one, and every one that scored an earlier result."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from typing import Any

from django.db import transaction
from django.db.models import QuerySet

from rules.document import from_document, to_document
from rules.models import Activation, StoredRuleSet
from rules.ruleset import RuleSet
from rules.starter import STARTER

STARTER_VERSION = 1


def latest_activation() -> QuerySet[Activation]:
    return Activation.objects.order_by("-pk")[:1]


def active_version() -> int:
    """Asked afresh each time, so that every process follows an activation at its next request."""
    version = latest_activation().values_list("rule_set_id", flat=True).first()
    if version is not None:
        return version
    with transaction.atomic():
        starter, created = StoredRuleSet.objects.get_or_create(
            version=STARTER_VERSION,
            defaults={"origin": StoredRuleSet.Origin.STARTER, "document": _without_sentences(STARTER)},
        )
        if created:
            Activation.objects.create(rule_set=starter)
    return STARTER_VERSION


@lru_cache(maxsize=64)
def load(version: int) -> RuleSet:
    """Proves the set safe on the way, and raises InvalidRuleSet if it is not."""
    return from_document(StoredRuleSet.objects.values_list("document", flat=True).get(version=version))


@contextmanager
def locked() -> Iterator[None]:
    """A transaction that only one process is in at a time. Scoring does not wait for it on PostgreSQL."""
    with transaction.atomic():
        active_version()
        # Checklists refer to this row, and `no_key` lets them go on doing so.
        StoredRuleSet.objects.select_for_update(no_key=True).only("pk").get(version=STARTER_VERSION)
        yield


def add(rule_set: RuleSet, origin: StoredRuleSet.Origin, **fields: Any) -> StoredRuleSet:
    """Keep a safe set under the next version. It scores nothing until it is activated."""
    document = _without_sentences(rule_set)
    from_document(document)
    with locked():
        version = StoredRuleSet.objects.only("pk").latest("version").version + 1
        return StoredRuleSet.objects.create(version=version, origin=origin, document=document, **fields)


def _without_sentences(rule_set: RuleSet) -> dict[str, Any]:
    """Sentences are made afresh from the conditions, so a stored set outlives a change of wording."""
    document = to_document(rule_set)
    for rule in document["rules"]:
        del rule["sentence"]
    return document
