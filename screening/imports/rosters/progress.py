"""Long imports are generators: they yield a `Step` as they go, and return their result."""

import gc
from collections.abc import Callable, Generator, Iterator, Sequence
from typing import NamedTuple, TypeVar

T = TypeVar("T")
BATCH = 2500


class Step(NamedTuple):
    doing: str
    done: int = 0
    total: int = 0
    # How much of a job is behind it, from 0 to 1.
    share: float = 0

    def __str__(self) -> str:
        return f"{self.doing}: {self.done:,} of {self.total:,}" if self.total else f"{self.doing}…"


Work = Generator[Step, None, T]


def finish(work: Work[T], on_step: Callable[[Step], None] = lambda step: None) -> T:
    # A roster is millions of objects that all stay in use. Collecting garbage would add half to the time.
    gc.disable()
    try:
        while True:
            on_step(next(work))
    except StopIteration as finished:
        return finished.value
    finally:
        # If `on_step` fails, a transaction that the work has open must end here and now.
        work.close()
        gc.enable()


def batches(items: Sequence[T], doing: str) -> Iterator[tuple[Step, Sequence[T]]]:
    for start in range(0, len(items), BATCH):
        yield Step(doing, start, len(items)), items[start : start + BATCH]
