"""Which of a service's guardians are fetched: those of students whose school stores their addresses."""

from collections.abc import Collection, Iterable, Mapping

from screening.models.schools import School
from screening.schools.names import place_key


def storing_orgs(schools: Collection[School], orgs: Iterable[tuple[str, ...]]) -> set[str]:
    """The IDs of these schools, from each org's ID and name."""
    ids, names = {each.roster_id for each in schools}, {place_key(each.name) for each in schools}
    return {own_id for own_id, name in orgs if own_id in ids or place_key(name) in names}


def wanted_guardians(students: Mapping[str, set[str]], guardians: Mapping[str, set[str]]) -> set[str]:
    """Each is given with its agents. A service may link the two from either side."""
    named = set().union(*students.values())
    return {
        own_id for own_id, agents in guardians.items() if own_id in named or not agents.isdisjoint(students)
    }
