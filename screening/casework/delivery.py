"""Whether what a counsellor sends a teacher can be seen: being on a roster is not being able to sign in."""

from screening.models.accounts import User
from screening.models.event_kinds import OBSTACLES


def why_unreachable(teacher: User) -> str:
    """Empty for someone who can sign in."""
    return OBSTACLES.get(teacher.standing, "")


def name_with_obstacle(teacher: User) -> str:
    why = why_unreachable(teacher)
    return f"{teacher.name} ({why.lower()})" if why else teacher.name
