import pytest

from screening.imports.rosters.reading.sources import open_source
from screening.models.accounts import User
from screening.models.schools import SchoolClass, Student, Teaching
from spreadsheets import TableError
from tests.support.imports import apply, everything_stored, exported, zipped

pytestmark = pytest.mark.django_db
HEADERS = {
    "orgs": "sourcedId,status,name",
    "users": "sourcedId,status,givenName,familyName,email,password",
    "roles": "userSourcedId,status,role,orgSourcedId",
    "classes": "sourcedId,status,title,classCode,schoolSourcedId",
    "enrollments": "classSourcedId,status,userSourcedId,role,endDate",
    "demographics": "sourcedId,status,birthDate,sex",
}
FULL = {
    "orgs": "d,,District o,,Oak",
    "users": "a,,Ana,Lee,,hunter2 b,,Ben,Ray,bad-address, "
    "t,,Tess,Ng,tess@example.org, h,,Hal,Orr,hal@example.org,",
    "roles": "a,,student,o b,,student,o t,,teacher,o h,,siteAdministrator,d",
    "classes": "c1,,Maths,M1,o c2,,Maths,M2,o",
    "enrollments": "c1,,a,student, c1,,b,student, c1,,t,teacher, c1,,h,administrator, "
    "c2,,b,student,2020-01-01",
    "demographics": "a,,2018-04-02,female",
}
ANA, BEN = "a,Ana,Lee,2018-04-02,F,Oak,Maths (M1)", "b,Ben,Ray,,,Oak,Maths (M1)"


def one_roster(mode, **tables):
    """Each table is given as its rows, with spaces between them."""
    manifest = "".join(f"file.{name},{mode if name in tables else 'absent'}\n" for name in HEADERS)
    files = {f"{name}.csv": "\n".join([HEADERS[name], *rows.split()]) for name, rows in tables.items()}
    return files | {"manifest.csv": f"propertyName,value\noneroster.version,1.2\n{manifest}"}


def teachings():
    return sorted(Teaching.objects.values_list("teacher__email", "school_class__name"))


@pytest.fixture
def imported():
    return apply(one_roster("bulk", **FULL))


def test_a_bulk_export(imported):
    assert (exported(), imported.problems, imported.new_schools) == ([ANA, BEN], [], ["Oak"])
    assert teachings() == [("tess@example.org", "Maths (M1)")]
    assert User.objects.count() == 1
    before = everything_stored()
    assert "hunter2" not in before
    assert not apply(one_roster("bulk", **FULL)).changes_anything
    assert everything_stored() == before


@pytest.mark.parametrize(
    ("tables", "rows"),
    [
        ({"users": "b,tobedeleted,,,,"}, [ANA]),
        ({"roles": "b,tobedeleted,student,o"}, [ANA]),
        ({"users": "b,active,Ben,Roy,, p,active,Pat,Lee,,"}, [ANA, BEN.replace("Ray", "Roy")]),
        ({"demographics": "b,active,2018-01-01,male"}, [ANA, BEN.replace(",,,", ",2018-01-01,M,")]),
        ({"enrollments": "c1,tobedeleted,b,student, c2,active,b,student,"}, [ANA, BEN.replace("M1", "M2")]),
        ({"enrollments": "c2,active,b,student,"}, [ANA, BEN, BEN.replace("M1", "M2")]),
        ({"enrollments": "c1,active,b,student,2026-09-01"}, [ANA, "b,Ben,Ray,,,Oak,"]),
        ({"classes": "c1,active,Sums,,o"}, [row.replace("Maths (M1)", "Sums") for row in (ANA, BEN)]),
        ({"classes": "c1,tobedeleted,Maths,,o"}, [row.replace("Maths (M1)", "") for row in (ANA, BEN)]),
        (
            {
                "users": "z,active,Zed,Zee,,",
                "roles": "z,active,student,o",
                "enrollments": "c1,active,z,student,",
            },
            [ANA, BEN, "z,Zed,Zee,,,Oak,Maths (M1)"],
        ),
    ],
)
def test_a_delta_changes_only_what_it_names(imported, tables, rows):
    assert apply(one_roster("delta", **tables)).problems == []
    assert exported() == rows
    assert not apply(one_roster("delta", **tables)).changes_anything


def test_a_delta_knows_teachers_by_id(imported):
    apply(one_roster("delta", enrollments="c1,tobedeleted,t,teacher, c2,active,t,teacher,"))
    assert teachings() == [("tess@example.org", "Maths (M2)")]
    apply(one_roster("delta", users="t,tobedeleted,,,,"))
    assert teachings() == []


def test_a_delta_about_a_stranger_is_an_error(imported):
    (problem,) = apply(one_roster("delta", enrollments="c1,active,q,student,")).problems
    assert problem == ("enrollments.csv, row 2", 'No student has the ID "q". Import a full export first.')


def test_what_a_bulk_export_omits_has_gone(imported):
    users = FULL["users"].replace("b,,Ben,Ray,bad-address, ", "")
    smaller = {
        "users": users,
        "roles": FULL["roles"].replace("b,,student,o ", ""),
        "classes": "c1,,Maths,M1,o",
    }
    apply(one_roster("bulk", **FULL | smaller | {"enrollments": "c1,,a,student, c1,,t,teacher,"}))
    assert exported() == [ANA]
    assert not Student.objects.get(roster_id="b").is_active
    assert SchoolClass.objects.get(roster_id="c2", is_active=False).closed_on


def test_a_broken_reference_is_named_and_removes_nobody(imported):
    plan = apply(one_roster("bulk", **FULL | {"enrollments": "c1,,a,student, c9,,b,student,"}))
    assert [problem.where for problem in plan.problems] == [
        "enrollments.csv, row 3, column A (classSourcedId)"
    ]
    assert exported() == [ANA, BEN]


def test_clever_numbers_teachers_and_students_apart():
    apply(
        {
            "schools.csv": "School_id,School_name\n1,Oak",
            "students.csv": "School_id,Student_id,First_name,Last_name,DOB\n1,1,Ana,Lee,04/23/2018",
            "teachers.csv": "School_id,Teacher_id,First_name,Last_name,Teacher_email\n1,1,T,Ng,t@example.org",
            "sections.csv": "School_id,Section_id,Teacher_id,Course_name\n1,1,1,Art",
            "enrollments.csv": "School_id,Section_id,Student_id\n1,1,1",
        }
    )
    assert (exported(), teachings()) == (["1,Ana,Lee,2018-04-23,,Oak,Art"], [("t@example.org", "Art")])


def test_a_zipped_folder_opens_like_its_files():
    files = {f"export/{name}": text for name, text in one_roster("bulk", **FULL).items()}
    assert (
        open_source({"a.zip": zipped(files | {"__MACOSX/._users.csv": "x"})}).name == "OneRoster 1.2 (bulk)"
    )


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"roles.csv": None}, "roles.csv is missing"),
        (
            {"users.csv": "sourcedId,role\na,student"},
            "users.csv has no column called givenName or familyName",
        ),
        ({"roles.csv": HEADERS["roles"] + "\na,,primary,student,o"}, "does not line up"),
        ({"manifest.csv": "propertyName,value\noneroster.version,1.0"}, "Export 1.1 or 1.2"),
    ],
)
def test_a_broken_bundle_is_refused_with_its_cause(change, message):
    with pytest.raises(TableError, match=message):
        apply({name: text for name, text in (one_roster("bulk", **FULL) | change).items() if text})
