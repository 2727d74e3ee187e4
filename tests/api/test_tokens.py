import hashlib

import pytest
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from screening.accounts.links import set_password
from screening.accounts.tokens import MOST_TOKENS, make_token
from screening.models.accounts import User
from screening.models.api import ApiToken
from screening.models.audit import LogEntry
from screening.refusal import Refused
from screening.staff.people import bring_back, mark_as_left
from tests.support.api import Api
from tests.support.browser import LAPTOP, PHONE, assert_accessible
from tests.support.two_step import turn_on_two_step
from tests.support.world import World


@pytest.mark.parametrize("viewport", [LAPTOP, PHONE])
def test_a_token_is_made_shown_once_used_and_revoked(browse, viewport):
    world = World()
    page = browse(world.counsellor, viewport=viewport, permissions=["clipboard-read", "clipboard-write"])
    page.goto(reverse("account"))
    page.get_by_role("link", name="Manage API tokens").click()
    page.get_by_role("link", name="Make a token").click()
    page.get_by_label("What it is for").fill("Case report")
    page.get_by_role("button", name="Make token").click()
    page.get_by_role("button", name="Copy").click()
    page.get_by_role("button", name="Copied").wait_for()
    secret = page.evaluate("navigator.clipboard.readText()")
    assert_accessible(page)
    client = Client(headers={"Authorization": f"Bearer {secret}"})
    me = client.get("/api/v1/me/").json()
    assert (me["roles"], me["can_change"]) == (["counsellor"], False)
    assert ApiToken.objects.get().digest == hashlib.sha256(secret.encode()).hexdigest()

    page.get_by_role("link", name="I have copied it").click()
    assert_accessible(page)
    assert secret not in page.content()
    page.get_by_role("button", name="Revoke Case report").click()
    page.get_by_text("You have no tokens").wait_for()
    assert client.get("/api/v1/me/").status_code == 401


def test_making_a_token_needs_a_recent_password(world, signed_in):
    response = signed_in(world.admin).post(
        reverse("api:new_token"), {"name": "A", "access": "read", "days": 1}
    )
    assert response.url.startswith(reverse("account_reauthenticate"))
    assert not ApiToken.objects.exists()


def test_a_cookie_is_no_token(world, signed_in):
    response = signed_in(world.admin).get("/api/v1/students/")
    assert (response.status_code, response["WWW-Authenticate"]) == (401, "Bearer")


def test_an_expired_token_and_an_inactive_owner_are_refused(world):
    expired, inactive = Api(world.teacher), Api(world.admin)
    world.teacher.api_tokens.update(expires_at=timezone.now())
    User.objects.filter(pk=world.admin.pk).update(is_active=False)
    assert "expired" in expired.get("me/", 401)["error"]
    inactive.get("me/", 401)


def test_leaving_or_a_new_password_deletes_tokens_for_good(world):
    leaver, changer = Api(world.teacher), Api(world.counsellor)
    mark_as_left(world.admin, world.teacher)
    bring_back(world.admin, world.teacher)
    set_password(world.counsellor, "another-long-password")
    leaver.get("me/", 401)
    changer.get("me/", 401)


def test_changing_a_password_warns_only_those_who_hold_tokens(world, signed_in):
    make_token(world.admin, "Nightly roster sync", 1, False)
    assert "API tokens" in signed_in(world.admin).get(reverse("change_password")).text
    assert "API tokens" not in signed_in(world.teacher).get(reverse("change_password")).text


def test_a_token_waits_for_two_step_where_that_is_required(world, settings):
    counsellor, teacher = Api(world.counsellor), Api(world.teacher)
    settings.REQUIRE_TWO_STEP = True
    assert "two-step" in counsellor.get("cases/", 401)["error"]
    teacher.get("classes/")
    turn_on_two_step(world.counsellor)
    counsellor.get("cases/")


def test_a_token_follows_its_owners_roles(world):
    api = Api(world.counsellor)
    api.get("cases/")
    world.counsellor.counselled_schools.clear()
    api.get("cases/", 404)


def test_a_read_only_token_changes_nothing(world):
    api = Api(world.admin, can_change=False)
    api.post("students/search/", {"text": "Zuri"})
    assert "only read" in api.post(f"students/{world.student.pk}/leave/", status=403)["error"]


def test_tokens_are_few_and_a_reload_makes_no_second_one(world):
    for number in range(MOST_TOKENS):
        make_token(world.admin, str(number), 1, False)
    with pytest.raises(Refused, match="this name"):
        make_token(world.admin, "0", 1, False)
    with pytest.raises(Refused, match="Revoke one"):
        make_token(world.admin, "one more", 1, False)


def test_an_admin_revokes_anothers_token_and_revoking_it_again_is_no_error(world, signed_in):
    api, admin = Api(world.counsellor), signed_in(world.admin)
    token = ApiToken.objects.get()
    address = reverse("staff:revoke_token", args=[world.counsellor.pk, token.pk])
    assert address in admin.get(reverse("staff:person", args=[world.counsellor.pk])).text
    assert [admin.post(address).status_code for _ in range(2)] == [302, 302]
    api.get("me/", 401)
    assert signed_in(world.counsellor).post(reverse("api:revoke_token", args=[token.pk])).status_code == 302
    assert LogEntry.objects.get(what__contains="revoked").by == world.admin
