"""One child's whole record. Every table and field is included unless it is named here as left out."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date, datetime
from typing import Any

from django.db import models
from django.utils import timezone
from django.utils.formats import date_format
from django.utils.text import capfirst

from rules.full_form import FULL_ITEMS
from rules.items import ITEMS
from screening.audit import log
from screening.models.accounts import User
from screening.models.audit import LogEntry
from screening.models.cases import CaseEvent
from screening.models.checklists import ScoredAnswers
from screening.models.schools import Student
from screening.models.second_look import ParentLink, Reply
from screening.privacy.tables import paths_to_student

# In the order of the page. A table that is not listed comes last, under its model's name.
_TITLES = {
    "student": "Student",
    "mergedrecord": "Other records of this student, merged into this one",
    "enrolment": "Classes",
    "plannedenrolment": "Classes still to be joined",
    "consentrecord": "Consent",
    "consentletter": "Consent letters and links",
    "parentaddress": "Parents' email addresses",
    "parentemail": "Emails to parents",
    "checklist": "Checklists",
    "place": "Where each checklist stands among the school's",
    "case": "Cases",
    "caseevent": "Notes and decisions",
    "request": "Questions put to teachers and parents",
    "fullform": "Full forms",
    "formdraft": "Forms that were begun and not sent, which only their writer can read",
    "outsidescore": "Scores from outside scales, and attainment",
    "setaside": "Answers set aside as mistaken",
    "supportplan": "Support plans",
    "supportplan_classes": "Classes that each support plan was shared with",
    "supportplan_kept_from": "Classes that a support plan was not handed over to",
    "planversion": "Every version of the support plans",
    "goal": "Goals",
    "progressrating": "Teachers' ratings of the goals",
    "earlierrating": "What ratings said before they were corrected or cleared",
    "agendaitem": "Team meetings that took the case",
    "caseaction": "Actions",
    "letter": "Letters",
    "referral": "Referrals",
    "disclosure": "Disclosures",
    "outcome": "Outcomes",
    "revision": "Every saved version of the checklists",
    "logentry": "Who has viewed, changed or exported this record",
}
_LABELS = {
    "id": "Number",
    "at": "When",
    "is_active": "At the school now",
    "school_class": "Class",
    "schoolclass": "Class",
    "supportplan": "Support plan",
    "rating": "Number of the rating",
    "rule_set": "Rule set version",
    "not_known": "Not known well enough",
    "given_how": "Given",
    "touched": "Acted on",
    "has_news": "Something new to read",
    "explanations": "Other explanations",
    "parent_label": "Link made for",
    "learning": "Affects learning",
    "friendships": "Affects friendships",
    "daily_life": "Affects class or home",
    "six_months": "For six months or more",
    "confirmed": "ADHD confirmed",
    "other_findings": "What else was found",
    "counted_in_totals": "Counted, without a name, in totals of findings",
    "reply": "Reply to the questions numbered",
    "copy": "Copy of what was given",
}
# The keys to a parent's link, email and draft, and what a rater has not chosen to send.
SECRET = {"token_hash", "code_hash", "holder_hash", "unsent", "mail"}
# Given in words by `_answers` instead.
_CODED = {"yes", "answered", "rule_id"}


@dataclass(frozen=True)
class Fact:
    key: str
    label: str
    value: Any
    text: str


@dataclass(frozen=True)
class Section:
    key: str
    title: str
    rows: list[list[Fact]]


def whole_record(by: User, student: Student, action: log.Action) -> list[Section]:
    """The caller has taken the student from `scope.students_counselled`."""
    log.record(by, action, log.Kind.WHOLE_RECORD, [student.pk])
    with timezone.override(student.school.zone):
        sections = [_section(model, path, student) for model, path in paths_to_student().items()]
    sections = _with_requests_joined(sections)
    order = list(_TITLES)
    return sorted(sections, key=lambda each: order.index(each.key) if each.key in order else len(order))


def as_json(sections: list[Section]) -> dict[str, Any]:
    return {
        "exported_at": timezone.now(),
        "items": {item.key: item.wording for item in ITEMS},
        "full_form_items": {item.key: item.wording for item in FULL_ITEMS},
        "record": {
            each.key: [{fact.key: fact.value for fact in row} for row in each.rows] for each in sections
        },
    }


def _fields_shown(model: type[models.Model]) -> list[models.Field]:
    left_out = SECRET | {"parameters"} | (_CODED if issubclass(model, ScoredAnswers) else set())
    return [
        field
        for field in model._meta.fields
        if field.related_model is not Student and field.name not in left_out
    ]


def _section(model: type[models.Model], path: str, student: Student) -> Section:
    key, fields = str(model._meta.model_name), _fields_shown(model)
    rows = model._default_manager.filter(**{path: student.pk}).order_by("pk")
    if named := [field.name for field in fields if _has_name(field)]:
        rows = rows.select_related(*named)
    facts = [[*(_fact(row, field) for field in fields), *_answers(row)] for row in rows]
    return Section(key, _TITLES.get(key, capfirst(str(model._meta.verbose_name_plural))), facts)


def _with_requests_joined(sections: list[Section]) -> list[Section]:
    """An invitation, its link and its reply read as one request. A link for anything else stands alone."""
    by_key = {each.key: each for each in sections}
    links = {_value(row, "id"): row for row in by_key["parentlink"].rows}
    replies = {_value(row, "invitation"): row for row in by_key.pop("reply").rows}
    no_link, no_reply = (
        [_fact(each, field) for field in _fields_shown(type(each))] for each in (ParentLink(), Reply())
    )
    requests = []
    for row in by_key.pop("raterinvitation").rows:
        link, reply = links.pop(_value(row, "link"), no_link), replies.get(_value(row, "id"), no_reply)
        facts = {fact.key: fact for fact in (*row, *link, *reply)} | {fact.key: fact for fact in row}
        requests.append([fact for key, fact in facts.items() if key not in ("link", "invitation")])
    other_links = replace(by_key.pop("parentlink"), rows=list(links.values()))
    joined = [*by_key.values(), Section("request", _TITLES["request"], requests)]
    return [*joined, other_links] if links else joined


def _value(row: list[Fact], key: str) -> Any:
    return next(fact.value for fact in row if fact.key == key)


def _has_name(field: models.Field) -> bool:
    """Staff, schools, classes and windows are given by name, and anything else by its number."""
    return field.is_relation and field.related_model.__str__ is not models.Model.__str__


def _fact(row: models.Model, field: models.Field) -> Fact:
    if field.name == "what" and isinstance(row, CaseEvent | LogEntry):
        # A kind and its parameters are given as their sentence.
        key = "summary" if isinstance(row, CaseEvent) else "what"
        return Fact(key, capfirst(key), row.summary, row.summary)
    value = getattr(row, field.attname)
    if field.related_model is Reply and value is not None:
        # A reply has no number of its own in the record: it goes by that of its request.
        value = getattr(row, field.name).invitation_id
    if value is not None and _has_name(field):
        value = str(getattr(row, field.name))
    text = _in_words(dict(field.flatchoices).get(value, value) if field.choices else value)
    text = getattr(row, f"{field.name}_in_words", text)
    return Fact(field.name, _LABELS.get(field.name, capfirst(str(field.verbose_name))), value, text)


def _in_words(value: Any) -> str:
    match value:
        case None:
            return ""
        case bool():
            return "Yes" if value else "No"
        case float():
            return f"{round(value, 2):g}"
        case datetime():
            return date_format(timezone.localtime(value), "DATETIME_FORMAT")
        case date():
            return date_format(value)
        case dict():
            return "; ".join(f"{key}: {_in_words(each)}".replace("_", " ") for key, each in value.items())
    return str(value)


def _answers(row: models.Model) -> Iterator[Fact]:
    if not isinstance(row, ScoredAnswers):
        return
    given = {item: bool(row.yes & item.bit) if row.answered & item.bit else None for item in ITEMS}
    words = []
    for name, answer in (("Yes", True), ("No", False), ("Unanswered", None)):
        if labels := [item.label for item in ITEMS if given[item] is answer]:
            words.append(
                f"{name}: {'every item' if len(labels) == len(ITEMS) else ', '.join(labels).lower()}."
            )
    yield Fact("answers", "Answers", {item.key: answer for item, answer in given.items()}, "\n".join(words))
    rule = row.explanation if row.rule else None
    yield Fact("rule", "Rule", rule, rule or "")
