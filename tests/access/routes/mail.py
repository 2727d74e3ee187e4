from tests.access.route import ADMIN, Route

ROUTES = {f"mail:{name}": Route(ADMIN) for name in ("home", "choose", "google", "microsoft", "other", "off")}
