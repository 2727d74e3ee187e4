from tests.access.route import COUNSELLORS, Route
from tests.access.routes.casework import COUNSELLOR, case
from tests.access.routes.checklists import own_class

ROUTES = {
    "paper:home": Route(COUNSELLORS),
    "paper:class": Route(
        {"teacher", "counsellor", "admin"}, lambda world: {"class_id": world.school_class.pk}
    ),
    "paper:form": Route({"counsellor"}, lambda world: {"school_id": world.school.pk}),
    "paper:case_form": Route(COUNSELLOR, case),
    "paper:type_class": Route(COUNSELLOR, own_class),
    "paper:type_home": Route(COUNSELLOR, case),
    "paper:type_school": Route(COUNSELLOR, case),
}
