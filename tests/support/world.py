"""A small installation for tests, with an outsider at hand for each role."""

from datetime import date, timedelta
from itertools import count

from django.utils import timezone

from rules.items import pattern_of
from screening.checklists.saving import save_class_row
from screening.models.accounts import User
from screening.models.answers import Answers, State
from screening.models.checklists import Checklist
from screening.models.schools import Enrolment, School, SchoolClass, Student, Teaching
from screening.models.windows import Window

PASSWORD = "correct-horse-battery"
FLAGGED = ("careless", "sustain", "listen", "instructions", "organise", "distracted")


class World:
    """Oak has `school_class` with `students`, and `other_class`. Elm is the other school."""

    def __init__(self):
        self._numbers = count(1)
        self.school = School.objects.create(name="Oak Primary", consent_mode="opt_out")
        self.other_school = School.objects.create(name="Elm Primary", consent_mode="opt_out")
        self.school_class = SchoolClass.objects.create(school=self.school, name="3A")
        self.other_class = SchoolClass.objects.create(school=self.school, name="4B")
        today = timezone.localdate()
        self.window = Window.objects.create(
            school=self.school,
            name="This term",
            opens_on=today - timedelta(7),
            closes_on=today + timedelta(21),
        )
        self.teacher = self.staff("teacher", teaches=self.school_class)
        self.other_teacher = self.staff("other_teacher", teaches=self.other_class)
        self.counsellor = self.staff("counsellor", counsels=self.school)
        self.other_counsellor = self.staff("other_counsellor", counsels=self.other_school)
        self.admin = self.staff("admin", is_admin=True)
        names = [("Zuri", "Abara"), ("Milo", "Brennan"), ("Ines", "Castillo")]
        self.students = [self.add_student(*name) for name in names]
        self.student = self.students[0]

    def staff(self, handle, teaches=None, counsels=None, **fields):
        name = handle.replace("_", " ").title()
        user = User.objects.create_user(f"{handle}@example.org", name, PASSWORD, **fields)
        if teaches:
            Teaching.objects.create(teacher=user, school_class=teaches)
        if counsels:
            user.counselled_schools.add(counsels)
        return user

    def add_student(self, given_name="Pupil", family_name=None, school_class=None, **fields):
        number = next(self._numbers)
        school_class = school_class or self.school_class
        born = date(timezone.localdate().year - 9, 3, 14)
        student = Student.objects.create(
            school=school_class.school,
            given_name=given_name,
            family_name=family_name or f"Number{number:04}",
            **{"roster_id": f"{number:05}", "birth_date": born, "sex": "F", "year_group": "3", **fields},
        )
        Enrolment.objects.create(student=student, school_class=school_class)
        return student

    def rate(
        self,
        student,
        ticks=(),
        state=State.FINISHED,
        teacher=None,
        school_class=None,
        window=None,
        impact=None,
    ):
        """Save a row as a teacher would. `ticks` is item keys or a pattern."""
        place = {"school_class": school_class or self.school_class, "window": window or self.window}
        saved = Checklist.objects.filter(student=student, **place).first()
        answers = Answers.ticked(ticks if isinstance(ticks, int) else pattern_of(ticks), state, impact)
        version = saved.version if saved else 0
        return save_class_row(
            teacher or self.teacher, student_id=student.pk, answers=answers, version=version, **place
        )

    def flag(self, student=None):
        """The open case of a student whom the teacher has just flagged."""
        student = student or self.student
        self.rate(student, FLAGGED)
        return student.cases.get(closed_at=None)
