from tests.access.route import ADMIN, Route

ROUTES = {f"backups:{name}": Route(ADMIN) for name in ("home", "new_key", "type_key", "second_folder")}
