"""Scales for the charts that the server draws as SVG."""

from collections.abc import Iterable
from dataclasses import dataclass
from math import ceil, floor, log10

_MOST_STEPS = 5


@dataclass(frozen=True)
class Axis:
    """Maps values from `low` to `high` onto positions from `start` to `end`."""

    low: float
    high: float
    step: float
    start: float
    end: float

    @classmethod
    def covering(cls, values: Iterable[float], start: float, end: float) -> "Axis":
        """With round ticks, at least 1 apart. Include 0 among the values to begin there."""
        least, most = min(values := list(values)), max(values)
        rough = max((most - least) / _MOST_STEPS, 1)
        power = 10 ** floor(log10(rough))
        step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= rough)
        low = floor(least / step) * step
        return cls(low, max(ceil(most / step) * step, low + step), step, start, end)

    def position(self, value: float) -> float:
        return round(self.start + (value - self.low) / (self.high - self.low) * (self.end - self.start), 1)

    @property
    def ticks(self) -> list[tuple[float, float]]:
        """(value, position) pairs."""
        values = (self.low + self.step * n for n in range(round((self.high - self.low) / self.step) + 1))
        return [(value, self.position(value)) for value in values]
