import pytest

from screening.imports.rosters import jobs
from screening.imports.rosters.reading.families import home_language, is_guardian
from screening.jobs import held
from screening.models.families import ParentAddress
from screening.models.rosters import RosterJob
from screening.models.schools import School, Student
from screening.schools import parent_addresses
from tests.support.bundles import export, run
from tests.support.imports import ImportPage, everything_stored, zipped

HEAD = "Student ID,First name,Last name,Class"


@pytest.fixture
def oak(db):
    return School.objects.create(name="Oak", stores_addresses=True)


def stored():
    rows = parent_addresses.in_use().values_list("student__given_name", "address")
    return sorted(f"{name} {address.partition('@')[0]}" for name, address in rows)


def class_list(columns, *rows, **options):
    lines = [f"{HEAD},{columns}", *(f"1,Ana,Lee,3A,{cells}" for cells in rows)]
    return run("\n".join(lines), school="Oak", **options)


@pytest.mark.parametrize(
    ("columns", "cells", "expected"),
    [
        ("Mother's E-mail,Father Email Address", "M@x.org,f@x.org", "f m"),
        ("Parent/Guardian Emails", "m@x.org; Dad <f@x.org>", "f m"),
        ("Student email,Teacher email,Emergency contact email,Email", "a@x.org,t@x.org,e@x.org,u@x.org", ""),
        ("Student contact email,School contact email,Grandparent email", "a@x.org,s@x.org,g@x.org", ""),
        ("Pupil email,Teacher email,Parent 1 email,Parent 2 email", "a@x.org,t@x.org,a@x.org,t@x.org", ""),
        (
            "Contact 1 email,Contact 1 relation,Contact 2 email,Contact 2 relation",
            "n@x.org,Aunt,m@x.org,Mum",
            "m",
        ),
        ("Contact email,Parental responsibility", "n@x.org,No", ""),
        ("Parent email,Parent email", "m@x.org,f@x.org", "f m"),
        ("Parent email", "m@x..org", ""),
        ("Parent email,Carer email", "mailto:m@x.org,'f@x.org'", "f m"),
        ("Parent email,Carer email", "m@x.org/f@x.org,c@x.org|d@x.org", "c d f m"),
        ("Parent email,Carer email", 'Mum m@x.org and f@x.org,"c@x.org,d@x.org e@x.org"', "c d e f m"),
        ("Parent email,Carer email,Father email", 'mia lee@x.org,"mia,ray@x.org",tom. orr@x.org', ""),
    ],
)
def test_only_a_parents_address_is_taken_from_a_list(oak, columns, cells, expected):
    assert class_list(columns, cells).applied
    assert stored() == [f"Ana {each}" for each in expected.split()]


def test_a_relative_is_not_taken_for_the_parent_in_their_name():
    others = ["Grandad", "Grand-mother", "God father", "Mum's friend", "Father-in-law", "Sister of mother"]
    parents = ["Step-dad", "Child's mother", "Grandmother (legal guardian)", "Parents", "Madre"]
    assert [each for each in others + parents if is_guardian([each])] == parents


def test_an_address_with_a_space_in_it_is_reported(oak):
    assert "Left out: 1 address of parents" in " ".join(class_list("Parent email", "mia lee@x.org").notes)


def test_a_column_that_does_not_say_whose_it_is_needs_an_answer(oak):
    class_list("primary_email", "m@x.org", answers={"addresses:primaryemail": "parents"})
    assert stored() == ["Ana m"]


@pytest.mark.parametrize("ids", [("1", "2"), ("", "")])
def test_a_row_for_each_contact_gives_one_child_several(oak, ids):
    rows = [("Mother", "m"), ("Father", "f"), ("Neighbour", "n")]
    lines = [f"{ids[0]},Ana,Lee,3A,{role},{name}@x.org" for role, name in rows]
    run(
        "\n".join([f"{HEAD},Relationship,Contact email", *lines, f"{ids[1]},Ben,Lee,3A,Mother,m@x.org"]),
        school="Oak",
    )
    assert stored() == ["Ana f", "Ana m", "Ben m"]


def test_an_address_that_half_the_school_has_is_no_parents(oak):
    rows = [f"{1000 + n},Ana,Lee{chr(97 + n)},3A,none@x.org" for n in range(13)]
    assert run("\n".join([f"{HEAD},Parent email", *rows]), school="Oak").applied and stored() == []


def test_next_years_file_updates_what_a_roster_gave_and_nothing_that_the_office_did(oak, world):
    columns = "Parent 1 email,Parent 2 email,Home language"
    class_list(columns, "m@x.org,f@x.org,Spanish")
    ana = oak.students.get()
    assert ana.language == "es" and not class_list(columns, "m@x.org,f@x.org,Spanish").changes_anything
    parent_addresses.add_address(world.admin, ana, "Gran@x.org")
    parent_addresses.stop_using(world.admin, ParentAddress.objects.get(address="f@x.org"))
    class_list(columns, "new@x.org,f@x.org,Hindi")
    assert stored() == ["Ana gran", "Ana new"] and oak.students.get().language == "hi"
    assert not class_list(columns, ",,").changes_anything
    oak.students.update(language="en-us")
    class_list(columns, ",,Spanish")
    assert oak.students.get().language == "en-us"


