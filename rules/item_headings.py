"""Which item a column's heading, or a form's list of ticked boxes, names."""

import re
from functools import lru_cache
from itertools import product

from rules.items import ITEMS, Item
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
_ANY_ITEM = "|".join(sorted(_ITEMS, key=len, reverse=True))


def plainly_named(heading: str) -> Item | None:
    """By its key, label or wording, as in "Fidgets", "Q3. Fidgets" or "How often? [Fidgets]"."""
    return _named(heading.rpartition("[")[2] if heading.endswith("]") else heading)


@lru_cache(maxsize=4096)
def item_named(heading: str) -> Item | None:
    """Also after a title or before a remark: "diff___fidgets", "Signs (choice=Fidgets)", "Fidgets (Y/N)"."""
    if len(heading) > _LONGEST_HEADING:
        return None
    endings = (heading[end.end() :] for end in _TITLE_END.finditer(heading))
    forms = (form for text in (heading, *endings) for form in (text, _REMARK.sub("", text)))
    return plainly_named(heading) or next(filter(None, map(_named, forms)), None)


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
    return _ITEMS.get(_NUMBER.sub("", _spelt(text)))
