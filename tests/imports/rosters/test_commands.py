import io
import re
import shlex

import pytest
from django.core.management import CommandError, call_command

from screening.models.schools import SchoolClass, Student, Teaching
from tests.support.imports import command, exported

pytestmark = pytest.mark.django_db


@pytest.fixture
def run(tmp_path):
    def import_text(text, *options):
        (tmp_path / "list.csv").write_text(text, encoding="utf-8")
        return command("import_roster", tmp_path / "list.csv", *options)

    return import_text


def test_it_previews_unless_told_to_apply(run):
    options = ["--school", "Oak", "--class", "3A", "--column", "full_name=Kid", "--date-order", "mdy"]
    assert "Zoë Lee, Oak: joins 3A; born 4 Feb 2018" in run("Kid,DOB\nZoë Lee,2/4/2018", *options)
    assert exported() == []
    run("Kid,DOB\nZoë Lee,2/4/2018", *options, "--apply")
    assert exported() == [",Zoë,Lee,2018-02-04,,Oak,3A"]


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ("Name\nAna Lee", "--school"),
        ("Name,School,DOB\nAna Lee,Oak,2/4/2018", "--date-order"),
        ("Kid,School\nAna Lee,Oak", "--column"),
        ("Name,School\nAna Lee,Oak\nAna Lee,Oak", "--doubtful"),
    ],
)
def test_what_it_cannot_ask_it_names_the_option_for(run, text, advice):
    with pytest.raises(CommandError, match=advice):
        run(text, "--apply")
    assert exported() == []


def test_a_mass_removal_needs_confirming(run):
    rows = ["ID,Name,School", *(f"{number},Ana {chr(65 + number)}ee,Oak" for number in range(10))]
    run("\n".join(rows), "--apply")
    with pytest.raises(CommandError, match="removes 8 of the 10 students"):
        run("\n".join(rows[:3]), "--apply")
    assert len(exported()) == 10
    run("\n".join(rows[:3]), "--apply", "--confirm-removals")
    assert len(exported()) == 2


def test_the_export_rebuilds_the_roster_in_an_empty_installation(run, world):
    world.add_student("=Mary Jane", "-O'Neil", roster_id="", birth_date=None)
    Student.objects.create(school=world.other_school, given_name="Solo Name")
    export = command("export_roster")
    assert "There is nothing to change" in run(export)
    Student.objects.all().delete()
    run(export, "--apply")
    assert command("export_roster") == export


NHS = "uk-class-list-nhs/valid"
SAMPLES = {
    # Students, classes, teachings, and one row of the export.
    "made-up/clever": (2, 1, 2, "000123,Ana,Example,2018-04-02,F,Example Elementary,Homeroom 3A"),
    "made-up/sims/report-cp1252.csv": (2, 1, 0, "000123,Zoë,Ex\u00e1mple,2018-04-02,F,Oak,4A"),
    "made-up/powerschool/student.export.text": (2, 2, 0, "100123,Ana,Example,2018-04-02,F,Oak,3A"),
    "made-up/microsoft-forms/responses.csv": (2, 0, 0, "123,Ben,Fictional,,,Oak,"),
    "sds-v1": (22, 2, 0, "13001,Ora,Klein,2000-04-02,,Contoso High School,Math - Algebra 1"),
    "sds-v2.1": (4, 2, 2, "114001,Jack,Craig,2001-07-02,M,School of TwoDotOne,Biology 10"),
    "sis-flat-export/fake_students_export.csv": (5, 3, 0, "100,First,Fake Student,1998-07-15,F,HEA,HEA 200"),
    f"{NHS}.csv": (4, 3, 0, ",Jimmy,Smith,2010-01-02,,Oak,ABC"),
    f"{NHS}_extra_fields.csv": (3, 1, 0, ",Mark,Doe,2010-01-03,,Surrey Primary,8A"),
    f"{NHS}_instruction_row.csv": (1, 0, 0, ",Jennifer,Clarke,2010-01-01,,Oak,"),
    f"{NHS}_minimal.csv": (1, 0, 0, ",Jennifer,Clarke,2010-01-01,,Oak,"),
    f"{NHS}_with_bom.csv": (1, 0, 0, ",Lena,Rath,2012-01-15,,Oak,"),
    "oneroster-1.1-moodle/Test_full_data_set.zip": (
        3,
        1,
        1,
        "usr-222-567891,Anna,Brown,,,History Department,",
    ),
    "oneroster-1.1-moodle/Test_minimal_data_set.zip": (
        3,
        2,
        0,
        "usr-222-567891,Anna,Brown,,,History Department,",
    ),
    "oneroster-1.2-moodle/v1p2_full_dataset.zip": (
        3,
        1,
        1,
        "usr-222-567891,Anna,Brown,,,History Department,",
    ),
    "oneroster-1.2-moodle/oneroster_test_data.zip": (
        *(1, 1, 0),
        "USER_0,Bruce,Wayne,2010-04-17,,Gotham High School,Basic Detection",
    ),
}


@pytest.mark.parametrize("name", SAMPLES)
def test_a_sample_export_imports_correctly_and_once(samples, name):
    *counts, row = SAMPLES[name]
    options = ["--apply", "--date-order", "dmy", *(["--school", "Oak"] if ",Oak," in row else [])]
    command("import_roster", samples / "rosters" / name, *options)
    assert [model.objects.count() for model in (Student, SchoolClass, Teaching)] == counts
    assert row in exported()
    assert "There is nothing to change" in command("import_roster", samples / "rosters" / name, *options)


def output_of(path, *options):
    """What it printed, and the error with which it ended."""
    output = io.StringIO()
    with pytest.raises(CommandError) as error:
        call_command("import_roster", path, "--school", "Oak", *options, stdout=output)
    return output.getvalue(), str(error.value)


def test_it_accounts_for_the_file_and_its_flags_settle_every_question(tmp_path):
    rows = "Name,Class,Lunch,Status\nAna Lee,3A,Paid,Active\nAna Lee,3A,Paid,Active\nBo Ray,3A,Free,Dormant"
    (path := tmp_path / "list.csv").write_text(f"Oak School\n{rows}\nTotal: 3\n")
    printed, error = output_of(path)
    for part in ("row 1", "row 6", "3 rows", "A (Name)", "B (Class)", "C (Lunch)", "D (Status)"):
        assert part in printed
    assert "status:dormant" in error and "1 doubtful match" in error
    flags = [shlex.split(line)[:2] for line in printed.splitlines() if re.search("=(left|different)", line)]
    command("import_roster", path, "--school", "Oak", "--apply", *(word for flag in flags for word in flag))
    assert exported() == [",Ana,Lee,,,Oak,3A"] * 2


@pytest.mark.parametrize("answer", ["name-order=backwards", "name-order", "row:2=pupil"])
def test_an_answer_that_does_not_fit_changes_nothing(tmp_path, answer):
    (path := tmp_path / "list.csv").write_text("Name\nLee Ana\n")
    assert answer[:4] in output_of(path, "--apply", "--answer", answer)[1]
    assert exported() == []


def test_a_change_of_consent_alone_is_put_into_words(run):
    run("ID,Name,School\n71,Ana Lee,Oak", "--apply")
    assert "Ana Lee [71], Oak: parent said no" in run("ID,Name,School,Consent\n71,Ana Lee,Oak,No")
