import pytest

from screening.imports.sync.fetching import fetch_files
from screening.models.families import ParentAddress
from screening.models.schools import School, Student
from screening.models.sync import SyncService


@pytest.mark.parametrize("service", ["1.1", "1.2"], indirect=True)
def test_guardians_are_fetched_only_for_a_school_that_stores_their_addresses(sync, service):
    service.add_user("p0", "Priya Guardian", "guardian", email="p@x.org", agents=[service.ref("user", "s0")])
    service.add_user("p1", "Quin Parent", "parent", email="q@x.org")
    service.add_user("p2", "Ravi Uncle", "relative", email="r@x.org")
    agents = [service.ref("user", each) for each in ("p1", "p2", "t0")]
    service.data["users"]["s1"] |= {"agents": agents, "metadata": {"homeLanguage": "Hindi"}}
    files = fetch_files(SyncService.objects.get(), lambda *step: None, [School(name="Another")])
    assert b"@x.org" not in b"".join(files.values())

    School.objects.update(stores_addresses=True)
    assert sync.night().applied
    found = ParentAddress.objects.values_list("student__roster_id", "address")
    assert sorted(found) == [("s0", "p@x.org"), ("s1", "q@x.org")]
    assert Student.objects.get(roster_id="s1").language == "hi"
