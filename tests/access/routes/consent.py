from screening.consent.letters import make_letters
from screening.consent.notice import wording_now
from tests.access.route import ADMIN, PUBLIC, Route
from tests.access.routes.schools import CLASS, SCHOOL, STUDENT


def letter(world):
    return make_letters(world.admin, [(world.student, None)])[0]


ROUTES = {
    **{
        f"consent:{name}": SCHOOL
        for name in ("school", "listed", "letters", "birth_date", "notice", "edit_notice")
    },
    "consent:wording": Route(ADMIN, lambda world: {"wording_id": wording_now(world.school, "en-gb").pk}),
    "consent:cancel": Route(ADMIN, lambda world: {"letter_id": letter(world).row.pk}),
    "consent:class": CLASS,
    "consent:rest": CLASS,
    "consent:student": STUDENT,
    "consent:keep_no": Route(ADMIN, lambda world: STUDENT.arguments(world) | {"last_seen": 1}),
    "parents:code": Route(PUBLIC),
    **dict.fromkeys(
        ["parents:question", "parents:thanks"], Route(PUBLIC, lambda world: {"key": letter(world).token})
    ),
}
