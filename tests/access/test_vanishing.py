"""Somebody else's erasure, at any moment of a request, is never a server error."""

import pytest
from django.db import connection
from django.urls import reverse

from screening.models.audit import LogEntry
from screening.privacy.erasure import erase
from tests.support.threads import at_once
from tests.support.world import World

PAGES = {
    "class": lambda world, case: (world.teacher, "checklists:class", world.school_class.pk, world.window.pk),
    "queue": lambda world, case: (world.counsellor, "casework:queue"),
    "case": lambda world, case: (world.counsellor, "casework:case", case.pk),
    "whole record": lambda world, case: (world.counsellor, "privacy:record", case.student_id),
    "roster entry": lambda world, case: (world.admin, "schools:student", case.student_id),
    "note": lambda world, case: (world.counsellor, "casework:note", case.pk),
}


class ErasingAtQuery:
    def __init__(self, number, erasing):
        self.left, self.erasing = number, erasing

    def __call__(self, execute, *query):
        if not connection.in_atomic_block and not query[0].startswith("BEGIN"):
            self.left -= 1
            if self.left == 0:
                at_once(self.erasing)
        return execute(*query)


@pytest.mark.parametrize("page", PAGES)
def test_erasure_before_each_query_of_a_request(transactional_db, signed_in, page):
    world, statuses = World(), set()
    client = signed_in(PAGES[page](world, world.flag())[0])
    for number in range(1, 100):
        student = world.add_student()
        _, route, *arguments = PAGES[page](world, world.flag(student))
        address = reverse(route, args=arguments)
        interruption = ErasingAtQuery(number, lambda student=student: erase(world.admin, student))
        with connection.execute_wrapper(interruption):
            response = client.post(address, {"text": "Seen"}) if page == "note" else client.get(address)
        statuses.add(response.status_code)
        if interruption.left > 0:
            break
        assert not LogEntry.objects.filter(student=student.pk).exists()
    assert number > 3
    assert statuses <= {200, 302, 404}
