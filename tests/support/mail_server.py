"""An SMTP server and Microsoft's token service, on loopback, that can be told to refuse or hang."""

import asyncio
import email
import hmac
import json
import ssl
import threading
from base64 import b64decode
from datetime import UTC, datetime, timedelta
from email.policy import default
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from ipaddress import ip_address
from urllib.parse import parse_qsl

from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from tests.support.servers import free_port

PASSWORD = "p#a$s£w/o@r?d:1"
TOKEN = "a-token-" * 200
TENANT, APPLICATION = "11111111-1111-1111-1111-111111111111", "22222222-2222-2222-2222-222222222222"
MECHANISMS = {"PLAIN", "LOGIN", "CRAM-MD5", "XOAUTH2"}
HANG, HANG_UP = "hang", "hang up"


def make_certificate(path):
    """A key and a self-signed certificate for 127.0.0.1, in one file."""
    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.now(UTC)
    name = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, "stand-in")])
    certificate = (
        x509.CertificateBuilder(name, name, key.public_key(), 1, now - timedelta(1), now + timedelta(1))
        .add_extension(x509.SubjectAlternativeName([x509.IPAddress(ip_address("127.0.0.1"))]), False)
        .sign(key, hashes.SHA256())
    )
    pem = serialization.Encoding.PEM
    private = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    path.write_bytes(private + certificate.public_bytes(pem))
    return str(path)


def _tls(certificate):
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    context.load_cert_chain(certificate)
    return context


class MailServer:
    """`replies` gives a command's reply, HANG or HANG_UP. An address that starts "unknown" is refused."""

    def __init__(self, certificate):
        self.port, self.certificate, self.running = free_port(), certificate, None
        self.received, self.sign_ins, self.commands, self.replies = [], [], [], {}
        self.password, self.seconds_to_confirm = PASSWORD, 0

    def start(self, security="none", mechanisms=MECHANISMS):
        contexts = {"starttls": "tls_context", "tls": "ssl_context"}
        self.running = Controller(
            self,
            hostname="127.0.0.1",
            port=self.port,
            authenticator=self._authenticate,
            auth_require_tls=False,
            auth_exclude_mechanism=MECHANISMS - set(mechanisms),
            **({contexts[security]: _tls(self.certificate)} if security in contexts else {}),
        )
        self.running.start()

    def stop(self):
        if self.running:
            self.running.stop()
        self.running = None

    def _authenticate(self, server, session, envelope, mechanism, given):
        return self._sign_in(given.login.decode(), given.password.decode() == self.password)

    def _sign_in(self, user, is_right):
        self.sign_ins.append(user)
        refusal = self.replies.get("AUTH", None if is_right else "535 5.7.8 Not accepted")
        return AuthResult(success=not refusal, handled=False, message=refusal)

    async def auth_CRAM__MD5(self, server, arguments):
        user, proof = (await server.challenge_auth("<1@stand-in>")).decode().split()
        return self._sign_in(
            user, proof == hmac.new(self.password.encode(), b"<1@stand-in>", "md5").hexdigest()
        )

    async def auth_XOAUTH2(self, server, arguments):
        await server.push("334 ")
        # A token is longer than aiosmtpd lets one line be.
        server._reader._limit = 8192
        user, bearer, *_ = b64decode(await server._reader.readline()).decode().split("\1")
        return self._sign_in(user.removeprefix("user="), bearer == f"auth=Bearer {TOKEN}")

    async def _reply(self, server, command, usual):
        self.commands.append(command)
        reply = self.replies.get(command, usual)
        if reply == HANG_UP:
            server.transport.abort()
        if reply in (HANG, HANG_UP):
            await asyncio.Event().wait()
        return reply

    async def handle_MAIL(self, server, session, envelope, address, options):
        envelope.mail_from = address
        return await self._reply(
            server, "MAIL", "550 Not allowed" if address.startswith("unknown") else "250 OK"
        )

    async def handle_RCPT(self, server, session, envelope, address, options):
        envelope.rcpt_tos.append(address)
        usual = f"550 5.1.1 No mailbox {address}" if address.startswith("unknown") else "250 OK"
        return await self._reply(server, "RCPT", usual)

    async def handle_DATA(self, server, session, envelope):
        if not self.replies.get("DATA", "").startswith(("4", "5")):
            self.received.append(email.message_from_bytes(envelope.content, policy=default))
        await asyncio.sleep(self.seconds_to_confirm)
        return await self._reply(server, "DATA", "250 OK")

    async def handle_QUIT(self, server, session, envelope):
        return await self._reply(server, "QUIT", "221 Bye")


class TokenService(ThreadingHTTPServer):
    """The client-credentials grant, for one application. `answer` is a status and a body, or HANG."""

    def __init__(self, certificate):
        super().__init__(("127.0.0.1", 0), _TokenHandler)
        self.socket = _tls(certificate).wrap_socket(self.socket, server_side=True)
        self.url, self.answer, self.asked = f"https://127.0.0.1:{self.server_port}", None, 0
        self.stopped = threading.Event()
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def stop(self):
        self.stopped.set()
        self.shutdown()
        self.server_close()


def entra_error(name, number):
    return {"error": name, "error_description": f"AADSTS{number}: Refused.", "error_codes": [number]}


class _TokenHandler(BaseHTTPRequestHandler):
    def do_GET(self):
        if self.path != f"/{TENANT}/v2.0/.well-known/openid-configuration":
            return self._send(400, entra_error("invalid_tenant", 90002))
        base = f"{self.server.url}/{TENANT}"
        return self._send(
            200, {"authorization_endpoint": f"{base}/authorize", "token_endpoint": f"{base}/token"}
        )

    def do_POST(self):
        sent = dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode()))
        self.server.asked += 1
        if self.server.answer == HANG:
            self.server.stopped.wait()
        elif self.server.answer:
            self._send(*self.server.answer)
        elif sent["client_id"] != APPLICATION:
            self._send(400, entra_error("unauthorized_client", 700016))
        elif sent["client_secret"] != PASSWORD:
            self._send(401, entra_error("invalid_client", 7000215))
        elif (sent["grant_type"], sent["scope"]) != (
            "client_credentials",
            "https://outlook.office365.com/.default",
        ):
            self._send(400, entra_error("invalid_scope", 70011))
        else:
            self._send(200, {"access_token": TOKEN, "token_type": "Bearer", "expires_in": 3599})

    def _send(self, status, body):
        content = (body if isinstance(body, str) else json.dumps(body)).encode()
        self.send_response(status)
        self.send_header("Content-Length", len(content))
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *args):
        pass
