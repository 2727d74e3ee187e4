"""Reading part of a long queue. Need is costly, so it is worked out only in the bands that are read."""

from itertools import accumulate
from typing import Any

from django.db.models import Count, F, QuerySet

from screening.casework.bulk import Shown
from screening.models.cases import Case


class Listing:
    def __init__(self, in_order: QuerySet[Any]) -> None:
        """Takes `queue.cases_in_queue`."""
        self._cases = in_order
        bands = in_order.order_by().values_list(F("band")).annotate(Count("pk"))
        self._sizes: dict[int, int] = dict(sorted(bands))
        self._starts = dict(zip(self._sizes, accumulate(self._sizes.values(), initial=0), strict=False))

    def __len__(self) -> int:
        return sum(self._sizes.values())

    def stretch(self, start: int, length: int) -> Shown:
        read = {band: at for band, at in self._starts.items() if -self._sizes[band] < at - start < length}
        skipped = start - min(read.values(), default=start)
        cases = self._cases if read == self._starts else self._cases.filter(band__in=list(read))
        return dict(cases.values_list("pk", "version")[skipped : skipped + length])

    def stretch_from(self, case: Case, length: int) -> list[int]:
        """From the top, if the case is not listed."""
        band = self._cases.filter(pk=case.pk).order_by("pk").values_list(F("band"), flat=True).first()
        if band not in self._sizes:
            return list(self.stretch(0, length))
        start, size = self._starts[band], self._sizes[band]
        ids = list(self.stretch(start, size))
        ids = ids[ids.index(case.pk) if case.pk in ids else 0 :][:length]
        return ids + list(self.stretch(start + size, length - len(ids)))
