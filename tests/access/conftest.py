import pytest


@pytest.fixture
def world(world):
    world.no_role = world.staff("no_role")
    world.leader = world.staff("leader")
    world.leader.led_schools.add(world.school)
    return world