@pytest.mark.parametrize(
    ("cell", "code"),
    [
        ("Español", "es"),
        ("SPA", "es"),
        ("es-MX", "es"),
        ("हिन्दी", "hi"),
        ("Estonian", "another"),
        ("N/A", ""),
    ],
)
def test_a_home_language_is_read_by_name_or_code(cell, code):
    assert home_language(cell) == code


def one_roster(users, roles, mode="bulk"):
    files = export(mode, roles=roles, users="")
    rows = "\n".join(users.split())
    return files | {"users.csv": f"sourcedId,givenName,familyName,email,agentSourcedIds\n{rows}"}


PEOPLE = 'a,Ana,Lee,a@x.org,"m,r,t,b" b,Ben,Ray,b@x.org, t,Tess,Ng,t@x.org, '
PEOPLE += "u,Uma,Orr,u@x.org, r,Rob,Lee,r@x.org,a"
ROLES = "a,student,o b,student,o t,teacher,o u,teacher,o r,relative,o m,parent,o f,guardian,o"


def test_one_roster_links_guardians_from_either_side(oak):
    run(one_roster(f"{PEOPLE} m,Mia,Lee,m@x.org, f,Fay,Ray,f@x.org,b", ROLES))
    assert stored() == ["Ana m", "Ben f"]
    run(export())
    run(one_roster('a,Ana,Lee,,"m,z" m,Mia,Lee,other@x.org,', "", "delta"))
    assert stored() == ["Ana m", "Ben f"]
    run(one_roster("a,Ana,Lee,,m m,Mia,Lee,new@x.org,", "", "delta"))
    assert stored() == ["Ana new", "Ben f"]
    run(one_roster(f"{PEOPLE} m,Mia,Lee,new@x.org, f,Fay,Ray,f@x.org,", ROLES))
    assert stored() == ["Ana new"]
    ended = ROLES.replace("m,parent,o", "m,parent,o,,,2020-01-01")
    run(one_roster(f"{PEOPLE} m,Mia,Lee,new@x.org, f,Fay,Ray,f@x.org,b", ended))
    assert stored() == ["Ben f"]


CLEVER = {
    "schools.csv": "School_id,School_name\ns,Oak",
    "students.csv": "School_id,Student_id,First_name,Last_name,Contact_type,"
    "Contact_relationship,Contact_email,Home_language\ns,1,Ana,Lee,Primary,Grandparent,m@x.org,Spanish\n"
    "s,1,Ana,Lee,Emergency,Other,e@x.org,Spanish\ns,1,Ana,Lee,Primary,Self,a@x.org,Spanish",
}
SDS_1 = {
    "School.csv": "SIS ID,Name\ns,Oak",
    "Student.csv": "SIS ID,School SIS ID,First Name,Last Name,Secondary Email\n1,s,Ana,Lee,a@x.org",
    "User.csv": "Email,First Name,Last Name\nm@x.org,Mia,Lee",
    "Guardianrelationship.csv": "SIS ID,Email,Role\n1,m@x.org,Parent\n1,d@x.org,Doctor",
}
SDS_2 = {
    "orgs.csv": "sourcedId,name\ns,Oak",
    "users.csv": "sourcedId,givenName,familyName,email\n"
    "1,Ana,Lee,a@x.org\n2,Mia,Lee,m@x.org\n3,Rob,Lee,r@x.org",
    "roles.csv": "userSourcedId,orgSourcedId,role\n1,s,student",
    "relationships.csv": "userSourcedId,relationshipUserSourcedId,relationshipRole\n"
    "1,2,guardian\n1,3,relative",
}
LIST = {"list.csv": "ID,Name,School,Parent email,Other\nana@ids.org,Ana Lee,Oak,m@x.org,o@x.org"}


@pytest.mark.parametrize("files", [CLEVER, SDS_1, SDS_2, LIST], ids=["clever", "sds-1", "sds-2", "list"])
@pytest.mark.parametrize("stores", [True, False])
def test_a_waiting_import_holds_only_the_addresses_that_will_be_stored(world, signed_in, files, stores):
    School.objects.create(name="Oak", stores_addresses=stores)
    School.objects.filter(pk=world.other_school.pk).update(stores_addresses=True)
    page = ImportPage(signed_in(world.admin), "/rosters/")
    page.upload(zipped(files))
    page.start()
    job = RosterJob.objects.get()
    sealed = b"".join(data for each in held.fetch(job) for data in jobs.sealing.unseal(each, job.by).values())
    assert b"Ana" in sealed and sealed.count(b"@x.org") == sealed.count(b"m@x.org")
    assert (b"m@x.org" in sealed) == stores
    page.after_the_worker()
    assert Student.objects.filter(given_name="Ana").exists() and stored() == ["Ana m"] * stores
    assert ("@x.org" in everything_stored()) == stores


@pytest.mark.parametrize(
    "files",
    [
        SDS_1 | {"Guardianrelationship.csv": "SIS ID,Email,Role\n1.0,m@x.org,Parent"},
        SDS_2 | {"relationships.csv": "userSourcedId,relationshipUserSourcedId\n1.0,2.0"},
        one_roster("1,Ana,Lee,,2.0 2,Mia,Lee,m@x.org,", "1,student,o 2,parent,o"),
    ],
    ids=["sds-1", "sds-2", "one-roster"],
)
def test_guardians_are_linked_by_ids_that_a_spreadsheet_gave_a_point(oak, files):
    run(files)
    assert stored() == ["Ana m"]
