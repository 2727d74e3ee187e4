"""Who the child is, what their parents have said, and who has used the record."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from django.utils.translation import gettext as _

from screening.models.audit import Action, LogEntry
from screening.models.consent import ConsentLetter, ConsentRecord, Wording
from screening.models.families import ParentAddress, ParentEmail
from screening.models.privacy import MergedRecord, SparedLeaver
from screening.models.schools import Enrolment, PlannedEnrolment, School, Student
from screening.privacy.record import Record
from screening.web.privacy.presenters.blocks import (
    Block,
    Entry,
    Fact,
    Grid,
    date_span,
    facts_of,
    field_in_words,
    flags_of,
    grid_of,
    in_one_line,
    in_words,
    joined,
)


def details(record: Record) -> Iterator[Block]:
    (student,) = record.rows(Student)
    addresses = (f"{each.address} ({field_in_words(each, 'state')})" for each in record.rows(ParentAddress))
    spared = joined(*(each.left_on for each in record.rows(SparedLeaver)))
    yield Entry(
        "",
        [
            *_identity(student, student.student_number or student.roster_id),
            *facts_of(student, language=_("Family's language")),
            *flags_of(student, on_hold=_("Protected from being erased")),
            (_("At the school now"), in_words(student.is_active)),
            (_("Kept for an open case, after leaving on"), spared),
            (_("Class"), "\n".join(_classes(record))),
            (_("Parents' email addresses"), joined(*addresses)),
        ],
    )
    for merged in record.rows(MergedRecord):
        joining = (_("Joined to this one by"), joined(merged.merged_by, merged.merged_at))
        yield Entry(_("A second record of your child"), [*_identity(merged, merged.roster_id), joining])


def _classes(record: Record) -> Iterator[str]:
    for place in record.rows(Enrolment):
        dates = facts_of(place, started_on=_("Start"), ended_on=_("End"), ends_on=_("Due to end"))
        yield joined(place.school_class, in_one_line(dates), by=" · ")
    for planned in record.rows(PlannedEnrolment):
        dates = facts_of(planned, starts_on=_("Start"), ends_on=_("Due to end"))
        yield joined(planned.school_class, in_one_line(dates), by=" · ")


def _identity(row: Student | MergedRecord, student_id: str) -> list[Fact]:
    return [
        *facts_of(row, name=_("Name"), birth_date=_("Date of birth"), sex=_("Sex"), school=_("School")),
        *facts_of(row, year_group=_("Year group"), left_on=_("Left on")),
        (_("Student ID"), student_id),
    ]


def consent(record: Record) -> Iterator[Block]:
    (student,) = record.rows(Student)
    screening, training = _("Screening"), _("Use of answers to improve the rules")
    opt_out = student.school.consent_mode == School.ConsentMode.OPT_OUT
    unanswered = _("No answer. The school goes ahead unless you say no.") if opt_out else _("Not answered")
    standing = facts_of(student, screening_consent=screening, training_consent=training)
    if student.screening_consent is False and student.training_consent is None:
        standing.pop()
    yield Entry(_("The answer that holds now"), [(label, text or unanswered) for label, text in standing])
    for each in record.rows(ConsentRecord):
        yield Entry(
            _("Answer of %(date)s") % {"date": in_words(each.dated)},
            [
                (screening, in_words(each.screening)),
                (training, in_words(each.training) if each.training_asked else _("Not asked")),
                (_("Given by"), joined(each.parent_name, field_in_words(each, "relationship"))),
                *facts_of(each, source=_("How it was given")),
                (_("Notice shown"), _notice(each.wording)),
                (_("Recorded"), joined(each.recorded_by, each.recorded_at)),
                *facts_of(each, undone_at=_("Removed as a mistake")),
                *facts_of(each, reviewed_at=_("The school kept an earlier no")),
            ],
        )
    yield Grid(
        _("Letters and links that ask for consent"),
        [_("Date"), _("Made by"), _("Notice shown"), _("Details")],
        [_letter_row(each) for each in record.rows(ConsentLetter)],
    )
    yield grid_of(
        _("Emails to parents"),
        record.rows(ParentEmail),
        queued_at=_("Date"),
        kind=_("What"),
        to=_("Email"),
        language=_("Language"),
        by=_("Made by"),
        delivery=_("Result"),
    )


def _letter_row(letter: ConsentLetter) -> list[str]:
    troubles = flags_of(
        letter,
        cancelled_at=_("Cancelled"),
        wrong_birth_dates=_("Wrong dates of birth typed"),
        last_wrong_at=_("Last wrong try"),
    )
    made_by = joined(letter.made_by, letter.school)
    return [in_words(letter.made_at), made_by, _notice(letter.wording), in_one_line(troubles)]


def _notice(wording: Wording | None) -> str:
    if wording is None:
        return ""
    name = _("Version %(number)s") % {"number": wording.version} if wording.version else _("Standard notice")
    return joined(name, field_in_words(wording, "language"))


def readers(record: Record) -> Iterator[Block]:
    """A line for each person. The download has a line for each time."""
    by_person = defaultdict(list)
    for entry in record.rows(LogEntry):
        by_person[entry.by].append(entry)
    rows = []
    for person, entries in by_person.items():
        times = Counter(each.action for each in entries)
        rows.append(
            [
                in_words(person) or _("A parent's link, or the system"),
                date_span(min(each.at for each in entries), max(each.at for each in entries)),
                *(in_words(times[action] or None) for action in Action),
                "; ".join(sorted({_(each.summary) for each in entries})),
            ]
        )
    counted = [_("Times seen"), _("Times changed"), _("Times copied out"), _("Times erased")]
    yield Grid("", [_("Who"), _("When"), *counted, _("What")], rows)
