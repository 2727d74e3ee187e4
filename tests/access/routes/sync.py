from screening.models.sync import SyncImport
from tests.access.route import ADMIN, Route

ROUTES = {
    **{f"sync:{name}": Route(ADMIN) for name in ("home", "settings", "remove")},
    "sync:preview": Route(ADMIN, lambda world: {"run_id": 1}),
    "sync:job": Route(ADMIN, lambda world: {"job_id": SyncImport.objects.create(by=world.admin).pk}),
}
