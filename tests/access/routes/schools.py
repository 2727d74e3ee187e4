from datetime import timedelta

from screening.models.schools import SchoolLogo
from tests.access.route import ADMIN, STAFF, Route

SCHOOL = Route(ADMIN, lambda world: {"school_id": world.school.pk})
CLASS = Route(ADMIN, lambda world: {"class_id": world.school_class.pk})
STUDENT = Route(ADMIN, lambda world: {"student_id": world.student.pk})
WINDOW = Route(ADMIN, lambda world: {"window_id": world.window.pk})


def logo(world):
    SchoolLogo.objects.get_or_create(school=world.school, digest="0a", png=b"")
    return {"school_id": world.school.pk, "digest": "0a"}


def unused_window(world):
    day = world.window.closes_on + timedelta(30)
    window, _ = world.school.windows.get_or_create(name="Next term", opens_on=day, closes_on=day)
    return {"window_id": window.pk}


ROUTES = {
    "schools:logo": Route(STAFF, logo),
    **dict.fromkeys(
        ["setup:home", "schools:list", "schools:add", "schools:find", "schools:time_zone"], Route(ADMIN)
    ),
    **{
        f"schools:{name}": SCHOOL
        for name in ("school", "settings", "letterhead", "delete", "add_class", "students", "add_student")
    },
    "schools:languages": SCHOOL,
    **{f"schools:{name}": CLASS for name in ("class", "rename_class", "close_class", "add_teacher")},
    **{
        f"schools:{name}": STUDENT
        for name in ("student", "edit_student", "move", "transfer", "leave", "return")
    },
    "schools:remove_teacher": Route(
        ADMIN, lambda world: {**CLASS.arguments(world), "teacher_id": world.teacher.pk}
    ),
    "schools:leave_class": Route(ADMIN, lambda world: CLASS.arguments(world) | STUDENT.arguments(world)),
    **{f"windows:{name}": SCHOOL for name in ("school", "add", "new_year")},
    **{f"windows:{name}": WINDOW for name in ("window", "edit", "remind", "close")},
    "windows:delete": Route(ADMIN, unused_window),
}
