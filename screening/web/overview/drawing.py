"""Figures as words, bars and lines of a table."""

from html import escape
from typing import Any, NamedTuple

from django.utils.html import format_html
from django.utils.safestring import SafeString

from screening.totals.counts import FOLLOW_UP, TIMELY
from screening.totals.figures import Figure, Precision
from screening.totals.summary import Summary
from screening.web.pages.charts import Axis

_NO_FIGURE = "\N{EN DASH}"
_FORMS = {Precision.FEWER_THAN: "<{}", Precision.AT_LEAST: "{}+"}
# Each stage's name, and what its share is of.
_PATH = {
    "screened": ("Screened", "{} of students"),
    "flagged": ("Flagged", "{} of those screened"),
    "looked_at": ("Looked at", "{} of those flagged"),
    "supported": ("Supported", "{} of those flagged"),
    "improved": ("Improved", "{} of those supported"),
    "referred": ("Referred", "{} of those flagged"),
}
_TIMES = {
    "looked_at_in_time": "Looked at within 2 weeks",
    "helped_in_time": "Plan or referral within 6 weeks",
}


class Bar(NamedTuple):
    label: str
    value: str
    note: str
    # A percentage of the chart's width.
    width: float
    # The true value lies somewhere within the bar, so it is drawn hollow.
    is_upper_bound: bool


class Line(NamedTuple):
    label: str
    address: str
    cells: list[str]

    @property
    def html(self) -> str:
        """A template takes too long over the two thousand cells of a district."""
        name = format_html('<a href="{}">{}</a>', self.address, self.label) if self.address else self.label
        cells = "".join(f"<td>{escape(cell)}</td>" for cell in self.cells)
        return format_html('<tr><th scope="row">{}</th>{}</tr>', name, SafeString(cells))


def number(figure: Figure) -> str:
    return (
        _NO_FIGURE
        if figure.students is None
        else _FORMS.get(figure.precision, "{}").format(f"{figure.students:,}")
    )


def share(figure: Figure) -> str:
    return (
        _NO_FIGURE
        if figure.percent is None
        else _FORMS.get(figure.precision, "{}").format(f"{figure.percent}%")
    )


def line(label: str, figures: dict[str, Figure], address: str = "") -> Line:
    """In the order of overview/table.html's headings. A leader's year groups have no times."""
    cells = [form(figures[stage]) for stage in ("screened", "flagged") for form in (number, share)]
    cells += [number(figures[stage]) for stage in FOLLOW_UP]
    return Line(label, address, cells + [share(figures[stage]) for stage in TIMELY if stage in figures])


def drawn(summary: Summary) -> dict[str, Any]:
    total, groups = summary.total, summary.by_sex + summary.by_age
    axis = Axis.covering([0, *(row.figures["flagged"].percent or 0 for row in groups)], 0, 100)
    gaps = [
        _bar(
            label,
            each["flagged"],
            share(each["flagged"]),
            f"{number(each['flagged'])} of {number(each['screened'])}",
            axis.high,
        )
        for _, label, each in groups
    ]
    return {
        "findings": summary.findings,
        "students": number(total["students"]),
        "path": [
            _bar(label, total[stage], number(total[stage]), _share_in_words(words, total[stage]))
            for stage, (label, words) in _PATH.items()
        ],
        "times": [
            _bar(
                label,
                total[stage],
                number(total[stage]),
                _share_in_words("{} of those flagged", total[stage]),
            )
            for stage, label in _TIMES.items()
        ],
        "by_sex": gaps[: len(summary.by_sex)],
        "by_age": gaps[len(summary.by_sex) :],
        "gap_scale": axis.high,
        "by_year": [line(row.label, row.figures) for row in summary.by_year],
        "by_year_band": [line(row.label, row.figures) for row in summary.by_year_band],
    }


def _share_in_words(words: str, figure: Figure) -> str:
    if figure.precision is Precision.WITHHELD:
        return "Too few to show"
    return "" if figure.percent is None else words.format(share(figure))


def _bar(label: str, figure: Figure, value: str, note: str, scale: float = 100) -> Bar:
    width = round(100 * (figure.percent or 0) / scale, 1)
    return Bar(label, value, note, width, figure.precision is Precision.FEWER_THAN)
