"""What the verdict on a version says today."""

from typing import Any

from django import template

from rules import store
from rules.learning.verdicts import PRESENT
from rules.models import StoredRuleSet
from screening.training.advice import standing_of

register = template.Library()

_TONES = {"activate": "success", "keep": "info", "wait": "warning"}


@register.simple_tag
def advice_on(stored: StoredRuleSet) -> dict[str, Any]:
    """Words that are read later name the rules of the time, since others may be the present ones by now."""
    active_version, compared = store.active_version(), stored.compared_with_id
    name = "the starter rules" if compared == store.STARTER_VERSION else f"version {compared}"
    advice = stored.report.get("advice", {})
    return {
        **advice,
        "standing": standing_of(stored, active_version).value,
        "is_active": stored.version == active_version,
        "tone": _TONES.get(advice.get("action")),
        "compared_with": name,
        "effect_then": advice.get("effect", "").replace(PRESENT, name),
        "old_verdict": stored.verdict.replace("the active rules", name),
    }
