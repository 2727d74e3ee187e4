"""Example bodies for the OpenAPI document. All of it is fictional."""

from datetime import date, timedelta
from typing import Any

from rules.document import to_document
from rules.items import KEYS, pattern_of
from rules.starter import STARTER
from screening.api.answers import result

_SCHOOL, _CLASS, _WINDOW, _STUDENT, _TEACHER, _COUNSELLOR, _CASE, _GOAL = 1, 3, 2, 42, 5, 2, 12, 7
_TICKED = ("careless", "sustain", "listen", "instructions", "organise", "distracted")
_ANSWERS = {key: key in _TICKED for key in KEYS}
_CHILD = {
    "given_name": "Asha",
    "family_name": "Verma",
    "roster_id": "S-20417",
    "sex": "F",
    "year_group": "Year 3",
}
_NOTE = "Spoke to her father, who will book a hearing test."


def request_examples(today: date) -> dict[str, dict[str, Any]]:
    """By operation id. With real ids, each succeeds on `today`, so its dates are counted from then."""

    def day(offset: int) -> str:
        return str(today + timedelta(offset))

    return {
        "post_score": {"answers": _ANSWERS},
        "post_score_batch": {"checklists": [_ANSWERS, {"fidgets": True}]},
        "post_schools": {"name": "Hillside Primary", "consent_mode": "opt_in", "time_zone": "Europe/London"},
        "patch_school": {"teachers_see_results": False},
        "post_classes": {"school": _SCHOOL, "name": "3 Maple"},
        "patch_class": {"name": "3 Rowan"},
        "post_add_teacher": {"teacher": _TEACHER, "kind": "co_teacher"},
        "post_remove_teacher": {"teacher": _TEACHER},
        "post_students": {"school": _SCHOOL, "school_class": _CLASS, **_CHILD, "birth_date": day(-2900)},
        "patch_student": {"year_group": "Year 4"},
        "post_find_students": {"text": "Verma"},
        "post_join_class": {"school_class": _CLASS, "keep_others": True},
        "post_leave_class": {"school_class": _CLASS},
        "post_come_back": {"school_class": _CLASS},
        "post_transfer": {"school": _SCHOOL},
        "post_merge": {"student": _STUDENT},
        "post_consent": {"students": [_STUDENT], "screening": True, "training": False, "dated": day(-1)},
        "post_windows": {"school": _SCHOOL, "name": "Next term", "opens_on": day(90), "closes_on": day(111)},
        "patch_window": {"closes_on": day(60)},
        "post_sign_off": {"school_class": _CLASS},
        "post_checklists": {
            "school_class": _CLASS,
            "window": _WINDOW,
            "student": _STUDENT,
            "answers": _ANSWERS,
            "impact": 2,
        },
        "post_concerns": {"student": _STUDENT, "reason": "Has finished little written work since half term."},
        "patch_case": {"owner": _COUNSELLOR, "priority": 1, "due_on": day(7)},
        "post_add_note": {"text": _NOTE},
        "post_decide": {"state": "monitoring", "reason": "Try a support plan for six weeks first."},
        "post_outside_scores": _outside_score(day(-7)),
        "post_goals": {"student": _STUDENT, "library_key": "organise", "baseline": 3, "target": 7},
        "patch_goal": {"target": 8},
        "post_progress_ratings": {"goal": _GOAL, "period": day(0), "value": 6, "plan_used": True},
        "post_outcomes": _outcome(day(-7)),
        "post_training_runs": {"min_specificity": 0.9},
        "post_rule_sets": to_document(STARTER),
        "post_activate": {"replacing": 1},
    }


def _outside_score(dated: str) -> dict[str, Any]:
    return {
        "student": _STUDENT,
        "kind": "scale",
        "name": "SDQ hyperactivity",
        "score": "8 of 10",
        "completed_by": "Mother",
        "dated": dated,
    }


def _outcome(dated: str) -> dict[str, Any]:
    found = {"confirmed": False, "other_findings": ["hearing_vision"]}
    return {"student": _STUDENT, **found, "source": "clinician", "dated": dated}


