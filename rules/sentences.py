"""A rule's conditions in plain words. Sentences are always made from the conditions that are executed."""

from collections.abc import Iterable, Sequence

from rules.items import ALL_ITEMS, BY_KEY, HYPERACTIVITY_ITEMS, INATTENTION_ITEMS, items_in
from rules.wording import AND, OR, Translate, listed
from rules.wording import gettext_noop as _

_GROUPS = {
    INATTENTION_ITEMS: _("inattention"),
    HYPERACTIVITY_ITEMS: _("hyperactivity-impulsivity"),
    ALL_ITEMS: "",
}
_MOST_EXCEPTIONS = 3
# A whole sentence for each shape of rule: whether it has required items, and how it counts the rest.
_SENTENCES = {
    (True, ""): _("If the answer is yes to %(required)s, then review."),
    (False, "listed"): _("If the answer is yes to at least %(least)s of %(counted)s, then review."),
    (False, "all kind"): _("If the answer is yes to all %(size)s %(kind)s items, then review."),
    (False, "some kind"): _(
        "If the answer is yes to at least %(least)s of the %(size)s %(kind)s items, then review."
    ),
    (False, "except kind"): _(
        "If the answer is yes to at least %(least)s of the %(kind)s items, "
        "not counting %(left_out)s, then review."
    ),
    (False, "all"): _("If the answer is yes to all %(size)s items, then review."),
    (False, "some"): _("If the answer is yes to at least %(least)s of the %(size)s items, then review."),
    (False, "except"): _(
        "If the answer is yes to at least %(least)s of the items, not counting %(left_out)s, then review."
    ),
    (True, "listed"): _(
        "If the answer is yes to %(required)s, and to at least %(least)s of %(counted)s, then review."
    ),
    (True, "all kind"): _(
        "If the answer is yes to %(required)s, and to all %(size)s %(kind)s items, then review."
    ),
    (True, "some kind"): _(
        "If the answer is yes to %(required)s, and to "
        "at least %(least)s of the %(size)s %(kind)s items, then review."
    ),
    (True, "except kind"): _(
        "If the answer is yes to %(required)s, and to "
        "at least %(least)s of the %(kind)s items, not counting %(left_out)s, then review."
    ),
    (True, "some other kind"): _(
        "If the answer is yes to %(required)s, and to "
        "at least %(least)s of the other %(size)s %(kind)s items, then review."
    ),
    (True, "except other kind"): _(
        "If the answer is yes to %(required)s, and to "
        "at least %(least)s of the other %(kind)s items, not counting %(left_out)s, then review."
    ),
    (True, "some other"): _(
        "If the answer is yes to %(required)s, and to "
        "at least %(least)s of the other %(size)s items, then review."
    ),
    (True, "except other"): _(
        "If the answer is yes to %(required)s, and to "
        "at least %(least)s of the other items, not counting %(left_out)s, then review."
    ),
}


def rule_sentence(required: int, counted: int, at_least: int, translate: Translate = str) -> str:
    if at_least == counted.bit_count() and counted not in _GROUPS:
        required, counted = required | counted, 0
    shape, kind, left_out = _way_of_counting(required, counted, at_least)
    return translate(_SENTENCES[bool(required), shape]) % {
        "required": listed(_labels(required, translate), AND, translate),
        "counted": listed(_labels(counted, translate), AND, translate),
        "left_out": listed(_labels(left_out, translate), OR, translate),
        "least": at_least,
        "size": counted.bit_count(),
        "kind": translate(kind),
    }


def items_in_words(pattern: int) -> str:
    return listed(_labels(pattern, str), AND, str)


def path_sentence(path: Iterable[Sequence]) -> str:
    """A path of (item key, answer) steps, as in "Fidgets: yes, Calls out: no"."""
    steps = [f"{BY_KEY[key].label}: {'yes' if answer else 'no'}" for key, answer in path]
    return ", ".join(steps) or "All children"


def branch_sentence(keys: Sequence[str], combinations: Sequence[Sequence[bool]]) -> str:
    """The answers that lead down a branch of the tree. Small branches are joined, so there may be several."""
    if not combinations:
        return path_sentence(())
    settled = [
        (key, answers[0])
        for key, answers in zip(keys, zip(*combinations, strict=True), strict=True)
        if len(set(answers)) == 1
    ]
    if settled:
        return path_sentence(settled)
    first, second = (BY_KEY[key].label for key in keys)
    if len(combinations) == 3 and (True, True) not in combinations:
        return f"{first}, {second}: not both"
    if len(combinations) == 3 and (False, False) not in combinations:
        return f"{first}, {second}: one or both"
    return "; or ".join(path_sentence(zip(keys, answers, strict=True)) for answers in combinations)


def _way_of_counting(required: int, counted: int, at_least: int) -> tuple[str, str, int]:
    """The shape of the sentence, the kind of item that it counts, and the items that it leaves out."""
    size = counted.bit_count()
    for group, kind in _GROUPS.items() if counted else ():
        others = group & ~required
        left_out = others & ~counted
        if counted & ~others or left_out.bit_count() > min(_MOST_EXCEPTIONS, size // 3):
            continue
        amount = "except" if left_out else "all" if at_least == size else "some"
        return amount + " other" * bool(group & required) + " kind" * bool(kind), kind, left_out
    return "listed" if counted else "", "", 0


def _labels(pattern: int, translate: Translate) -> list[str]:
    return [translate(_("'%(item)s'")) % {"item": translate(item.label)} for item in items_in(pattern)]
