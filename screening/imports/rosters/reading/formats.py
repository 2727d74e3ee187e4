"""The bundle formats, as data: which file holds what, under which column names."""

from dataclasses import dataclass, field
from enum import Enum, auto

STUDENT_ROLES = frozenset({"student", "pupil", "learner"})
TEACHER_ROLES = frozenset({"teacher", "professor", "lecturer", "instructor", "faculty", "substitute"})


class Kind(Enum):
    SCHOOLS = auto()
    PEOPLE = auto()
    ROLES = auto()
    DEMOGRAPHICS = auto()
    CLASSES = auto()
    ENROLMENTS = auto()


@dataclass(frozen=True)
class Part:
    """One file. Each field has its comma-separated column names; the `needed` ones must be there."""

    file: str
    kind: Kind
    needed: dict[str, str]
    optional: dict[str, str] = field(default_factory=dict)
    # The role of everyone in a file that has no column for it.
    role: str = ""
    required: bool = False

    @property
    def names(self) -> dict[str, list[str]]:
        return {key: names.split(",") for key, names in (self.needed | self.optional).items()}


@dataclass(frozen=True)
class Format:
    name: str
    parts: tuple[Part, ...]


_ID = {"id": "sourcedId"}
_STATUS = {"status": "status"}
_ONE_ROSTER_PARTS = (
    Part("orgs.csv", Kind.SCHOOLS, _ID | {"name": "name"}, required=True),
    Part(
        "users.csv",
        Kind.PEOPLE,
        _ID | {"given_name": "givenName", "family_name": "familyName"},
        _STATUS
        | {
            "role": "role",
            "school": "orgSourcedIds,primaryOrgSourcedId",
            "year_group": "grades,grade",
            "email": "email",
            "username": "username",
        },
        required=True,
    ),
    Part(
        "roles.csv",
        Kind.ROLES,
        {"id": "userSourcedId", "role": "role", "school": "orgSourcedId"},
        _STATUS | {"year_group": "grade", "ends": "endDate,roleEndDate"},
    ),
    Part(
        "demographics.csv",
        Kind.DEMOGRAPHICS,
        {"id": "userSourcedId,sourcedId"},
        _STATUS | {"birth_date": "birthDate", "sex": "sex"},
    ),
    Part(
        "classes.csv",
        Kind.CLASSES,
        _ID | {"name": "title", "school": "schoolSourcedId,orgSourcedId"},
        _STATUS | {"code": "classCode,code"},
    ),
    Part(
        "enrollments.csv",
        Kind.ENROLMENTS,
        {"class": "classSourcedId", "id": "userSourcedId", "role": "role"},
        _STATUS | {"school": "schoolSourcedId", "ends": "endDate", "primary": "primary"},
    ),
)
ONE_ROSTER = Format("OneRoster", _ONE_ROSTER_PARTS)
# This is OneRoster without a manifest or statuses, and with a few columns renamed.
SDS_2_NAME = "School Data Sync 2"

_CLEVER_NAMES = {"school": "School_id", "given_name": "First_name", "family_name": "Last_name"}
CLEVER = Format(
    "Clever",
    (
        Part("schools.csv", Kind.SCHOOLS, {"id": "School_id", "name": "School_name"}, required=True),
        Part(
            "students.csv",
            Kind.PEOPLE,
            {"id": "Student_id"} | _CLEVER_NAMES,
            {"year_group": "Grade", "sex": "Gender", "birth_date": "DOB"},
            role="student",
            required=True,
        ),
        Part(
            "teachers.csv",
            Kind.PEOPLE,
            {"id": "Teacher_id"} | _CLEVER_NAMES,
            {"email": "Teacher_email", "username": "Username"},
            role="teacher",
        ),
        Part(
            "sections.csv",
            Kind.CLASSES,
            {"id": "Section_id", "school": "School_id"},
            {
                "name": "Name",
                "course": "Course_name",
                "code": "Section_number,Period",
                "teacher_1": "Teacher_id",
            }
            | {f"teacher_{number}": f"Teacher_{number}_id" for number in range(2, 11)},
        ),
        Part(
            "enrollments.csv",
            Kind.ENROLMENTS,
            {"class": "Section_id", "id": "Student_id"},
            {"school": "School_id"},
            role="student",
        ),
    ),
)

_SDS_PERSON = {"id": "SIS ID", "school": "School SIS ID"}
_SDS_NAMES = _STATUS | {"given_name": "First Name", "family_name": "Last Name"}
_SDS_ENROLMENT = {"class": "Section SIS ID", "id": "SIS ID"}
SDS_1 = Format(
    "School Data Sync 1",
    (
        Part("School.csv", Kind.SCHOOLS, {"id": "SIS ID", "name": "Name"}, required=True),
        Part(
            "Student.csv",
            Kind.PEOPLE,
            _SDS_PERSON,
            _SDS_NAMES | {"year_group": "Grade", "birth_date": "Birthdate", "sex": "Gender"},
            role="student",
            required=True,
        ),
        Part(
            "Teacher.csv",
            Kind.PEOPLE,
            _SDS_PERSON,
            _SDS_NAMES | {"email": "Secondary Email", "username": "Username"},
            role="teacher",
        ),
        Part(
            "Section.csv",
            Kind.CLASSES,
            _SDS_PERSON | {"name": "Section Name"},
            _STATUS | {"code": "Section Number"},
        ),
        Part("StudentEnrollment.csv", Kind.ENROLMENTS, _SDS_ENROLMENT, role="student"),
        Part("TeacherRoster.csv", Kind.ENROLMENTS, _SDS_ENROLMENT, role="teacher"),
    ),
)

FORMATS = (ONE_ROSTER, CLEVER, SDS_1)
MANIFEST = "manifest.csv"
KNOWN_FILES = frozenset({MANIFEST, *(part.file.lower() for each in FORMATS for part in each.parts)})