def response_examples() -> dict[str, dict[str, Any]]:
    """By the name of the schema. The reference builds a list's example from that of its records."""
    day, moment, later = "2026-10-05", "2026-10-05T14:20:00Z", "2026-10-19"
    scored = STARTER.score(pattern := pattern_of(_TICKED))
    score = {"result": result(pattern, scored.level, scored.rule, 1), "unanswered": []}
    saved = {"version": 1, "saved_at": moment, "state": "finished", "answers": _ANSWERS, "impact": 2}
    saved |= {"result": score["result"], "given_how": "", "typed_by": None, "language": "en-gb"}
    checklist = {"id": 310, "student": _STUDENT, "source": "class", "school_class": _CLASS, "window": _WINDOW}
    checklist |= {"rater": _TEACHER, "rated_on": day, **saved, "set_aside": False, "place": None}
    case = {"id": _CASE, "student": _STUDENT, "origin": "flag", "checklist": 310, "state": "new"}
    case |= {"owner": _COUNSELLOR, "priority": 2, "priority_set": False, "due_on": later, "is_overdue": False}
    case |= {"opened_at": moment, "decided_at": None, "closed_at": None, "flag_removed": False}
    case |= {"has_news": False, "is_known": False, "setback": "", "version": 1}
    note = {"id": 58, "kind": "note", "summary": "Note", "text": _NOTE, "checklist": None, "by": _COUNSELLOR}
    recorded = {"recorded_by": _COUNSELLOR, "recorded_at": moment}
    return {
        "Score": score,
        "Scores": {"results": [score]},
        "Me": {"id": _TEACHER, "name": "Tess Harlow", "email": "tess@school.example", "roles": ["teacher"]}
        | {"can_change": False, "expires_at": moment},
        "School": {"id": _SCHOOL, "roster_id": "", "name": "Hillside Primary", "time_zone": "Europe/London"}
        | {"consent_mode": "opt_in", "teachers_see_results": True, "year_starts_month": 9}
        | {"parent_contact": "The school office"},
        "Class": {"id": _CLASS, "school": _SCHOOL, "name": "3 Maple", "roster_id": "", "is_active": True}
        | {"closed_on": None, "teachers": [{"teacher": _TEACHER, "kind": "class_teacher"}]},
        "Student": {
            "id": _STUDENT,
            "school": _SCHOOL,
            **_CHILD,
            "birth_date": "2019-02-14",
            "classes": [_CLASS],
        }
        | {"may_screen": True, "screening_consent": True, "training_consent": False}
        | {"is_active": True, "left_on": None},
        "ConsentRecorded": {"overruled": 0},
        "Window": {"id": _WINDOW, "school": _SCHOOL, "name": "Autumn", "opens_on": day, "closes_on": later}
        | {"mode": "whole_class", "every_class": True, "chosen_classes": []}
        | {"reminds_before_closing": True, "is_open": True},
        "Progress": {
            "results": [{"school_class": _CLASS, "students": 29, "answered": 11, "finished": False}]
        },
        "Checklist": checklist,
        "ChecklistWithHistory": checklist | {"revisions": [{"by": _TEACHER, **saved}]},
        "Case": case,
        "CaseWithHistory": case | {"events": [note | {"at": moment}]},
        "OutsideScore": {"id": 4, **_outside_score(day), **recorded},
        "Goal": {"id": _GOAL, "student": _STUDENT, "plan": 4, "wording": "Has a book open when we start"}
        | {
            "library_key": "",
            "baseline": 3,
            "target": 7,
            "rhythm": "weekly",
            "began_on": day,
            "ended_on": None,
        }
        | {"verdict": "too_few_ratings", "plan_verdict": "too_few_ratings"}
        | {"on_target": False, "last_rated_on": day},
        "ProgressRating": {"id": 96, "goal": _GOAL, "student": _STUDENT, "teacher": _TEACHER, "period": day}
        | {"days": 7, "value": 6, "absent": False, "plan_used": True, "version": 1, "saved_at": moment},
        "Outcome": {"id": 9, "case": _CASE, **_outcome(day), **recorded},
        "Error": {"error": "school: This field is required.", "code": "invalid"}
        | {"fields": {"school": "This field is required."}},
    }


def add_examples(document: dict[str, Any], today: date) -> None:
    requests, responses = request_examples(today), response_examples()
    for operations in document["paths"].values():
        for operation in operations.values():
            if example := requests.get(operation["operationId"]):
                operation["requestBody"]["content"]["application/json"]["example"] = example
    for name, example in responses.items():
        document["components"]["schemas"][name]["example"] = example
