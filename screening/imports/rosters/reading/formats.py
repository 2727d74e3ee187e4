"""The bundle formats, as data: which file holds what, under which column names.

"ends" is the first day without an enrolment, role or term, and "last_day" the last day with it.
"""

from dataclasses import dataclass, field
from enum import Enum, auto

STUDENT_ROLES = frozenset({"student", "pupil", "learner"})
TEACHER_ROLES = frozenset({"teacher", "professor", "lecturer", "instructor", "faculty", "substitute"})
GUARDIAN_ROLES = frozenset({"parent", "guardian"})
# A fault in one of these costs its row, and in any other only the cell.
DECISIVE = frozenset({"id", "class", "school", "role", "status", "given_name", "family_name"})


class Kind(Enum):
    SCHOOLS = auto()
    TERMS = auto()
    PEOPLE = auto()
    ROLES = auto()
    DEMOGRAPHICS = auto()
    CLASSES = auto()
    ENROLMENTS = auto()


@dataclass(frozen=True, eq=False)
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
    Part("academicSessions.csv", Kind.TERMS, _ID, _STATUS | {"starts": "startDate", "ends": "endDate"}),
    Part(
        "users.csv",
        Kind.PEOPLE,
        _ID | {"given_name": "givenName", "family_name": "familyName"},
        _STATUS
        | {
            "role": "role",
            "school": "orgSourcedIds,primaryOrgSourcedId",
            "primary_school": "primaryOrgSourcedId",
            "number": "identifier,userNumber",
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
        _STATUS
        | {
            "year_group": "grade",
            "starts": "beginDate,roleStartDate",
            "ends": "endDate,roleEndDate",
            "primary": "roleType,isPrimary",
        },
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
        _STATUS
        | {
            "code": "classCode,code",
            "modified": "dateLastModified",
            "terms": "termSourcedIds,sessionSourcedIds",
        },
    ),
    Part(
        "enrollments.csv",
        Kind.ENROLMENTS,
        {"class": "classSourcedId", "id": "userSourcedId", "role": "role"},
        _STATUS
        | {
            "enrolment": "sourcedId",
            "school": "schoolSourcedId",
            "starts": "beginDate",
            "ends": "endDate",
            "primary": "primary",
        },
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
            {"year_group": "Grade", "sex": "Gender", "birth_date": "DOB", "number": "Student_number"},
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
                "starts": "Term_start",
                "last_day": "Term_end",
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

# The second name of each is that of the format for the United Kingdom.
_SDS_PERSON = {"id": "SIS ID,ID", "school": "School SIS ID,School DfE Number"}
_SDS_NAMES = _STATUS | {"given_name": "First Name", "family_name": "Last Name"}
_SDS_ENROLMENT = {"class": "Section SIS ID,Section ID", "id": "SIS ID,ID"}
SDS_1 = Format(
    "School Data Sync 1",
    (
        Part("School.csv", Kind.SCHOOLS, {"id": "SIS ID,DfE Number", "name": "Name"}, required=True),
        Part(
            "Student.csv",
            Kind.PEOPLE,
            _SDS_PERSON,
            _SDS_NAMES
            | {"year_group": "Grade", "birth_date": "Birthdate", "sex": "Gender", "number": "Student Number"},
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
            _STATUS | {"code": "Section Number", "starts": "Term StartDate", "last_day": "Term EndDate"},
        ),
        Part("StudentEnrollment.csv", Kind.ENROLMENTS, _SDS_ENROLMENT, role="student"),
        Part("TeacherRoster.csv", Kind.ENROLMENTS, _SDS_ENROLMENT, role="teacher"),
    ),
)

FORMATS = (ONE_ROSTER, CLEVER, SDS_1)
MANIFEST = "manifest.csv"
# Read only for parents' addresses, so a fault in one never stops an import.
RELATIONSHIP_FILES = ("relationships.csv", "guardianrelationship.csv")
# Kept only to be named in the preview as not read.
_UNNEEDED = ("courses", "userflags", "user", "staff", "admins")
KNOWN_FILES = frozenset(
    {
        MANIFEST,
        *RELATIONSHIP_FILES,
        *(f"{name}.csv" for name in _UNNEEDED),
        *(part.file.lower() for each in FORMATS for part in each.parts),
    }
)
