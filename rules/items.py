"""The 13 checklist items. A set of answers is one integer, a pattern: bit i is "yes" to ITEMS[i]."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum

from rules.wording import gettext_noop as _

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
        _("Careless mistakes"),
        _("Makes small mistakes in work that they know how to do"),
        _("Adds when the sign says subtract, or skips a question without noticing."),
        _("Misreads a test question, or drops marks on steps that they know."),
    ),
    (
        "sustain",
        _("Loses focus"),
        _("Cannot keep their mind on one task for long"),
        _("Drifts off a few minutes into reading or a game."),
        _("Loses the thread part-way through a long text or explanation."),
    ),
    (
        "listen",
        _("Seems not to listen"),
        _("Seems to be elsewhere when you talk to them"),
        _("Cannot tell you what you have just said, even one to one."),
        _("Misses what you have just said, even in a talk one to one."),
    ),
    (
        "instructions",
        _("Leaves tasks unfinished"),
        _("Starts on instructions but does not see them through"),
        _("Does the first of three steps and stops, though willing and able."),
        _("Starts an assignment, then hands it in half done or not at all."),
    ),
    (
        "organise",
        _("Disorganised"),
        _("Struggles to put work, time and materials in order"),
        _("Has a jumbled desk and does not know what to do first."),
        _("Keeps notes in a muddle, and cannot plan work to meet a deadline."),
    ),
    (
        "loses",
        _("Loses things"),
        _("Loses the things that they need"),
        _("Pencil, reading book or jumper goes missing most weeks."),
        _("Calculator, planner, keys or bus pass goes missing most weeks."),
    ),
    (
        "distracted",
        _("Easily distracted"),
        _("Is pulled off task by whatever is going on nearby"),
        _("Looks up at every sound from the corridor."),
        _("Is drawn away by a phone, other people's talk or their own thoughts."),
    ),
    (
        "forgets",
        _("Forgets routines"),
        _("Forgets everyday routines"),
        _("Needs reminding each day to hand in homework or take their bag home."),
        _("Forgets their timetable, appointments or what to bring to a lesson."),
    ),
)
_HYPERACTIVITY = (
    (
        "fidgets",
        _("Fidgets"),
        _("Cannot keep still while seated"),
        _("Taps, rocks the chair or wriggles through a lesson."),
        _("Jiggles a leg, clicks a pen or shifts about all lesson."),
    ),
    (
        "quiet",
        _("Finds quiet hard"),
        _("Finds quiet activities hard"),
        _("Hums or makes noises through silent reading or calm play."),
        _("Cannot study on their own without making noise."),
    ),
    (
        "talks",
        _("Talks too much"),
        _("Talks far more than the moment allows"),
        _("Keeps chatting after the rest of the class has settled."),
        _("Talks on and on, and misses the signs that others want to move on."),
    ),
    (
        "blurts",
        _("Calls out"),
        _("Calls out before it is time to answer"),
        _("Shouts an answer while you are still asking the question."),
        _("Finishes your sentences, or answers before hearing the whole question."),
    ),
    (
        "interrupts",
        _("Interrupts"),
        _("Cuts in on other people"),
        _("Breaks into a conversation or takes over another child's game."),
        _("Cuts into conversations, or takes over other people's part in group work."),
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
