"""The whole record as a parent reads it. Changing anything that is held must change what is printed."""

import datetime as dt
import re
from copy import copy

import pytest
from django.db import models
from django.urls import reverse
from django.utils import translation
from lxml import html

from rules.full_form import FULL_KEYS
from rules.items import ALL_ITEMS
from screening.audit import log
from screening.models.answers import State
from screening.models.cases import CaseEvent
from screening.models.event_kinds import Event
from screening.models.places import Place
from screening.models.progress import ProgressRating
from screening.models.schools import Student
from screening.models.second_look import RaterInvitation
from screening.privacy.record import SECRET, whole_record
from screening.web.privacy.presenters.document import chapters_of
from tests.support.browser import LAPTOP, PHONE, assert_accessible
from tests.support.ratings import planned, rate_goals
from tests.support.readability import text_of
from tests.support.world import FLAGGED

# Each of these is in the download. A field that is neither here nor printed fails the first test.
NOT_PRINTED = {
    "a number or key that only programs use": """
        *.version *.rule_set enrolment.roster_id plannedenrolment.roster_id mergedrecord.former_number
        goal.library_key checklist.corrected_from logentry.about_student""",
    "the state of a member of staff's own lists": """
        case.touched case.has_news case.priority_set caseaction.for_teacher raterinvitation.teacher_told""",
    "follows from what is printed": """
        caseevent.kind place.ticks *.last_rated_on revision.rule_id student.roster_language
        raterinvitation.school""",
    "printed as the day, or the save, that it belongs to": """
        checklist.saved_at planversion.saved_at progressrating.saved_at earlierrating.saved_at""",
    "about the teacher, and allowed for in the child's place": "place.allowance",
    "read by the sentence, which is printed": "caseevent.parameters logentry.parameters",
}
ACCOUNTED_FOR = {name for names in NOT_PRINTED.values() for name in names.split()}
# Where any text would not do.
OTHER_VALUES = {
    "what": ["concern"],
    "yes": [0],
    "answered": [ALL_ITEMS - 1],
    "rule_id": [""],
    "ratings": [dict.fromkeys(FULL_KEYS, 0)],
    "concerns": [["maths"]],
    "other_findings": [["autism"]],
    "explanations": [{"sleep": "possible"}],
    "goals": [[{"wording": "Waits", "baseline": 1, "target": 9}]],
    "copy": [
        {"dated": "", "sections": [], "findings": [], "table": {"raters": []}, "limits": "Not a diagnosis"}
    ],
}


def other_values(field):
    if field.name in OTHER_VALUES:
        return OTHER_VALUES[field.name]
    if field.is_relation:
        other = field.related_model(pk=10**6)
        other.name, other.held_on = "Another", dt.date(2001, 2, 5)
        return [other]
    if field.choices:
        return [value for value, _ in field.flatchoices]
    by_type = {
        models.BooleanField: [True, False],
        models.DateTimeField: [dt.datetime(2001, 2, 5, tzinfo=dt.UTC)],
        models.DateField: [dt.date(2001, 2, 5)],
        models.IntegerField | models.FloatField: [9],
        models.CharField | models.TextField: ["Another"],
        models.JSONField: [["Another"]],
    }
    return next(values for kind, values in by_type.items() if isinstance(field, kind))


def is_printed(record, model, field):
    before, rows = chapters_of(record), record.tables[model]
    for at, row in enumerate(rows):
        for value in other_values(field):
            rows[at] = copy(row)
            setattr(rows[at], field.name, value)
            after = chapters_of(record)
            rows[at] = row
            if after != before:
                return True
    return False


def test_every_table_and_field_is_printed_or_accounted_for(world, recorded_child, child_tables):
    record = whole_record(world.counsellor, recorded_child("Quillon"), log.Action.VIEWED)
    # Only beside these are the year group and the length of the form given.
    record.first(RaterInvitation).kind = "parent"
    record.first(Place).year_percentile = 50
    missing, accounted = [], set()
    for model in child_tables:
        table, printed = model._meta.model_name, 0
        for field in model._meta.fields:
            if excuses := {f"{table}.{field.name}", f"*.{field.name}"} & ACCOUNTED_FOR:
                accounted |= excuses
            elif not (field.primary_key or field.name in SECRET or field.related_model in child_tables):
                printed += 1
                missing += [] if is_printed(record, model, field) else [f"{table}.{field.name}"]
        missing += [] if printed else [table]
    assert missing == []
    assert accounted == ACCOUNTED_FOR


