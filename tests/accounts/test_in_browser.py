import pytest
from playwright.sync_api import expect

from screening.accounts.links import first_admin_link
from screening.models.accounts import User
from screening.models.schools import School, SchoolClass
from tests.support.browser import LAPTOP, PHONE, assert_accessible
from tests.support.signing_in import NEW_PASSWORD
from tests.support.two_step import code_for
from tests.support.world import World


def press(page, name, role="button"):
    """Check the page that is being left, then move on."""
    assert_accessible(page)
    page.get_by_role(role, name=name, exact=True).click()


def type_password(page):
    page.get_by_label("New password", exact=True).fill(NEW_PASSWORD)
    page.get_by_label("New password again").fill(NEW_PASSWORD)


@pytest.mark.parametrize("viewport", [LAPTOP, PHONE], ids=["laptop", "phone"])
def test_a_first_admin_lets_a_teacher_in_and_out(browse, viewport):
    SchoolClass.objects.create(school=School.objects.create(name="Oak Primary"), name="3A")
    admin = browse(viewport=viewport, permissions=["clipboard-read", "clipboard-write"])
    admin.goto(first_admin_link())
    admin.get_by_label("Your name").fill("Ada Okafor")
    admin.get_by_label("Email").fill("ada@example.org")
    type_password(admin)
    press(admin, "Create account")
    admin.get_by_role("navigation").get_by_role("link", name="Staff").click()
    press(admin, "Add a member of staff", "link")
    admin.get_by_label("Name").fill("Ben Lindqvist")
    admin.get_by_label("Email").fill("benjamin.lindqvist@oak-primary.example.org")
    press(admin, "Add")
    press(admin, "Add classes", "link")
    admin.get_by_label("3A").check()
    press(admin, "Add classes")
    press(admin, "Make an invitation link")
    press(admin, "Copy")
    expect(admin.get_by_role("button", name="Copied")).to_be_visible()

    teacher = browse(viewport=viewport)
    teacher.goto(admin.evaluate("navigator.clipboard.readText()"))
    type_password(teacher)
    press(teacher, "Save and sign in")
    expect(teacher.get_by_role("heading", name="Home")).to_be_visible()

    press(admin, "Done", "link")
    press(admin, "Mark as left", "link")
    press(admin, "Mark as left")
    expect(admin.get_by_role("button", name="Bring back")).to_be_visible()
    teacher.reload()
    press(teacher, "Forgotten your password?", "link")
    assert_accessible(teacher)

    User.objects.create_user("cy@example.org", "Cy Adeyemi")
    admin.goto("/staff/")
    press(admin, "Invite them", "link")
    press(admin, "Show the links")
    expect(admin.get_by_label("Link for Cy Adeyemi")).to_be_visible()
    assert_accessible(admin)


def test_single_sign_on_then_a_required_second_step_under_the_csp(browse, provider, settings):
    settings.REQUIRE_TWO_STEP = True
    counsellor = World().counsellor
    provider.claims = {"sub": "1", "email": counsellor.email, "xms_edov": True}
    page = browse(viewport=PHONE)
    page.goto("/")
    press(page, "Sign in with Microsoft", "link")
    assert page.locator(".qr").evaluate("image => image.decode().then(() => image.naturalWidth)") > 0
    page.get_by_label("Authenticator code").fill(code_for(page.locator("#key").inner_text()))
    press(page, "Turn on")
    recovery_code = page.locator(".codes code").first.inner_text()
    press(page, counsellor.name, "link")
    press(page, "Sign out")

    page.get_by_role("link", name="Sign in with Microsoft").click()
    page.get_by_label("Code").fill(recovery_code)
    press(page, "Sign in")
    expect(page.get_by_role("link", name=counsellor.name, exact=True)).to_be_visible()
