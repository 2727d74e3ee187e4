"""Whether what a counsellor sends a teacher can be seen: being on a roster is not being able to sign in."""

from screening.models.accounts import Standing, User

_NOT_SIGNED_IN = {
    Standing.NOT_INVITED: "Not invited",
    Standing.EXPIRED: "Invitation expired",
    Standing.INVITED: "Has never signed in",
    Standing.LEFT: "Has left",
}


def why_unreachable(teacher: User) -> str:
    """Empty for someone who can sign in."""
    return _NOT_SIGNED_IN.get(teacher.standing, "")


def name_with_obstacle(teacher: User) -> str:
    why = why_unreachable(teacher)
    return f"{teacher.name} ({why.lower()})" if why else teacher.name
