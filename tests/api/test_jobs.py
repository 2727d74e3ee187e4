"""Whole jobs, done through the API alone."""

from datetime import timedelta

from django.utils import timezone

from screening.jobs.running import run_here
from screening.models.answers import State
from screening.models.checklists import Checklist
from screening.models.training import TrainingRun
from tests.support.api import Api, answers
from tests.support.world import FLAGGED


def row(world, student=None, **fields):
    student = student or world.student
    return {"school_class": world.school_class.pk, "window": world.window.pk, "student": student.pk, **fields}


def test_from_a_new_school_to_a_scored_checklist(world):
    admin, teacher, today = Api(world.admin), Api(world.teacher), timezone.localdate()
    school = admin.post("schools/", {"name": "Yew", "consent_mode": "opt_in"}, 201)["id"]
    school_class = admin.post("classes/", {"school": school, "name": "1A"}, 201)["id"]
    admin.post(f"classes/{school_class}/add-teacher/", {"teacher": world.teacher.pk})
    new = {"school": school, "school_class": school_class, "given_name": "Noor", "roster_id": "000123"}
    student = admin.post("students/", new, 201)
    assert (student["roster_id"], student["classes"], student["may_screen"]) == (
        "000123",
        [school_class],
        False,
    )
    assert "this ID" in admin.post("students/", new, 422)["error"]
    dates = {"opens_on": str(today), "closes_on": str(today + timedelta(9))}
    admin.post("windows/", {"school": school, "name": "Spring", **dates}, 201)

    [window] = teacher.ids(f"windows/?school_class={school_class}&is_open=true")
    saving = {"school_class": school_class, "window": window, "student": student["id"], "answers": answers()}
    assert "no consent" in teacher.post("checklists/", saving, 422)["error"]
    assert teacher.ids("students/?may_screen=false") == [student["id"]]
    consent = {"students": [student["id"]], "screening": True, "training": False}
    assert admin.post("consent/", consent, 201) == {"overruled": 0}
    assert teacher.post("checklists/", saving)["result"]["level"] == "no_concern"
    assert admin.get(f"windows/{window}/progress/")["results"] == [
        {"school_class": school_class, "students": 1, "answered": 1, "finished": True}
    ]
    admin.post(f"windows/{window}/close/")
    assert "not open" in teacher.post("checklists/", saving | {"version": 1}, 422)["error"]


def test_checklists_are_filtered_by_state_source_and_time_of_saving(world):
    by_state = {state.value: world.rate(world.add_student(), 1, state) for state in State}
    imported = world.rate(world.add_student())
    Checklist.objects.filter(pk=imported.pk).update(source="imported", saved_at="2100-01-02T00:00Z")
    api = Api(world.counsellor)
    for state, checklist in by_state.items():
        assert api.ids(f"checklists/?state={state}&source=class") == [checklist.pk]
    assert api.ids("checklists/?state=finished") == [by_state["finished"].pk, imported.pk]
    assert api.ids("checklists/?source=imported") == [imported.pk]
    assert api.ids("checklists/?saved_after=2100-01-01T00:00Z") == [imported.pk]
    assert api.ids("checklists/?source=parent") == []


def test_corrections_keep_history_and_a_stale_one_conflicts(world):
    api = Api(world.teacher)
    first = api.post("checklists/", row(world, answers={"listen": "yes", "talks": "no"}))
    assert (first["state"], first["result"]) == ("unfinished", None)
    assert {key: each for key, each in first["answers"].items() if each is not None} == {
        "listen": True,
        "talks": False,
    }
    flagging = row(world, answers=answers(*FLAGGED), version=1)
    assert api.post("checklists/", flagging) == api.post("checklists/", flagging)
    assert api.post("checklists/", row(world, answers=answers(), version=1), 409)["version"] == 2
    assert api.post("checklists/", row(world, not_known=True, version=2))["state"] == "not_known"
    history = api.get(f"checklists/{first['id']}/")["revisions"]
    assert [each["result"] and each["result"]["level"] for each in history] == [None, "review", None]
    assert world.student.cases.get().state == "withdrawn"


def test_a_row_must_say_one_thing(world):
    api = Api(world.teacher)
    for fields in ({}, {"answers": {}}, {"version": 1}, {"answers": {"listen": 1}, "not_known": True}):
        assert list(api.post("checklists/", row(world, **fields), 400)["fields"]) == ["answers"]


