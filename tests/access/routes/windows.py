from tests.access.route import ADMIN, STAFF, Route
from tests.access.routes.api import teachers_token

ROUTES = {
    "windows:reopen": Route(ADMIN, lambda world: {"window_id": world.window.pk}),
    "windows:check_new_year": Route(ADMIN, lambda world: {"school_id": world.school.pk}),
    "staff:notices": Route(STAFF),
    "staff:revoke_token": Route(ADMIN, lambda world: {"user_id": world.teacher.pk, **teachers_token(world)}),
}
