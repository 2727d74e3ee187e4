from screening.models.training import TrainingRun
from tests.access.route import ADMIN, COUNSELLORS, Route

_READERS = ADMIN | COUNSELLORS
_EVIDENCE = ("trade_off", "tree", "dependencies", "findings", "model_card")


def _starter(world):
    return {"version": 1}


ROUTES = {
    **{f"training:{name}": Route(_READERS) for name in ("home", "history")},
    **{f"training:{name}": Route(_READERS, _starter) for name in ("version", "try", "paper_rules")},
    **{f"training:{name}": Route(ADMIN) for name in ("retrain", "settings", "import")},
    **{f"training:{name}": Route(ADMIN, _starter) for name in (*_EVIDENCE, "activate", "export")},
    "training:run": Route(
        ADMIN, lambda world: {"run_id": TrainingRun.objects.create(min_specificity=0.9).pk}
    ),
}
