import datetime as dt

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from screening.imports.rosters.reading.choices import ChoiceNeeded
from screening.imports.rosters.reading.dates import DateOrder, parse_date, settle_order
from screening.imports.rosters.reading.list_columns import settle_columns
from screening.imports.rosters.reading.names import split_name
from spreadsheets import read_table

TODAY = dt.date(2026, 10, 1)
DMY, MDY = DateOrder


@pytest.mark.parametrize(
    "text",
    [
        *("2018-04-02", "2018/4/2", "20180402", "2018-04-02T00:00:00.000Z", "2018-04-02 00:00:00", "43192"),
        *("02 April 2018", "2-Apr-18", "April 2, 2018", "Monday, 2nd April 2018", "02APR2018", "2018-Apr-02"),
    ],
)
@pytest.mark.parametrize("order", [None, DMY, MDY])
def test_an_unambiguous_date_ignores_the_order(text, order):
    assert parse_date(text, order, TODAY) == dt.date(2018, 4, 2)
    assert settle_order([text], None) is None


@settings(derandomize=True, deadline=None)
@given(
    st.lists(st.dates(dt.date(1990, 1, 1), TODAY), min_size=1, max_size=4),
    st.sampled_from(["%d/%m/%Y", "%m/%d/%Y", "%d.%m.%y", "%m-%d-%y", "%m/%d/%Y 3:05 PM", "%d%m%Y"]),
)
def test_dates_are_read_rightly_or_asked_about(dates, spelling):
    texts = [date.strftime(spelling) for date in dates]
    try:
        order = settle_order(texts, None)
    except ChoiceNeeded:
        assert all(date.day <= 12 for date in dates)
    else:
        assert [parse_date(text, order, TODAY) for text in texts] == dates


def test_the_file_outranks_the_user_and_a_mixed_file_is_asked_about():
    assert settle_order(["02/04/2018", "08/31/2018"], DMY) is MDY
    with pytest.raises(ChoiceNeeded, match="mixes dates"):
        settle_order(["31/08/2018", "08/31/2018"], None)


@pytest.mark.parametrize("text", ["31/02/2018", "2018", "April 2018", "soon", "1/2/201", "2 Ju 2018"])
def test_what_is_not_a_date_is_refused(text):
    with pytest.raises(ValueError, match="is not a date"):
        parse_date(text, DMY, TODAY)


@pytest.mark.parametrize(
    ("whole", "parts"),
    [
        ("Lee, Ana Maria", ("Ana Maria", "Lee")),
        ("Ana Maria Lee", ("Ana Maria", "Lee")),
        ("LEE Ana", ("Ana", "LEE")),
        ("TJ Lee", ("TJ", "Lee")),
        ("Piet van der Berg", ("Piet", "van der Berg")),
        ("Sam Ray, Jr.", ("Sam", "Ray Jr.")),
        ("Ray, Jr., Sam", ("Sam", "Ray Jr.")),
        ("Sukarno", ("Sukarno", "")),
    ],
)
def test_a_whole_name_is_split(whole, parts):
    assert split_name(whole) == parts


@pytest.mark.parametrize(
    ("header", "keys"),
    [
        (
            "Adno,Legal Surname,Forename,DOB,Reg,NC Year",
            "student_id family_name given_name birth_date class year_group",
        ),
        ("student.studentNumber,student.lastName,student.firstName", "student_id family_name given_name"),
        ("Arbor Student ID,Student,Registration Form,Year group(s)", "student_id full_name class year_group"),
        ("Name,Student Name,Parent First Name,Date of birth (dd/mm/yyyy)", "- full_name - birth_date"),
        ("ID,Start time,Completion time,Name,Name2", "- - - - full_name"),
        ("Roll No,Name of the Student,Class,Section", "- full_name class section"),
    ],
)
def test_columns_are_matched_by_their_usual_names(header, keys):
    wanted = {key: column for column, key in enumerate(keys.split()) if key != "-"}
    assert settle_columns(read_table(header), {}) == wanted
