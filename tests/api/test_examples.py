"""The reference's examples are ones that work."""

import pytest
from django.db import transaction
from django.urls import reverse
from jsonschema import Draft4Validator

from rules import store
from screening.api.views import openapi
from screening.models.schools import School, SchoolClass, Student
from tests.support.api import Api, token_headers
from tests.support.browser import LAPTOP, PHONE, assert_accessible
from tests.support.ratings import planned


def operations_with_bodies():
    for path, operations in openapi()["paths"].items():
        for method, operation in operations.items():
            if "requestBody" in operation:
                yield path, method, operation


def test_every_body_has_an_example_that_succeeds_with_real_ids(world):
    case, plan = world.flag(), planned(world)
    everyone = world.staff("everyone", teaches=world.school_class, counsels=world.school, is_admin=True)
    goal, leaver, newcomer = (
        plan.goals.first(),
        world.add_student("Lee", "Ver"),
        world.add_student("Nu", "Kim"),
    )
    Student.objects.filter(pk=leaver.pk).leave(world.school.today())
    ids = {
        "school": world.school.pk,
        "school_class": world.school_class.pk,
        "student": world.student.pk,
        "students": [world.student.pk],
        "window": world.window.pk,
        "goal": goal.pk,
        "teacher": world.teacher.pk,
        "owner": world.counsellor.pk,
        "replacing": store.active_version(),
    }
    in_addresses = {"cases": case.pk, "classes": ids["school_class"], "rule-sets": ids["replacing"]}
    in_addresses |= {f"{name}s": ids[name] for name in ("school", "student", "window", "goal")}
    # These need a record in another state.
    other_ids = {
        "post_checklists": {"student": world.students[1].pk},
        "post_come_back": {"id": leaver.pk},
        "post_join_class": {"school_class": SchoolClass.objects.create(school=world.school, name="Art").pk},
        "post_merge": {"student": newcomer.pk},
        "post_transfer": {"school": School.objects.create(name="Ash Primary").pk},
    }
    client, failures = Api(everyone).client, {}
    for path, method, operation in operations_with_bodies():
        name = operation["operationId"]
        example = operation["requestBody"]["content"]["application/json"].get("example")
        assert example, f"{name} has no example in screening/api/examples.py"
        real = {"id": in_addresses.get(path.split("/")[3]), **ids, **other_ids.get(name, {})}
        body = {key: real.get(key, value) for key, value in example.items()}
        with transaction.atomic():
            if name == "post_sign_off":
                world.school.windows.update(mode="concern_only")
            response = getattr(client, method)(path.format_map(real), body, content_type="application/json")
            transaction.set_rollback(True)
        if not 200 <= response.status_code < 300:
            failures[name] = response.text
    assert failures == {}


def allowing_null(schema):
    """OpenAPI 3.0's `nullable`, in JSON Schema's terms."""
    if isinstance(schema, list):
        return [allowing_null(each) for each in schema]
    if not isinstance(schema, dict):
        return schema
    inner = {key: allowing_null(each) for key, each in schema.items()}
    return {"anyOf": [{"type": "null"}, inner]} if schema.get("nullable") else inner


def test_a_responses_example_has_its_fields_and_fits_its_schema():
    components = openapi()["components"]
    examples = {name: each["example"] for name, each in components["schemas"].items() if "example" in each}
    assert {"Student", "Checklist", "Case", "Score", "Error"} <= set(examples)
    for name, example in examples.items():
        schema = components["schemas"][name]
        Draft4Validator(allowing_null({**schema, "components": components})).validate(example)
        assert set(example) == set(schema["properties"]) or name == "Error", name


@pytest.mark.parametrize("viewport", [LAPTOP, PHONE])
def test_an_example_can_be_tried_unless_it_would_change_real_records(world, browse, viewport):
    page = browse(viewport=viewport)
    page.goto(reverse("api:docs"))
    page.get_by_role("button", name="Authorize").click()
    page.locator(".modal-ux input").fill(
        token_headers(world.teacher)["Authorization"].removeprefix("Bearer ")
    )
    assert_accessible(page)
    page.locator(".modal-ux").get_by_role("button", name="Authorize").click()
    page.get_by_role("button", name="Logout").wait_for()
    assert_accessible(page)
    page.locator(".modal-ux .btn-done").click()
    merge, score = (page.locator(f".opblock[id$=post_{name}]") for name in ("merge", "score"))
    for operation in (merge, score):
        operation.locator(".opblock-summary-control").click()
    merge.get_by_text('"student"').first.wait_for()
    assert merge.get_by_role("button", name="Try it out").count() == 0
    assert_accessible(page)
    score.get_by_role("button", name="Try it out").click()
    score.get_by_role("button", name="Execute").click()
    assert '"level": "review"' in score.locator(".live-responses-table").inner_text()
    assert_accessible(page)
