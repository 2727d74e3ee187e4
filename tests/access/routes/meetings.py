from screening.casework.meetings import actions, planning
from tests.access.route import COUNSELLORS, Route

COUNSELLOR = {"counsellor"}


def on_agenda(world):
    case = world.flag()
    (held,) = planning.put_on_agenda(world.counsellor, [case.pk], world.school.today())
    return {"meeting_id": held.pk, "case_id": case.pk}


def meeting(world):
    return {"meeting_id": on_agenda(world)["meeting_id"]}


def action(world):
    due = world.window.opens_on
    return {"action_id": actions.add(world.counsellor, world.flag(), "Call home", due, world.teacher).pk}


ROUTES = {
    "meetings:list": Route(COUNSELLORS, lambda world: action(world) and {}),
    "meetings:pick": Route(COUNSELLORS),
    **{f"meetings:{name}": Route(COUNSELLOR, meeting) for name in ("meeting", "agenda", "move", "cancel")},
    "meetings:take_off": Route(COUNSELLOR, on_agenda),
    "meetings:agree_action": Route(COUNSELLOR, on_agenda),
    "meetings:add_action": Route(COUNSELLOR, lambda world: {"case_id": world.flag().pk}),
    "meetings:change_action": Route(COUNSELLOR, action),
    "meetings:remove_action": Route(COUNSELLOR, action),
    "meetings:mark_action": Route({"counsellor", "teacher"}, action),
}
