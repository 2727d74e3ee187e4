from tests.access.route import ADMIN, COUNSELLORS, Route


def student(world):
    return {"student_id": world.student.pk}


ROUTES = {
    "audit:log": Route(ADMIN | COUNSELLORS),
    "privacy:home": Route(ADMIN),
    "privacy:retention": Route(ADMIN),
    "privacy:hold": Route(ADMIN, student),
    "privacy:lift_hold": Route(ADMIN, student),
    "privacy:erase": Route(ADMIN, student),
    "privacy:choose_other": Route(ADMIN, student),
    "privacy:merge": Route(ADMIN, lambda world: student(world) | {"other_id": world.students[1].pk}),
    "privacy:record": Route({"counsellor"}, student),
    "privacy:record_json": Route({"counsellor"}, student),
}
