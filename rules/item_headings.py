"""Which item a column's heading, or a form's list of ticked boxes, names."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import product

from rules.full_form import FULL_ITEMS, FullItem
from rules.items import BY_KEY, ITEMS, Item
from spreadsheets import name_key

_NUMBER = re.compile(r"^(q|question|item)?\d+")
_REMARK = re.compile(r"\s*\([^()]*\)$")
# Where survey tools end a grid's title or a field's name, as in "Does the child often - Fidgets".
_TITLE_END = re.compile(r"\(choice=|\s[-\u2013\u2014]\s|\.\.\.|[:?/_.\u2026]")
_LONGEST_HEADING = 500
# Schools' own forms carry the wording that they were copied from.
_OTHER_WORDING = {
    "careless": "Makes slips in work that they know how to do",
    "loses": "Mislays the things that they need",
}


def _spelt(text: str) -> str:
    return name_key(text).replace("iz", "is")


def _names(item: Item) -> list[str]:
    wordings = {item.wording, _OTHER_WORDING.get(item.key, item.wording)}
    parts = product(("", item.label), wordings, ("", item.example, item.teenage_example))
    return [item.key, item.label, *map("".join, parts)]


_ITEMS = {_spelt(name): item for item in ITEMS for name in _names(item)}
_FULL_ITEMS = {
    _spelt(name): item
    for item in FULL_ITEMS
    for name in (
        _names(BY_KEY[item.key])
        if item.key in BY_KEY
        else (item.key, item.label, item.wording, item.label + item.wording)
    )
}
_ANY_ITEM = "|".join(sorted(_ITEMS, key=len, reverse=True))


def plainly_named(heading: str) -> Item | None:
    """By its key, label or wording, as in "Fidgets", "Q3. Fidgets" or "How often? [Fidgets]"."""
    return _named(_in_brackets(heading))


def plainly_full_item(heading: str) -> FullItem | None:
    return _FULL_ITEMS.get(_unnumbered(_in_brackets(heading)))


@lru_cache(maxsize=4096)
def item_named(heading: str) -> Item | None:
    """Also after a title or before a remark: "diff___fidgets", "Signs (choice=Fidgets)", "Fidgets (Y/N)"."""
    return next(filter(None, map(_named, _readings(heading))), None)


@lru_cache(maxsize=4096)
def full_item_named(heading: str) -> FullItem | None:
    return next(filter(None, (_FULL_ITEMS.get(_unnumbered(each)) for each in _readings(heading))), None)


def _readings(heading: str) -> Iterator[str]:
    if len(heading) <= _LONGEST_HEADING:
        yield _in_brackets(heading)
        for text in (heading, *(heading[end.end() :] for end in _TITLE_END.finditer(heading))):
            yield from (text, _REMARK.sub("", text))


def _in_brackets(heading: str) -> str:
    return heading.rpartition("[")[2] if heading.endswith("]") else heading


def items_listed(cell: str) -> tuple[int, bool]:
    """The pattern of the items that a cell lists, and whether it lists nothing else."""
    text = _spelt(cell)
    rest = re.sub(r"q?\d+|and", "", re.sub(_ANY_ITEM, "", text))
    if not rest:
        return sum({_ITEMS[name].bit for name in re.findall(_ANY_ITEM, text)}), True
    # "Other: never quiet" does not tick an item, so only whole entries count.
    entries = [entry for marks in ("[;\n]", "[;,\n]") for entry in re.split(marks, cell)]
    return sum({item.bit for item in map(_named, entries) if item}), False


def _named(text: str) -> Item | None:
    return _ITEMS.get(_unnumbered(text))


def _unnumbered(text: str) -> str:
    return _NUMBER.sub("", _spelt(text))
