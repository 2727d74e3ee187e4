"""The 13 checklist items. A set of answers is one integer, a pattern: bit i is "yes" to ITEMS[i]."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum

TEENAGE_FROM = 13


class Domain(StrEnum):
    INATTENTION = "inattention"
    HYPERACTIVITY = "hyperactivity-impulsivity"


@dataclass(frozen=True)
class Item:
    key: str
    bit: int
    domain: Domain
    label: str
    wording: str
    example: str
    teenage_example: str

    def example_at(self, age: int | None) -> str:
        return self.teenage_example if age is not None and age >= TEENAGE_FROM else self.example


_INATTENTION = (
    (
        "careless",
        "Careless mistakes",
        "Makes small mistakes in work that they know how to do",
        "Adds when the sign says subtract, or skips a question without noticing.",
        "Misreads a test question, or drops marks on steps that they know.",
    ),
    (
        "sustain",
        "Loses focus",
        "Cannot keep their mind on one task for long",
        "Drifts off a few minutes into reading or a game.",
        "Loses the thread part-way through a long text or explanation.",
    ),
    (
        "listen",
        "Seems not to listen",
        "Seems to be elsewhere when you talk to them",
        "Cannot tell you what you have just said, even one to one.",
        "Misses what you have just said, even in a talk one to one.",
    ),
    (
        "instructions",
        "Leaves tasks unfinished",
        "Starts on instructions but does not see them through",
        "Does the first of three steps and stops, though willing and able.",
        "Starts an assignment, then hands it in half done or not at all.",
    ),
    (
        "organise",
        "Disorganised",
        "Struggles to put work, time and materials in order",
        "Has a jumbled desk and does not know what to do first.",
        "Keeps notes in a muddle, and cannot plan work to meet a deadline.",
    ),
    (
        "loses",
        "Loses things",
        "Loses the things that they need",
        "Pencil, reading book or jumper goes missing most weeks.",
        "Calculator, planner, keys or bus pass goes missing most weeks.",
    ),
    (
        "distracted",
        "Easily distracted",
        "Is pulled off task by whatever is going on nearby",
        "Looks up at every sound from the corridor.",
        "Is drawn away by a phone, other people's talk or their own thoughts.",
    ),
    (
        "forgets",
        "Forgets routines",
        "Forgets everyday routines",
        "Needs reminding each day to hand in homework or take their bag home.",
        "Forgets their timetable, appointments or what to bring to a lesson.",
    ),
)
_HYPERACTIVITY = (
    (
        "fidgets",
        "Fidgets",
        "Cannot keep still while seated",
        "Taps, rocks the chair or wriggles through a lesson.",
        "Jiggles a leg, clicks a pen or shifts about all lesson.",
    ),
    (
        "quiet",
        "Finds quiet hard",
        "Finds quiet activities hard",
        "Hums or makes noises through silent reading or calm play.",
        "Cannot study on their own without making noise.",
    ),
    (
        "talks",
        "Talks too much",
        "Talks far more than the moment allows",
        "Keeps chatting after the rest of the class has settled.",
        "Talks on and on, and misses the signs that others want to move on.",
    ),
    (
        "blurts",
        "Calls out",
        "Calls out before it is time to answer",
        "Shouts an answer while you are still asking the question.",
        "Finishes your sentences, or answers before hearing the whole question.",
    ),
    (
        "interrupts",
        "Interrupts",
        "Cuts in on other people",
        "Breaks into a conversation or takes over another child's game.",
        "Cuts into conversations, or takes over other people's part in group work.",
    ),
)

ITEMS = tuple(
    Item(key, 1 << index, Domain.INATTENTION if index < len(_INATTENTION) else Domain.HYPERACTIVITY, *text)
    for index, (key, *text) in enumerate(_INATTENTION + _HYPERACTIVITY)
)
BY_KEY = {item.key: item for item in ITEMS}
KEYS = tuple(BY_KEY)
PATTERN_COUNT = 1 << len(ITEMS)
ALL_ITEMS = PATTERN_COUNT - 1
INATTENTION_ITEMS = sum(item.bit for item in ITEMS if item.domain is Domain.INATTENTION)
HYPERACTIVITY_ITEMS = ALL_ITEMS ^ INATTENTION_ITEMS
YES_MEANS = "often, compared with children of the same age"


def pattern_of(keys: Iterable[str]) -> int:
    return sum(BY_KEY[key].bit for key in set(keys))


def items_in(pattern: int) -> tuple[Item, ...]:
    return tuple(item for item in ITEMS if pattern & item.bit)
