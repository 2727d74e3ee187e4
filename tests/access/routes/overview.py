from screening.totals.fixing import fix_closed_windows
from screening.windows.scheduling import close_now
from tests.access.route import COUNSELLORS, Route
from tests.access.routes.api import endpoint

READERS = COUNSELLORS | {"leader"}


def totals(world):
    close_now(world.admin, world.window)
    fix_closed_windows()
    return world.window.fixed_totals.get().pk


def with_totals(world):
    """So that the report has something to show."""
    totals(world)
    return {}


ROUTES = {
    "overview:home": Route(COUNSELLORS),
    "overview:report": Route(READERS, with_totals),
    "overview:issue": Route(READERS, with_totals),
    "api:totals": endpoint(READERS),
    "api:combined_totals": endpoint(READERS),
    "api:fixed_totals": endpoint({"counsellor", "leader"}, totals),
    "api:issue_totals": endpoint({"counsellor", "leader"}, totals),
}
