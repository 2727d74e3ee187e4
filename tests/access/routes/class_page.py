from screening.checklists.newcomers import add_newcomer
from screening.models.schools import Student
from tests.access.route import Route
from tests.access.routes.checklists import own_class


def newcomer_without_consent(world):
    world.school.consent_mode = "opt_in"
    world.school.save()
    student = Student(school=world.school, given_name="Noor")
    add_newcomer(world.teacher, world.school_class, student, different_child=True)
    return {**own_class(world), "student_id": student.pk}


ROUTES = {
    "checklists:versions": Route({"teacher"}, own_class),
    "checklists:parents_yes": Route({"teacher"}, newcomer_without_consent),
}
