from screening.models.rosters import RecordsJob, RosterJob
from tests.access.route import ADMIN, COUNSELLORS, Route

ROUTES = {
    **{f"rosters:{name}": Route(ADMIN) for name in ("upload", "export", "template")},
    **{f"past_records:{name}": Route(COUNSELLORS) for name in ("upload", "export", "template")},
    "rosters:job": Route(ADMIN, lambda world: {"job_id": RosterJob.objects.create(by=world.admin).pk}),
    "past_records:job": Route(
        {"counsellor"}, lambda world: {"job_id": RecordsJob.objects.create(by=world.counsellor).pk}
    ),
}
