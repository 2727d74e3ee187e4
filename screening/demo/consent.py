"""The fictional school's consent letters, and a few replies."""

from random import Random

from screening.consent.letters import letters_to_print
from screening.consent.replies import answer_online, enter_slip
from screening.demo.children import GIRLS
from screening.models.accounts import User
from screening.models.schools import School


def answer_letters(admin: User, school: School, random: Random) -> None:
    """Two parents disagree. No reply is for a child with a case, or stops anyone being rated."""
    letters = letters_to_print(admin, school, list(school.students.order_by("pk")))
    with_case = set(school.students.exclude(cases=None).values_list("pk", flat=True))
    disputed, *others = random.sample(
        [each.row for each in letters if each.row.student_id not in with_case], 25
    )
    for letter in others[:6]:
        enter_slip(admin, letter.student_id, "both")
    said = [(each, "both", random.choice(GIRLS.split()), "mother") for each in (*others[6:], disputed)]
    for letter, answer, name, relationship in [*said, (disputed, "screening", "Daniel", "father")]:
        assert letter.wording
        answer_online(letter, answer, f"{name} {letter.student.family_name}", relationship, letter.wording)
