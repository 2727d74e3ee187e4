import pytest

from screening.models.checklists import Checklist, Revision
from tests.imports.past_records.test_export import columns, download
from tests.imports.past_records.test_past_records import HEADER, ROW


def file_with(*impacts):
    rows = (
        ROW.replace("03-01", f"03-0{day}").replace("\n", f",{each}\n") for day, each in enumerate(impacts, 1)
    )
    return HEADER.replace("\n", ",Impact\n") + "".join(rows)


def stored():
    return list(Checklist.objects.order_by("rated_on", "student").values_list("impact", flat=True))


@pytest.mark.parametrize(
    ("written", "read"),
    [
        (["Not at all", "only a little", "QUITE A LOT", "a great deal", "", "N/A"], [0, 1, 2, 3, None, None]),
        (["1 - Not at all", "Quite a lot (3)", "NaN"], [0, 2, None]),
        (["0", "2.0", "3.0E+00", ""], [0, 2, 3, None]),
    ],
)
def test_impact_is_read_in_words_or_from_0_to_3(page, written, read):
    page.upload(file_with(*written))
    page.apply()
    assert stored() == read


@pytest.mark.parametrize(("scale", "read"), [("0", [1, 3]), ("1", [0, 2]), ("skip", [None, None])])
def test_other_numbers_are_asked_about(page, scale, read):
    assert "What do the numbers for impact mean?" in page.upload(file_with(1, 3))
    page.change(impact_scale=scale)
    page.press_import()
    assert stored() == read


@pytest.mark.parametrize("written", ["severe", "-1", "2.5", "9" * 5000], ids=lambda text: text[:6])
def test_an_unreadable_impact_costs_only_its_cell(page, written):
    assert "Write not at all" in page.upload(file_with(written))
    page.apply()
    assert stored() == [None]


def test_the_export_gives_impact_and_reads_back(page, world):
    for student, impact in zip(world.students, (0, 3, None), strict=True):
        world.rate(student, ["talks"], impact=impact)
    assert columns(page, "impact") == [("not at all",), ("a great deal",), ("",)]
    exported = download(page)
    Revision.objects.all().delete()
    Checklist.objects.all().delete()
    page.upload(exported)
    page.apply()
    assert stored() == [0, 3, None]
