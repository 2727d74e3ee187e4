"""The OpenAPI document, and the reference page made from it."""

import pytest
from django.urls import reverse
from drf_spectacular.drainage import GENERATOR_STATS
from drf_spectacular.validation import validate_schema

from screening.api.urls import router
from tests.support.browser import LAPTOP, PHONE, assert_accessible


def test_the_schema_is_valid_and_describes_every_endpoint(client):
    document = client.get("/api/v1/schema/").json()
    validate_schema(document)
    assert len(document["paths"]) == len(router.urls)
    assert not GENERATOR_STATS, "the generator had to guess"


def test_a_list_documents_its_filters_and_a_change_its_key(client):
    paths = client.get("/api/v1/schema/").json()["paths"]

    def parameters(address, method):
        return [each["name"] for each in paths[f"/api/v1/{address}"][method].get("parameters", [])]

    assert parameters("consent/", "get") == ["limit", "cursor", "student", "school"]
    assert parameters("students/search/", "post") == parameters("students/", "get")
    assert parameters("students/", "post") == ["Idempotency-Key"]
    assert parameters("rule-sets/{id}/activate/", "post") == ["id"]
    assert parameters("me/", "get") == []


@pytest.mark.parametrize("viewport", [LAPTOP, PHONE])
def test_the_reference_is_accessible_and_asks_no_other_site(browse, live_server, viewport):
    page, asked, complaints = browse(viewport=viewport), [], []
    page.on("request", lambda request: asked.append(request.url))
    page.on("console", lambda message: message.type == "error" and complaints.append(message.text))
    page.goto(reverse("api:docs"))
    page.get_by_text("Save and score a student's checklist").click()
    page.get_by_role("tab", name="Schema").first.click()
    note = page.get_by_text("For a correction, the version that you last read").bounding_box()
    assert note["x"] + note["width"] <= viewport["width"]
    assert_accessible(page)
    assert all(url.startswith(live_server.url) for url in asked)
    assert complaints == []
