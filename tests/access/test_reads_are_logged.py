"""Whichever route shows a child, the log says so, and the page's title does not name them."""

import re

import pytest
from django.test import Client
from django.urls import reverse

from screening.models.audit import LogEntry
from tests.access.route import PEOPLE
from tests.access.table import NAMES, ROUTES


@pytest.mark.parametrize("name", NAMES)
def test_showing_a_child_is_logged(name, world):
    route = ROUTES[name]
    address = reverse(name, kwargs=route.arguments(world))
    for user in (getattr(world, who) for who in PEOPLE if who in route.allowed):
        client = Client(headers=route.headers(user) if route.headers else {})
        client.force_login(user)
        before = list(LogEntry.objects.values_list("pk", flat=True))
        text = client.get(address).getvalue().decode(errors="replace")
        shown = {each.pk for each in world.students if re.search(rf"{each.given_name}(?![a-z])", text)}
        assert shown <= set(LogEntry.objects.exclude(pk__in=before).values_list("student", flat=True))
        assert not re.search(rf"<title>[^<]*{world.student.given_name}", text)