def test_from_a_flag_to_new_rules(world):
    counsellor, admin = Api(world.counsellor), Api(world.admin)
    Api(world.teacher).post("checklists/", row(world, answers=answers(*FLAGGED)))
    [case] = counsellor.get("cases/?is_open=true")["results"]
    address = f"cases/{case['id']}/"
    [owner] = counsellor.ids(f"staff/?counsellor_at={world.school.pk}")
    assert counsellor.patch(address, {"owner": owner})["due_on"] == case["due_on"]
    assert counsellor.patch(address, {"priority": 1})["owner"] == owner
    counsellor.post(f"{address}notes/", {"text": "Met the teacher."})
    counsellor.post(f"{address}decide/", {"state": "closed", "version": case["version"]}, 409)
    closed = counsellor.post(f"{address}decide/", {"state": "closed", "reason": "Assessed."})
    assert [each["text"] for each in closed["events"] if each["text"]] == ["Met the teacher.", "Assessed."]
    assert counsellor.ids("cases/?is_open=true") == []
    assert counsellor.post(f"{address}reopen/")["state"] == "gathering"
    finding = {
        "student": world.student.pk,
        "confirmed": True,
        "source": "clinician",
        "dated": case["opened_at"][:10],
    }
    outcome = counsellor.post("outcomes/", finding, 201)
    assert outcome["case"] == case["id"]

    run = admin.post("training-runs/", {}, 202)
    assert admin.post("training-runs/", {}, 202)["id"] == run["id"]
    run_here(TrainingRun.objects.get())
    version = admin.get(f"training-runs/{run['id']}/")["rule_set"]
    assert admin.get(f"rule-sets/{version}/")["report"]["provisional"]
    trial = {"answers": answers(), "rule_set": version}
    assert admin.post("score/", trial)["result"]["rule_set"] == version
    counsellor.post("score/", trial, 404)
    admin.post(f"rule-sets/{version}/activate/", {"replacing": 7}, 409)
    assert admin.post(f"rule-sets/{version}/activate/", {"replacing": 1})["is_active"]
    assert counsellor.post("score/", {"answers": answers()})["result"]["rule_set"] == version
    assert counsellor.get(f"checklists/{case['checklist']}/")["result"]["rule_set"] == 1
    counsellor.call("delete", f"outcomes/{outcome['id']}/", status=204)
    assert counsellor.ids("outcomes/") == []


def test_a_rule_file_goes_out_and_comes_back_unless_it_is_unsafe(world):
    api = Api(world.admin)
    rule_file = api.get("rule-sets/1/export/")
    assert api.post("rule-sets/", rule_file, 201)["version"] == 2
    assert [each["version"] for each in api.get("rule-sets/?is_active=false")["results"]] == [2]
    assert "not safe" in api.post("rule-sets/", rule_file | {"rules": rule_file["rules"][:1]}, 422)["error"]


def test_a_student_moves_leaves_and_comes_back(world):
    api, address = Api(world.admin), f"students/{world.student.pk}/"
    own, other = world.school_class.pk, world.other_class.pk
    changed = api.patch(address, {"year_group": "4"})
    assert (changed["year_group"], changed["roster_id"]) == ("4", world.student.roster_id)
    assert api.post(f"{address}join-class/", {"school_class": other, "keep_others": True})["classes"] == [
        own,
        other,
    ]
    assert api.post(f"{address}leave-class/", {"school_class": own})["classes"] == [other]
    assert not api.post(f"{address}leave/")["is_active"]
    assert api.post(f"{address}come-back/", {"school_class": own})["classes"] == [own]
    assert api.post(f"{address}transfer/", {"school": world.other_school.pk})["classes"] == []
    api.post(f"{address}join-class/", {"school_class": own}, 422)
    Api(world.counsellor).get(address, 404)


def test_a_window_keeps_what_a_change_leaves_out(world):
    api, address = Api(world.admin), f"windows/{world.window.pk}/"
    api.patch(address, {"chosen_classes": [world.other_class.pk]})
    window = api.patch(address, {"mode": "concern_only"})
    assert (window["every_class"], window["chosen_classes"]) == (False, [world.other_class.pk])
    Api(world.teacher).get(address, 404)
    Api(world.other_teacher).post(f"{address}sign-off/", {"school_class": world.other_class.pk}, 204)
    [progress] = api.get(f"{address}progress/")["results"]
    assert (progress["finished"], progress["answered"]) == (True, None)


def test_consent_for_an_unknown_student_records_nothing(world):
    api = Api(world.admin)
    api.post("consent/", {"students": [world.student.pk, 10**9], "screening": False, "training": False}, 404)
    assert api.ids("consent/") == []


def test_a_class_is_not_marked_as_finished_over_unfinished_ticks(world):
    api, window = Api(world.teacher), f"windows/{world.window.pk}"
    finished = {"school_class": world.school_class.pk}
    assert "students of concern" in api.post(f"{window}/sign-off/", finished, 422)["error"]
    world.window.mode = "concern_only"
    world.window.save()
    api.post("checklists/", row(world, answers={"listen": "yes"}))
    assert "not finished" in api.post(f"{window}/sign-off/", finished, 422)["error"]
    api.post("checklists/", row(world, answers=answers("listen"), version=1))
    api.post(f"{window}/sign-off/", finished, 204)
    assert api.get(f"{window}/progress/")["results"][0]["finished"]
