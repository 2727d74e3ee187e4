import pytest
from playwright.sync_api import expect

from screening.mail.outbox import queue_mail
from screening.mail.tasks import deliver_mail
from screening.models.accounts import User
from screening.staff import invitations
from tests.support.browser import LAPTOP, PHONE, assert_accessible
from tests.support.mail_server import PASSWORD
from tests.support.world import World


@pytest.mark.parametrize("viewport", [LAPTOP, PHONE], ids=["laptop", "phone"])
def test_an_admin_mistypes_a_password_is_told_and_mends_it(browse, stand_in, viewport):
    def follow(name, role="link"):
        assert_accessible(page)
        page.get_by_role(role, name=name, exact=True).click()

    def save(password):
        page.get_by_label("App password").fill(password)
        follow("Save and send me a test", "button")
        expect(page.get_by_text("has not been sent yet")).to_be_visible()
        deliver_mail()

    world = World()
    stand_in.start("starttls")
    page = browse(world.admin, viewport=viewport)
    page.goto("/manage/email/microsoft/")
    follow("Back")
    follow("Google Workspace")
    page.get_by_label("Send from").fill("checklist@example.org")
    save("wrong")
    expect(page.get_by_text("Email is paused")).to_be_visible()
    invitations.new_link(world.admin, User.objects.create_user("unknown@example.org", "New"), by_email=True)
    queue_mail("parent@example.org", "Subject", "Body")
    page.goto("/")
    follow("Go to email")
    follow("Change")
    save(PASSWORD)
    expect(page.get_by_text("The mail server took it")).to_be_visible()
    page.reload()
    expect(page.get_by_text("refused this address")).to_be_visible()
    follow("Turn off")
    page.get_by_role("button", name="Turn email off").click()
    expect(page.get_by_text("Email is off")).to_be_visible()
