from rules import store
from screening.accounts.tokens import make_token
from screening.casework.outcomes import record_outcome
from screening.training.runs import retrain
from tests.access.route import ADMIN, COUNSELLORS, PUBLIC, STAFF, TEACHERS, Route
from tests.access.routes.casework import outside_score
from tests.support.api import token_headers
from tests.support.full_forms import answer_in_full
from tests.support.plans import save_plan

WITH_A_ROLE = STAFF - {"no_role", "leader"}
AT_THE_SCHOOL = TEACHERS | {"counsellor", "admin"}
WITH_THE_CLASS = {"teacher", "counsellor", "admin"}


def endpoint(allowed, record=None):
    return Route(allowed, lambda world: {"id": record(world)} if record else {}, token_headers)


def school_class(world):
    return world.school_class.pk


def student(world):
    return world.student.pk


def window(world):
    return world.window.pk


def case(world):
    return world.flag().pk


def outcome(world):
    return record_outcome(world.counsellor, world.student, True, "clinician", world.window.opens_on).pk


def rule_set(world):
    return store.active_version()


def teachers_token(world):
    make_token(world.teacher, "Sync", 30, can_change=False)
    return {"token_id": world.teacher.api_tokens.get().pk}


def goal(world):
    return save_plan(world.counsellor, world.flag()).goals.get().pk


ROUTES = {
    "api:index": Route(PUBLIC),
    "api:schema": Route(PUBLIC),
    "api:docs": Route(PUBLIC),
    "api:tokens": Route(STAFF),
    "api:new_token": Route(STAFF),
    "api:revoke_token": Route({"teacher"}, teachers_token),
    "api:unknown": Route(set(), lambda world: {"address": "students"}, token_headers),
    "api:me": endpoint(STAFF),
    "api:items": endpoint(STAFF),
    "api:staff": endpoint(COUNSELLORS | ADMIN),
    "api:score": endpoint(WITH_A_ROLE),
    "api:score_batch": endpoint(WITH_A_ROLE),
    "api:schools": endpoint(WITH_A_ROLE),
    "api:school": endpoint(AT_THE_SCHOOL, lambda world: world.school.pk),
    "api:classes": endpoint(WITH_A_ROLE),
    "api:class": endpoint(WITH_THE_CLASS, school_class),
    "api:add_teacher": endpoint(ADMIN, school_class),
    "api:remove_teacher": endpoint(ADMIN, school_class),
    "api:close_class": endpoint(ADMIN, school_class),
    "api:students": endpoint(WITH_A_ROLE),
    "api:find_students": endpoint(WITH_A_ROLE),
    "api:student": endpoint(WITH_THE_CLASS, student),
    "api:join_class": endpoint(ADMIN, student),
    "api:leave_class": endpoint(ADMIN, student),
    "api:transfer": endpoint(ADMIN, student),
    "api:leave": endpoint(ADMIN, student),
    "api:merge": endpoint(ADMIN, student),
    "api:come_back": endpoint(ADMIN, student),
    "api:consent": endpoint(ADMIN),
    "api:windows": endpoint(WITH_A_ROLE),
    "api:window": endpoint(AT_THE_SCHOOL, window),
    "api:progress": endpoint(AT_THE_SCHOOL, window),
    "api:sign_off": endpoint(TEACHERS, window),
    "api:close_window": endpoint(ADMIN, window),
    "api:checklists": endpoint(TEACHERS | COUNSELLORS),
    "api:checklist": endpoint({"teacher", "counsellor"}, lambda world: world.rate(world.student).pk),
    "api:cases": endpoint(COUNSELLORS),
    "api:case": endpoint({"counsellor"}, case),
    "api:add_note": endpoint({"counsellor"}, case),
    "api:decide": endpoint({"counsellor"}, case),
    "api:reopen": endpoint({"counsellor"}, case),
    "api:concerns": endpoint(TEACHERS | COUNSELLORS),
    "api:full_forms": endpoint(COUNSELLORS),
    "api:full_form": endpoint({"counsellor"}, lambda world: answer_in_full(world, world.flag()).pk),
    "api:outside_scores": endpoint(COUNSELLORS),
    "api:outside_score": endpoint({"counsellor"}, outside_score),
    "api:goals": endpoint(TEACHERS | COUNSELLORS),
    "api:goal": endpoint({"teacher", "counsellor"}, goal),
    "api:end_goal": endpoint({"counsellor"}, goal),
    "api:outcomes": endpoint(COUNSELLORS),
    "api:outcome": endpoint({"counsellor"}, outcome),
    "api:training_runs": endpoint(ADMIN),
    "api:training_run": endpoint(ADMIN, lambda world: retrain(world.admin).pk),
    "api:rule_sets": endpoint(ADMIN),
    "api:rule_set": endpoint(ADMIN, rule_set),
    "api:export_rule_set": endpoint(ADMIN, rule_set),
    "api:activate": endpoint(ADMIN, rule_set),
}