def paper(client, student, **query):
    page = client.get(reverse("privacy:record", args=[student.pk]), query)
    return html.fromstring(page.text).find(".//article")


def words_on(client, student):
    return " ".join(" ".join(paper(client, student).itertext()).split())


def test_it_is_in_the_familys_language_and_has_no_name_from_the_database(world, signed_in, recorded_child):
    """In Hindi, any English that is left is what somebody typed, or a fault."""
    child = recorded_child("Quillon")
    Student.objects.update(language="hi")
    client = signed_in(world.counsellor)
    text = re.sub(r"Quillon\S*(,? [a-z_]+)?", "", text_of(paper(client, child), "hi"))
    names = "Class Checklist ADHD Oak Primary Teacher Counsellor Admin This term English UK Quill Qui"
    assert set(re.findall(r"[A-Za-z_]{2,}", text)) - set(names.split()) == set()
    assert paper(client, child, language="en-us").get("lang") == "en-US"


def test_every_choice_and_every_line_of_a_case_is_translated(child_tables):
    # These are printed in other words, or not at all.
    fields = [
        field
        for model in child_tables
        for field in model._meta.fields
        if f"{model._meta.model_name}.{field.name}"
        not in ("caseevent.kind", "logentry.action", "progressrating.span")
    ]
    english = {str(label) for field in fields for _, label in field.flatchoices}
    english |= {
        each.sentence for each in Event if each not in (Event.MERGED, Event.MERGED_AWAY, Event.VERBATIM)
    }
    with translation.override("hi"):
        assert [each for each in english if translation.gettext(each) == each] == []


def test_ticks_fold_into_one_line_and_a_result_that_was_corrected_keeps_its_own(world, signed_in):
    for ticked in (["talks"], ["fidgets"], FLAGGED):
        world.rate(world.student, ticked, State.UNFINISHED)
    world.rate(world.student, FLAGGED)
    world.rate(world.student, ["quiet"])
    (history,) = paper(signed_in(world.counsellor), world.student).xpath("//dt[.='History']/../dd/text()")
    first, second = history.splitlines()
    assert "saved 4 times. Result: Review; Yes: Careless" in first
    assert first.endswith("Ticked, then unticked: Fidgets; Talks too much")
    assert second.endswith("Teacher, saved 1 time")


def test_a_week_of_ratings_is_one_row(world, signed_in):
    goal = planned(world).goals.first()
    monday = dt.date(2026, 1, 5)
    for day, said in {0: {"value": 0}, 1: {"absent": True}, 3: {"value": 7, "plan_used": False}}.items():
        said = {"plan_used": True, "period": monday + dt.timedelta(day), "span": 1} | said
        rating = ProgressRating.objects.create(goal=goal, teacher=world.teacher, **said)
    rating.earlier.create(value=4, absent=False, version=1, saved_at=rating.saved_at)
    words = words_on(signed_in(world.counsellor), world.student)
    assert "5 Jan 2026 Teacher 0 \N{MULTIPLICATION SIGN} \N{EN DASH} 7*[4†] \N{EN DASH} " in words
    assert "* Plan not used" in words


def test_a_merge_gives_no_case_number(world, signed_in):
    case = world.flag()
    CaseEvent.of(Event.MERGED, {"number": 987654}, case=case).save()
    words = words_on(signed_in(world.counsellor), case.student)
    assert "Two records of your child were joined" in words and "987654" not in words


@pytest.mark.parametrize("viewport", [LAPTOP, PHONE])
def test_it_is_accessible(world, browse, viewport):
    world.flag()
    rate_goals(world, planned(world), 4, 6)
    page = browse(world.counsellor, viewport=viewport)
    page.goto(reverse("privacy:record", args=[world.student.pk]))
    assert page.get_by_role("heading", name="Ratings of goals").is_visible()
    assert_accessible(page)
