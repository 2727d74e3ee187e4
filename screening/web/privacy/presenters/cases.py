"""The counsellor's work: cases, what was written and given out, and what assessments found."""

from collections.abc import Iterator

from django.utils.translation import gettext as _

from screening.casework.second_look.explanations import EXPLANATIONS, VERDICTS
from screening.models.cases import Case, CaseEvent, Outcome
from screening.models.event_kinds import Event
from screening.models.full_form import OutsideScore
from screening.models.meetings import AgendaItem, CaseAction
from screening.models.support import Disclosure, Letter, Referral
from screening.privacy.record import Record
from screening.web.privacy.presenters.blocks import (
    Block,
    Entry,
    Grid,
    facts_of,
    field_in_words,
    flags_of,
    in_one_line,
    in_words,
    joined,
)


def cases(record: Record) -> Iterator[Block]:
    for case in record.rows(Case):
        meetings = sorted(each.meeting.held_on for each in record.rows(AgendaItem, case_id=case.pk))
        explanations = (
            (_(name), _(VERDICTS[verdict]))
            for key, (name, _hint) in EXPLANATIONS.items()
            if (verdict := case.explanations.get(key))
        )
        yield Entry(
            _("Case opened on %(date)s") % {"date": in_words(case.opened_at)},
            [
                (_("Reason"), joined(field_in_words(case, "origin"), case.sampled_in)),
                *facts_of(case, state=_("Stage"), owner=_("Counsellor"), priority=_("Priority")),
                *facts_of(case, due_on=_("Date due"), decided_at=_("First decision"), closed_at=_("End")),
                *flags_of(case, flag_removed=_("A correction removed the flag")),
                *facts_of(case, setback=_("Needs another look"), progress_seen_on=_("Progress last checked")),
                (_("Team meetings"), joined(*meetings, by="; ")),
                (_("Other possible reasons"), in_one_line(explanations)),
            ],
        )
        events = sorted(record.rows(CaseEvent, case_id=case.pk), key=lambda event: event.at)
        yield Grid(
            "",
            [_("Date"), _("Who"), _("What")],
            [
                [in_words(each.at), in_words(each.by), joined(_event(each), each.text, by="\n")]
                for each in events
            ],
        )
        yield Grid(
            _("Actions agreed"),
            [_("What"), _("Who"), _("Date due"), _("Completed"), _("Recorded")],
            [_action_row(each) for each in record.rows(CaseAction, case_id=case.pk)],
        )


def _event(event: CaseEvent) -> str:
    # Their own sentences give the number of a case.
    if event.what in (Event.MERGED, Event.MERGED_AWAY):
        return _("Two records of your child were joined, and their cases became one")
    return Event(event.what).in_words(event.parameters or {}, _)


def _action_row(action: CaseAction) -> list[str]:
    meeting = in_one_line([(_("Team meetings"), in_words(action.meeting and action.meeting.held_on))])
    return [
        action.text,
        joined(action.owner, action.outsider),
        in_words(action.due_on),
        joined(action.done_by, action.done_at),
        joined(joined(action.added_by, action.added_at), meeting, by="\n"),
    ]


def documents(record: Record) -> Iterator[Block]:
    for letter in record.rows(Letter):
        written = (_("Written by"), joined(letter.saved_by, letter.saved_at))
        yield Entry(
            _("Letter to parents"), [written, *facts_of(letter, language=_("Language"), text=_("Text"))]
        )
    for referral in record.rows(Referral):
        yield Entry(
            _("Referral for an assessment"),
            [
                (_("Written by"), joined(referral.saved_by, referral.saved_at)),
                (_("Comments included"), in_words(len(referral.comments) or None)),
                (_("Text"), referral.text),
            ],
        )
    previous = None
    for given in record.rows(Disclosure):
        copy = given.copy_in_words if given.copy else _("No copy: this was recorded before copies were kept.")
        yield Entry(
            _("Referral given to %(recipient)s") % {"recipient": given.recipient},
            [
                *facts_of(given, dated=_("Date"), purpose=_("Purpose"), basis=_("Permission")),
                (_("Recorded"), joined(given.by, given.recorded_at)),
                (
                    _("Copy of what was given"),
                    _("The same as above.") if given.copy and copy == previous else copy,
                ),
            ],
        )
        previous = copy


def assessments(record: Record) -> Iterator[Block]:
    for outcome in record.rows(Outcome):
        yield Entry(
            _("Assessment of %(date)s") % {"date": in_words(outcome.dated)},
            [
                *facts_of(outcome, confirmed=_("ADHD confirmed"), source=_("Given by")),
                (_("Recorded"), joined(outcome.recorded_by, outcome.recorded_at)),
                *flags_of(outcome, counted_in_totals=_("Counted in totals, without a name")),
                (_("Details"), outcome.other_findings_in_words),
            ],
        )
    yield Grid(
        _("Scores from other tests"),
        [_("Date"), _("What"), _("Result"), _("Given by"), _("Recorded")],
        [
            [
                in_words(each.dated),
                f"{each.name} ({field_in_words(each, 'kind')})",
                each.score,
                each.completed_by,
                joined(each.recorded_by, each.recorded_at),
            ]
            for each in record.rows(OutsideScore)
        ],
    )
