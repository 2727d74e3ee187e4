from tests.access.route import ADMIN, Route

ROUTES = {
    "windows:reopen": Route(ADMIN, lambda world: {"window_id": world.window.pk}),
}
