import datetime as dt
import io

import openpyxl
import pytest
from django.urls import reverse

from rules.items import ITEMS, KEYS, pattern_of
from screening.models.audit import LogEntry
from screening.models.cases import Case, Outcome
from screening.models.checklists import Checklist
from screening.models.schools import SchoolClass, Student
from spreadsheets import read_table
from tests.support.browser import assert_accessible
from tests.support.imports import CASES, ImportPage, command, everything_stored, run_waiting_jobs
from tests.support.world import FLAGGED, World

HEADER = f"Student ID,Name,Date,{','.join(KEYS)},Outcome,Outcome source,Rater\n"
ANSWERS = ",".join("Yes" if key in FLAGGED else "n" for key in KEYS)
ROW = f"00001,Zuri Abara,2024-03-01,{ANSWERS},yes,Clinician,Teacher\n"


def test_records_are_scored_as_history_and_imported_once(page, world):
    page.upload(
        HEADER + ROW + ROW.replace("03-01", "06-01") + f",Milo Brennan,2024-03-01{',' * 14}no,school,\n"
    )
    assert not Checklist.objects.exists()
    page.apply()
    first = Checklist.objects.earliest("rated_on")
    assert (first.student, first.yes, first.level) == (world.student, pattern_of(FLAGGED), "review")
    assert (first.source, first.rated_on, first.revisions.count()) == ("imported", dt.date(2024, 3, 1), 1)
    assert sorted(Outcome.objects.values_list("student__given_name", "confirmed", "source")) == [
        ("Milo", False, "school_assessment"),
        ("Zuri", True, "clinician"),
    ]
    assert (Checklist.objects.count(), Case.objects.count()) == (2, 0)
    assert "There is nothing to add" in page.upload(HEADER + ROW)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("00001", "1", "None of your students has the ID"),
        ("00001", "00002", "is Milo Brennan, not Zuri Abara"),
        ("Zuri", "Kofi", "is Zuri Abara, not Kofi Abara"),
        ("2024", "2004", "before the student was born"),
        ("2024", "2099", "in the future"),
    ],
)
def test_a_bad_row_is_named_and_left_out(page, old, new, message):
    html = page.upload(HEADER + ROW.replace(old, new, 1))
    assert message in html and "There is nothing to add" in html


@pytest.mark.parametrize(
    ("old", "new", "where", "checklists", "outcomes"),
    [
        ("Yes", "", "column D (careless)", 0, 1),
        ("Teacher,", "Teacher,tbc", "column T (DOB)", 1, 1),
        ("Teacher,,", "Teacher,,soon", "column U (Outcome date)", 1, 0),
    ],
)
def test_a_bad_cell_costs_only_what_depends_on_it(page, old, new, where, checklists, outcomes):
    file = f"{HEADER.strip()},DOB,Outcome date\n" + f"{ROW.strip()},,".replace(old, new, 1)
    assert where in page.upload(file) and "1 cell cannot be used" in page.html
    page.press_import()
    assert (Checklist.objects.count(), Outcome.objects.count()) == (checklists, outcomes)


def test_the_date_in_the_options_never_replaces_an_unreadable_one(page):
    html = page.upload(HEADER + ROW.replace("2024-03-01", "spring"), dated="2024-01-01")
    assert "is not a date" in html and "There is nothing to add" in html


@pytest.mark.parametrize(
    ("old", "new", "key", "answer", "outcomes"),
    [
        ("Yes", "Often", "answer:often", "yes", 1),
        ("Clinician", "Dr Rao", "source:drrao", "clinician", 1),
        ("Clinician", "Flag dismissed", "source:flagdismissed", "skip", 0),
    ],
)
def test_a_word_that_decides_something_is_asked_about(page, old, new, key, answer, outcomes):
    page.upload(HEADER + ROW.replace(old, new))
    assert page.open_questions == [key] and 'name="apply"' not in page.html
    page.change(**{key: answer})
    page.press_import()
    assert (Checklist.objects.get().yes, Outcome.objects.count()) == (pattern_of(FLAGGED), outcomes)


def test_a_total_is_skipped_wherever_the_names_are(page):
    page.upload(
        f"{','.join(KEYS)},Date,Name,Rater\n{ANSWERS},2024-03-01,Zuri Abara,Mum\n{'2,' * 13},Total,Mum"
    )
    assert page.grid[3] == "Skipped" and not page.open_questions


def rated_by(*raters, heading="Rater"):
    return HEADER.replace("Rater", heading) + "".join(ROW.replace("Teacher", rater) for rater in raters)


def sources():
    return list(Checklist.objects.order_by("pk").values_list("source", flat=True))


@pytest.mark.parametrize(
    ("rater", "stored"),
    [
        ("Class teacher", ["imported"]),
        ("Mrs Tess Okafor", ["imported"]),
        ('"OKAFOR, Tess"', ["imported"]),
        ("tess_okafor@example.org", ["imported"]),
        ("Parents", ["parent"]),
        ("Grandmother", ["parent"]),
        ("Parent/Carer", ["parent"]),
        ("Self", []),
    ],
)
def test_a_known_rater_needs_no_question(page, world, rater, stored):
    world.staff("tess_okafor", teaches=world.school_class)
    page.upload(rated_by(rater))
    page.press_import()
    assert sources() == stored


