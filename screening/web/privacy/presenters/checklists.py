"""Each checklist as one entry, with its saves folded into a line for each sitting."""

from collections.abc import Iterator

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from rules.items import ALL_ITEMS, ITEMS
from rules.ruleset import explain_level
from screening.models.checklists import Checklist, Revision, ScoredAnswers
from screening.models.places import Place
from screening.models.second_look import SetAside
from screening.privacy.record import Record
from screening.web.privacy.presenters.blocks import (
    Block,
    Entry,
    Fact,
    facts_of,
    field_in_words,
    flags_of,
    giving_of,
    in_one_line,
    in_words,
    joined,
)


def checklists(record: Record) -> Iterator[Block]:
    for each in sorted(record.rows(Checklist), key=lambda checklist: checklist.rated_on):
        why = explain_level(each.level, each.rule, _) if each.shows_level and each.rule else ""
        yield Entry(
            joined(each.rated_on, field_in_words(each, "source"), by=" · "),
            [
                *set_aside(record, checklist_id=each.pk),
                *facts_of(each, rater=_("Given by"), school_class=_("Class"), window=_("Screening period")),
                *giving_of(each),
                *_result(each, each.shows_level),
                *_answers(each),
                (_("Why this result"), why),
                *_place(record.first(Place, checklist_id=each.pk)),
                (_("History"), _history(each, record.rows(Revision, checklist_id=each.pk))),
            ],
        )


def set_aside(record: Record, **matching: int) -> list[Fact]:
    return [
        (_("Set aside as a mistake"), joined(each.by, each.at)) for each in record.rows(SetAside, **matching)
    ]


def _items(pattern: int) -> str:
    if pattern == ALL_ITEMS:
        return _("All 13 questions")
    return "; ".join(_(item.label) for item in ITEMS if pattern & item.bit)


def _result(row: ScoredAnswers, shows_level: bool) -> list[Fact]:
    return [
        (_("Result"), field_in_words(row, "level") if shows_level else ""),
        *facts_of(row, impact=_("Gets in the way")),
        *flags_of(row, not_known=_("Not known well enough yet")),
    ]


def _answers(row: ScoredAnswers) -> list[Fact]:
    return [
        (_("Yes"), _items(row.yes)),
        (_("No"), _items(row.answered & ~row.yes)),
        (_("Not answered"), _items(ALL_ITEMS & ~row.answered)),
    ]


def _place(place: Place | None) -> list[Fact]:
    if place is None:
        return []
    sentences = [
        _("Allowing for how each teacher answers, about %(number)s in 100 children had fewer yes answers.")
        % {"number": min(round(place.percentile), 99)}
    ]
    if place.year_percentile is not None:
        sentences.append(
            _("In their year (%(year)s), without that allowance, about %(number)s in 100 had fewer.")
            % {"year": place.year_group, "number": min(round(place.year_percentile), 99)}
        )
    return [(_("Compared with the school"), " ".join(sentences))]


def _sittings(saves: list[Revision]) -> list[list[Revision]]:
    """Each tick is a save. A sitting is one person's on one day, and ends early if a result then changes."""
    sittings: list[list[Revision]] = []
    for save in saves:
        last = sittings[-1][-1] if sittings else None
        if (
            last
            and (last.by_id, last.typed_by_id) == (save.by_id, save.typed_by_id)
            and in_words(last.saved_at) == in_words(save.saved_at)
            and (last.level, last.not_known) in (("", False), (save.level, save.not_known))
        ):
            sittings[-1].append(save)
        else:
            sittings.append([save])
    return sittings


def _history(checklist: Checklist, saves: list[Revision]) -> str:
    lines = []
    for sitting in _sittings(saves):
        last, ever_ticked = sitting[-1], 0
        for save in sitting:
            ever_ticked |= save.yes
        facts = [fact for fact in giving_of(last) if fact not in giving_of(checklist)]
        if (last.yes, last.answered, _result(last, checklist.shows_level)) != (
            checklist.yes,
            checklist.answered,
            _result(checklist, checklist.shows_level),
        ):
            # The rest were unanswered if there was no result, and otherwise no.
            facts += [*_result(last, checklist.shows_level), (_("Yes"), _items(last.yes) or _("None"))]
            facts.append((_("Finished"), "" if last.answered == ALL_ITEMS else _("No")))
        facts.append((_("Ticked, then unticked"), _items(ever_ticked & ~last.yes)))
        saved = ngettext("saved %(count)s time", "saved %(count)s times", len(sitting))
        line = joined(last.saved_at, last.by, saved % {"count": len(sitting)})
        lines.append(joined(line, in_one_line(facts), by=". "))
    return "\n".join(lines) or in_words(checklist.saved_at)
