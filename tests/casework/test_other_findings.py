"""What else an assessment found: on the pages, in files, in the whole record and through a merge."""

import datetime as dt

import pytest
from django.urls import reverse

from rules.items import KEYS
from screening.casework.outcomes import record_outcome
from screening.imports.past_records.other_findings import read_other_findings
from screening.models.cases import Outcome
from screening.privacy.merging import merge_students
from screening.refusal import Refused
from tests.support.api import Api
from tests.support.imports import ImportPage

DAY = dt.date(2024, 3, 1)
HEADER = f"Student ID,Date,Outcome,Outcome source,Other findings,{','.join(KEYS)},Rater\n"


def assessed(world, student, found):
    return record_outcome(world.counsellor, student, False, "clinician", DAY, other_findings=found)


def stored():
    return list(Outcome.objects.order_by("student", "dated").values_list("other_findings", flat=True))


@pytest.fixture
def page(world, signed_in):
    return ImportPage(signed_in(world.counsellor), reverse("past_records:upload"))


@pytest.mark.parametrize(
    ("ticked", "found", "words"),
    [
        ([], None, "Other findings were not recorded."),
        (["nothing"], [], "Nothing else was found."),
        (["autism", "learning"], ["learning", "autism"], "Other findings: a learning difficulty, autism."),
    ],
)
def test_nothing_else_is_told_from_not_recorded(world, signed_in, ticked, found, words):
    client, student = signed_in(world.counsellor), [world.student.pk]
    typed = {"confirmed": "no", "source": "clinician", "dated": DAY, "other_findings": ticked}
    assert words in client.post(reverse("casework:diagnosis", args=student), typed, follow=True).text
    assert stored() == [found]
    assert words in client.get(reverse("privacy:record", args=student)).text


def test_findings_are_added_later_and_never_replaced_unawares(world, signed_in):
    outcome, client = assessed(world, world.student, None), signed_in(world.counsellor)
    assert assessed(world, world.student, ["anxiety"]) == assessed(world, world.student, None) == outcome
    with pytest.raises(Refused, match="recorded differently"):
        assessed(world, world.student, [])
    address = reverse("casework:other_findings", args=[outcome.pk])
    assert "but not both" in client.post(address, {"found": ["nothing", "autism"]}).text
    assert "recorded differently" in client.post(address, {"found": ["autism"]}).text
    assert stored() == [["anxiety"]]
    client.post(address, {"found": ["nothing"], "replacing": ["anxiety"]})
    assert stored() == [[]]


def test_a_merge_keeps_what_either_record_of_an_assessment_found(world):
    kept, other = world.students[:2]
    assessed(world, kept, ["language"])
    assessed(world, other, None)
    merge_students(world.admin, kept.pk, other.pk)
    assert stored() == [["language"], ["language"]]


def test_an_export_reads_back_and_completes_stored_outcomes(world, page):
    found = [["learning", "hearing_vision"], [], None]
    for student, each in zip(world.students, found, strict=False):
        assessed(world, student, each)
    file = page.client.post(reverse("past_records:export"), {"format": "csv"}).getvalue().decode()
    assert "nothing to add" in page.upload(file)
    for forget in (lambda: Outcome.objects.update(other_findings=None), Outcome.objects.all().delete):
        forget()
        page.upload(file)
        page.apply()
        assert stored() == found
    Outcome.objects.update(other_findings=["autism"])
    assert "Different other findings are stored" in page.upload(file)


def test_findings_beside_a_repeated_outcome_go_to_the_one_that_is_kept(page):
    said = [(2020, "no", "dyslexia"), (2021, "no", ""), (2022, "yes", "worries"), (2023, "no", "none")]
    rows = [
        f"00001,{year}-03-01,{adhd},clinician,{found}{',no' * 13},teacher\n" for year, adhd, found in said
    ]
    assert "“worries” is not a known finding" in page.upload(HEADER + "".join(rows))
    page.apply()
    assert stored() == [["learning"], None, []]


@pytest.mark.parametrize("cell", ["no anxiety", "autism?", "?", "none; autism", "yes", "non-autism"])
def test_a_doubtful_cell_is_never_a_finding(cell):
    with pytest.raises(ValueError, match="not a known finding"):
        read_other_findings(cell)


def test_the_api_records_and_gives_other_findings(world):
    client = Api(world.counsellor)
    sent = {"student": world.student.pk, "confirmed": False, "source": "clinician", "dated": str(DAY)}
    assert client.post("outcomes/", sent, 201)["other_findings"] is None
    client.post("outcomes/", sent | {"other_findings": ["dyspraxia"]}, 400)
    made = client.post("outcomes/", sent | {"other_findings": ["autism", "language"]}, 201)
    assert [made["other_findings"]] == stored() == [["language", "autism"]]