def test_anyone_else_is_asked_about_once(page, world):
    world.staff("tess_okafor", teaches=world.school_class)
    world.staff("eli_far", teaches=SchoolClass.objects.create(school=world.other_school, name="1A"))
    raters = ["Ms Dadson", "Mrs Okafor", "Eli Far", "Teacher's aide", "Parent/Teacher", "Mother Agnes", ""]
    page.upload(rated_by(*raters, "ms. dadson", "रीमा", "रामा"))
    assert len(page.open_questions) == len(raters) + 2 and 'name="apply"' not in page.html
    page.change(**dict.fromkeys(page.open_questions, "skip") | {"rater:ms-dadson": "teacher"})
    page.press_import()
    assert sources() == ["imported"]


@pytest.mark.parametrize("heading", ["Remarks", "Teacher"])
def test_a_file_that_names_no_rater_is_asked_about_every_time(page, world, heading):
    for answer, day in (("teacher", "03-01"), ("parent", "06-01")):
        page.upload(rated_by("Other Teacher", heading=heading).replace("03-01", day))
        assert page.open_questions == ["rater"]
        page.change(rater=answer)
        page.press_import()
    assert sources() == ["imported", "parent"]


def test_a_rater_is_remembered_and_not_stored(page, world, signed_in):
    page.upload(rated_by("Kofi Bodhi"))
    page.change(**{"rater:kofi-bodhi": "parent"})
    page.press_import()
    assert "bodhi" not in everything_stored().lower()
    assert "Remembered from the last file" in page.upload(rated_by("Kofi Bodhi").replace("03-01", "06-01"))
    page.press_import()
    assert sources() == ["parent", "parent"]
    elsewhere = ImportPage(signed_in(world.other_counsellor), page.address)
    elsewhere.upload(rated_by("Kofi Bodhi"))
    assert elsewhere.open_questions == ["rater:kofi-bodhi"]


def test_each_raters_equal_answers_are_a_checklist_once(page):
    file = rated_by("Mother", "Father", "mother")
    page.upload(file)
    page.apply()
    assert sources() == ["parent", "parent"]
    assert "There is nothing to add" in page.upload(file)


def test_two_columns_for_one_item_are_settled_in_the_grid(page):
    assert "each name the item careless" in page.upload(f"Careless mistakes,{HEADER}no,{ROW}")
    page.change({"use:4": "careless"})
    page.press_import()
    assert Checklist.objects.get().yes == pattern_of(FLAGGED)


def import_case(page, number, **answers):
    command(
        "import_roster",
        CASES / "roster-for-records.csv",
        "--school=Oak Primary",
        "--covers=nothing",
        "--apply",
    )
    (path,) = CASES.glob(f"{number}-*")
    page.upload(path.read_bytes())
    assert page.open_questions == list(answers)
    page.change(**answers)
    page.press_import()
    checklists = Checklist.objects.order_by("student__roster_id")
    return list(checklists.values_list("student__given_name", "rated_on", "level", "source"))


def test_a_relationship_column_names_the_rater(page):
    assert [(name, source) for name, *_, source in import_case(page, 23)] == [
        ("Nora", "parent"),
        ("Felix", "imported"),
    ]


def test_no_relative_trains_the_rules(page):
    assert [source for *_, source in import_case(page, 24, **{"rater:sister": "parent"})] == ["parent"] * 3


@pytest.mark.parametrize("number", range(33, 43))
def test_survey_exports_and_tick_sheets(page, number):
    levels = {"Nora": "review", "Felix": "no_concern", "Ada": "no_concern"}
    if number == 41:
        del levels["Felix"]
    expected = [(name, dt.date(2026, 10, 13), level, "imported") for name, level in levels.items()]
    assert import_case(page, number, rater="teacher") == expected
    assert ("was left out" in page.html) == (number == 41)


def test_dated_outcomes_need_no_rater(page):
    import_case(page, 55)
    outcomes = Outcome.objects.order_by("dated").values_list("student__given_name", "confirmed", "source")
    assert len(outcomes) == 5
    assert {name: rest for name, *rest in outcomes} == {
        "Nora": [False, "clinician"],
        "Felix": [True, "clinician"],
    }


def test_a_preview_logs_the_students_whom_it_names(page, world):
    html = page.upload(HEADER + ROW + ROW.replace("00001", "00002"))
    assert [each for each in world.students if each.name in html] == world.students[:2]
    logged = LogEntry.objects.filter(by=world.counsellor, action="viewed").values_list("student", flat=True)
    assert sorted(logged) == [each.pk for each in world.students[:2]]


