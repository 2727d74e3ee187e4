"""Mail is set up on the page while the site and its worker run, on PostgreSQL and Redis."""

import pytest

from tests.support.installation import Person, health
from tests.support.mail_server import PASSWORD, MailServer, make_certificate
from tests.support.servers import wait_for

ADMIN = "head@example.org", "seven green teapots"


@pytest.fixture
def server(tmp_path):
    server = MailServer(make_certificate(tmp_path / "stand-in.pem"))
    server.start("starttls")
    yield server
    server.stop()


def test_a_running_worker_follows_the_page_and_a_slow_server_gets_one_copy(
    install, postgresql, redis_server, secret_key, server
):
    site = install(
        DATABASE_URL=postgresql.new_database(),
        CELERY_BROKER_URL=redis_server.url,
        HCAD_SECRET_KEY=secret_key,
        HCAD_SITE_URL="http://localhost",
        SSL_CERT_FILE=server.certificate,
    )
    web = site.web()
    site.worker()
    site.python(f"User.objects.create_user({ADMIN[0]!r}, 'Head', {ADMIN[1]!r}, is_admin=True)")
    admin = Person(web, *ADMIN)
    fields = {"sender": "checklist@example.org", "host": "127.0.0.1", "port": server.port}
    fields |= {"security": "starttls", "username": "checklist"}

    admin.post("/manage/email/other/", **fields, password="a wrong guess", version=0)
    wait_for(lambda: health(web).json()["mail"] == "paused")
    server.seconds_to_confirm = 11
    admin.post("/manage/email/other/", **fields, password=PASSWORD, version=1)
    wait_for(lambda: server.received)
    assert "has not been sent yet" in admin.get("/manage/email/").text
    wait_for(lambda: ">Sent<" in admin.get("/manage/email/").text)
    assert (len(server.received), len(server.sign_ins), health(web).json()["mail"]) == (1, 2, "ok")
    assert "a wrong guess" not in site.logs and PASSWORD not in site.logs
