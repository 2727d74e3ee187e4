from screening.casework.progress.periods import Period, Span
from screening.models.progress import Holiday
from tests.access.route import TEACHERS, Route
from tests.support.api import token_headers
from tests.support.ratings import planned, rate_goals

AT_THE_SCHOOL = TEACHERS | {"counsellor", "admin"}


def with_a_plan(world):
    planned(world)
    return {}


def this_week(world):
    planned(world)
    return {"unit": "week", "day": str(Period.containing(world.school.today(), Span.WEEK).first_day)}


def holiday(world):
    day = world.school.today()
    return {
        "holiday_id": Holiday.objects.create(
            school=world.school, first_day=day, last_day=day, added_by=world.admin
        ).pk
    }


ROUTES = {
    "ratings:rate": Route(TEACHERS, with_a_plan),
    "ratings:reminders": Route(TEACHERS),
    "ratings:period": Route(TEACHERS, this_week),
    "ratings:versions": Route(TEACHERS, this_week),
    "ratings:row": Route({"teacher"}, lambda world: {**this_week(world), "student_id": world.student.pk}),
    "ratings:holidays": Route(AT_THE_SCHOOL, lambda world: {"school_id": world.school.pk}),
    "ratings:remove_holiday": Route(AT_THE_SCHOOL, holiday),
    "api:progress_ratings": Route(TEACHERS | {"counsellor", "other_counsellor"}, headers=token_headers),
    "api:progress_rating": Route(
        {"teacher", "counsellor"},
        lambda world: {"id": rate_goals(world, planned(world), 5, 6)[0].pk},
        token_headers,
    ),
}