def test_today_is_the_day_at_the_students_own_school(page, world):
    # These two are 25 hours apart, so never share a date.
    world.school.time_zone, world.other_school.time_zone = "Pacific/Kiritimati", "Pacific/Pago_Pago"
    world.school.save()
    world.other_school.save()
    world.counsellor.counselled_schools.add(world.other_school)
    world.add_student(school_class=SchoolClass.objects.create(school=world.other_school, name="1A"))
    rows = (f"{each},{world.school.today()},yes,clinician\n" for each in ("00001", "00004"))
    assert "dated in the future" in page.upload("Student ID,Date,Outcome,Outcome source\n" + "".join(rows))
    page.apply()
    assert Outcome.objects.get().student == world.student


def test_namesakes_are_not_guessed_between(page, world):
    world.add_student("Zuri", "Abara")
    assert "2 students fit this row" in page.upload(HEADER + ROW.replace("00001", ""))


def test_no_record_is_taken_without_consent_even_if_it_goes_after_the_preview(page, world):
    page.upload(HEADER + ROW)
    Student.objects.update(screening_consent=False)
    assert "There is no consent" in page.apply()
    assert not Checklist.objects.exists() and not Outcome.objects.exists()


def test_another_schools_students_are_out_of_reach(world, signed_in):
    page = ImportPage(signed_in(world.other_counsellor), reverse("past_records:upload"))
    html = page.upload(HEADER + ROW.replace("Zuri Abara", ""))
    assert "None of your students" in html and "Zuri" not in html


def test_a_missing_date_source_or_item_is_asked_for(page):
    assert "where its outcome comes from" in page.upload("Student ID,Outcome\n00001,yes")
    assert "has no date" in page.change({"outcome_source": "clinician"})
    page.change({"dated": "2024-03-01"})
    page.press_import()
    assert Outcome.objects.get().dated == dt.date(2024, 3, 1)
    assert "columns for 1 of the 13 items" in page.upload("Student ID,Fidgets\n00001,yes")


GRID = ",".join(f"How often? [{item.label}]" for item in ITEMS)
TICKED = ";".join(item.label for item in ITEMS if item.key in FLAGGED)


@pytest.mark.parametrize(
    "export",
    [
        f"Timestamp,Email Address,Student's name,{GRID}\n"
        f"2024/03/14 3:01:10 PM GMT,t@example.org,Zuri Abara,{ANSWERS}",
        "ID,Start time,Completion time,Email,Name,Name2,Difficulties\n"
        f"2,3/14/24 15:01:10,3/14/24 15:02:00,t@example.org,Milo Brennan,Zuri Abara,{TICKED};",
    ],
    ids=["Google", "Microsoft"],
)
def test_forms_exports(page, world, export):
    page.upload(export)
    page.change(rater="teacher")
    page.press_import()
    saved = Checklist.objects.values_list("student", "yes", "rated_on").get()
    assert saved == (world.student.pk, pattern_of(FLAGGED), dt.date(2024, 3, 14))
    assert "t@example.org" not in everything_stored()


@pytest.mark.parametrize("file_format", ["csv", "xlsx"])
def test_the_export_is_scoped_logged_harmless_and_imports_back(page, world, file_format):
    Student.objects.filter(pk=world.student.pk).update(given_name="=Zuri")
    world.flag()
    Outcome.objects.create(
        student=world.student, confirmed=True, source="clinician", dated=dt.date(2024, 1, 2)
    )
    outsider = world.add_student(
        school_class=SchoolClass.objects.create(school=world.other_school, name="1A")
    )
    first = Checklist.objects.get()
    Checklist.objects.create(
        student=outsider, answered=first.answered, level="review", rule_set=first.rule_set
    )

    data = page.client.post(reverse("past_records:export"), {"format": file_format}).getvalue()
    table = read_table(data)
    (row,) = (dict(zip(table.header, row, strict=True)) for row in table.rows)
    wanted = {"student_id": "00001", "careless": "yes", "talks": "no", "level": "review", "outcome": "yes"}
    assert wanted.items() <= row.items() and row["rule"] == first.rule.sentence
    if file_format == "csv":
        assert b",'=Zuri," in data
    else:
        assert openpyxl.load_workbook(io.BytesIO(data)).active["B2"].data_type == "s"
    assert LogEntry.objects.get(action="exported").student == world.student
    html = page.upload(data)
    assert "There is nothing to add" in html and "What is wrong" not in html and not page.open_questions


def test_a_counsellor_imports_and_exports_in_a_browser(browse):
    page = browse(World().counsellor)
    page.goto(reverse("past_records:upload"))
    assert_accessible(page)
    file = {"name": "past.csv", "mimeType": "text/csv", "buffer": (HEADER + ROW).encode()}
    page.get_by_label("Choose a file").set_input_files(file)
    page.get_by_role("button", name="Preview").click()
    page.get_by_role("rowheader", name="Zuri Abara").wait_for()
    assert_accessible(page)
    page.get_by_role("button", name="Import", exact=True).click()
    page.get_by_text("Waiting to start").wait_for()
    run_waiting_jobs()
    page.get_by_role("link", name="Import another file").click()
    page.get_by_role("link", name="Export results").click()
    assert_accessible(page)
    with page.expect_download() as download:
        page.get_by_role("button", name="Download").click()
    assert read_table(download.value.path().read_bytes()).rows[0][:3] == ("00001", "Zuri", "Abara")
