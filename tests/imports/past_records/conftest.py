import pytest
from django.urls import reverse

from tests.support.imports import ImportPage


@pytest.fixture
def page(world, signed_in):
    return ImportPage(signed_in(world.counsellor), reverse("past_records:upload"))
