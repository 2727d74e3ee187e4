import email
from email.policy import default

import pytest
from aiosmtpd.controller import Controller

from tests.support.servers import free_port


class MailServer:
    def __init__(self):
        self.port, self.received, self.running = free_port(), [], None

    def start(self):
        self.running = Controller(self, hostname="127.0.0.1", port=self.port)
        self.running.start()

    async def handle_MAIL(self, server, session, envelope, address, options):
        envelope.mail_from = address
        return "550 Not allowed" if address.startswith("unknown") else "250 OK"

    async def handle_RCPT(self, server, session, envelope, address, options):
        if address.startswith("unknown"):
            return f"550 No mailbox {address}"
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):
        self.received.append(email.message_from_bytes(envelope.content, policy=default))
        return "250 OK"


@pytest.fixture
def server(db, settings):
    """Configured, but not yet started."""
    server = MailServer()
    settings.MAIL_CONFIGURED, settings.EMAIL_BACKEND = True, "django.core.mail.backends.smtp.EmailBackend"
    settings.EMAIL_HOST, settings.EMAIL_PORT = "127.0.0.1", server.port
    yield server
    if server.running:
        server.running.stop()
