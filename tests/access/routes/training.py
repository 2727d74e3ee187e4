from screening.models.training import TrainingRun
from tests.access.route import ADMIN, Route

_PAGES = ("home", "retrain", "settings", "history", "import")
_OF_A_VERSION = ("version", "trade_off", "tree", "dependencies", "try", "model_card", "paper_rules")

ROUTES = {
    **{f"training:{name}": Route(ADMIN) for name in _PAGES},
    **{
        f"training:{name}": Route(ADMIN, lambda world: {"version": 1})
        for name in (*_OF_A_VERSION, "findings", "activate", "export")
    },
    "training:run": Route(
        ADMIN, lambda world: {"run_id": TrainingRun.objects.create(min_specificity=0.9).pk}
    ),
}
