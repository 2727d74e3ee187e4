from screening.models.families import ParentAddress
from tests.access.route import ADMIN, Route
from tests.access.routes.casework import student


def school(world):
    world.school.stores_addresses = True
    world.school.save()
    return {"school_id": world.school.pk}


def address(world):
    school(world)
    stored = ParentAddress.objects.create(student=world.student, address="m@example.org", state="typed")
    return {**student(world), "address_id": stored.pk}


ROUTES = {
    "families:emails": Route(ADMIN, school),
    "families:turn_on": Route(ADMIN, school),
    "families:turn_off": Route(ADMIN, school),
    "families:language": Route(ADMIN, student),
    "families:add": Route(ADMIN, student),
    "families:change": Route(ADMIN, address),
}
