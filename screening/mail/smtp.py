"""One conversation with the mail server. Whatever goes wrong is raised as a `Failure`.

Django's backend cannot sign in with a token or a password outside ASCII, and does not say whether a
connection was lost before or after the server had the whole message.
"""

import hmac
import re
import smtplib
import socket
import ssl
from base64 import b64decode, b64encode
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from email.utils import parseaddr

from django.core.mail import DNS_NAME, EmailMessage
from django.core.mail.message import sanitize_address

from screening.mail import microsoft
from screening.mail.failure import Failure
from screening.mail.server import Server
from screening.models.mail import Security
from screening.models.mail_faults import Fault

ANSWER_SECONDS = 20
# A server may scan a message before it confirms. Any longer, and the worker would count as late.
CONFIRM_SECONDS = 120

Reply = tuple[int, bytes]
_CODES = re.compile(r"\d{3}( [245]\.\d{1,3}\.\d{1,3}\b)?")
# Replies of Google's and Microsoft's that are about the sending mailbox, whichever command they answer.
_KNOWN_REPLIES = {
    r"^550 5\.4\.5 |SubmissionQuotaExceeded": Fault.DAILY_LIMIT,
    r"^5\d\d 5\.7\.60 |SendAsDenied": Fault.SENDER,
    r"^5\d\d 5\.7\.(139|30) ": Fault.SMTP_OFF,
    r"^534 5\.7\.9 ": Fault.APP_PASSWORD,
    r"^53[08] ": Fault.SIGN_IN_NEEDED,
    r"^421 ": Fault.BUSY,
}


@contextmanager
def connected(server: Server) -> Iterator["Conversation"]:
    if server.secret is None:
        raise Failure(Fault.SECRET_UNREADABLE)
    secret = microsoft.access_token(server) if server.tenant_id else server.secret
    with _naming_network_faults():
        smtp = _connect(server)
    with closing(smtp):
        conversation = Conversation(smtp, server, secret)
        conversation.begin()
        yield conversation
        with suppress(OSError):
            smtp.quit()


def _connect(server: Server) -> smtplib.SMTP:
    place = (server.host, server.port, DNS_NAME.get_fqdn())
    if server.security == Security.TLS:
        return smtplib.SMTP_SSL(*place, timeout=ANSWER_SECONDS, context=ssl.create_default_context())
    return smtplib.SMTP(*place, timeout=ANSWER_SECONDS)


@contextmanager
def _naming_network_faults() -> Iterator[None]:
    try:
        yield
    except ssl.SSLCertVerificationError:
        raise Failure(Fault.CERTIFICATE) from None
    except (ssl.SSLError, smtplib.SMTPNotSupportedError):
        raise Failure(Fault.NO_ENCRYPTION) from None
    except (socket.gaierror, UnicodeError):
        raise Failure(Fault.NO_SUCH_HOST) from None
    except smtplib.SMTPResponseException as error:
        # Whatever answers without a code is no mail server.
        raise Failure(Fault.BUSY if error.smtp_code >= 400 else Fault.SILENT) from None
    except smtplib.SMTPServerDisconnected:
        raise Failure(Fault.SILENT) from None
    except OSError:
        raise Failure(Fault.UNREACHABLE) from None


class Conversation:
    def __init__(self, smtp: smtplib.SMTP, server: Server, secret: str) -> None:
        self._smtp, self._server, self._secret = smtp, server, secret

    def begin(self) -> None:
        with _naming_network_faults():
            if self._server.security == Security.STARTTLS:
                self._smtp.starttls(context=ssl.create_default_context())
            self._smtp.ehlo_or_helo_if_needed()
            if self._server.username and self._secret:
                refusal = Fault.APP_NOT_ALLOWED if self._server.tenant_id else Fault.PASSWORD
                self._check(self._sign_in(), refusal)

    def send(self, to: str, subject: str, body: str) -> None:
        try:
            sender = parseaddr(sanitize_address(self._server.sender, "utf-8"))[1]
        except ValueError:
            raise Failure(Fault.SENDER) from None
        try:
            recipient = sanitize_address(to, "utf-8")
            # The header keeps out-of-office replies away.
            email = EmailMessage(
                subject, body, self._server.sender, [to], headers={"Auto-Submitted": "auto-generated"}
            )
            content = email.message().as_bytes(linesep="\r\n")
        except ValueError:
            raise Failure(Fault.NO_MAILBOX) from None
        with _naming_network_faults():
            self._check(self._smtp.mail(sender), Fault.SENDER)
            self._check_message(self._smtp.rcpt(recipient), Fault.NO_MAILBOX)
            self._check_message(self._smtp.docmd("DATA"), Fault.REJECTED, expected=3)
            self._smtp.send(re.sub(rb"(?m)^\.", b"..", content).removesuffix(b"\r\n") + b"\r\n.\r\n")
        self._check_message(self._confirmation(), Fault.REJECTED)

    def _sign_in(self) -> Reply:
        """By one mechanism only, so that a wrong password counts as one wrong try."""
        user, secret = self._server.username, self._secret
        offered = self._smtp.esmtp_features.get("auth", "").upper().split()
        if self._server.tenant_id:
            return self._exchange("XOAUTH2", f"user={user}\1auth=Bearer {secret}\1\1", "")
        # Without encryption, it is the only one that hides the password.
        order = ["CRAM-MD5"] * (self._server.security == Security.NONE) + ["PLAIN", "LOGIN", "CRAM-MD5"]
        match next((each for each in order if each in offered), None):
            case "PLAIN":
                return self._exchange("PLAIN", f"\0{user}\0{secret}")
            case "LOGIN":
                return self._exchange("LOGIN", user, secret)
            case "CRAM-MD5":
                code, challenge = self._smtp.docmd("AUTH", "CRAM-MD5")
                if code != 334:
                    return code, challenge
                proof = hmac.new(secret.encode(), b64decode(challenge), "md5").hexdigest()
                return self._smtp.docmd(_base64(f"{user} {proof}"))
        raise Failure(Fault.NO_SIGN_IN)

    def _exchange(self, mechanism: str, *answers: str) -> Reply:
        reply = self._smtp.docmd("AUTH", mechanism)
        for answer in answers:
            if reply[0] == 334:
                reply = self._smtp.docmd(_base64(answer))
        return reply

    def _confirmation(self) -> Reply:
        connection = self._smtp.sock
        assert connection
        connection.settimeout(CONFIRM_SECONDS)
        try:
            reply = self._smtp.getreply()
        except OSError:
            raise Failure(Fault.UNCONFIRMED) from None
        if reply[0] < 200:
            raise Failure(Fault.UNCONFIRMED)
        connection.settimeout(ANSWER_SECONDS)
        return reply

    def _check(self, reply: Reply, refusal: Fault) -> None:
        """For a reply that cannot be about a recipient, and so is kept whole."""
        if reply[0] // 100 != 2:
            said = _text_of(reply)
            fault = _known_fault(said) or (refusal if reply[0] >= 500 else Fault.BUSY)
            raise Failure(fault, (said.replace(self._secret, "…") if self._secret else said)[:300])

    def _check_message(self, reply: Reply, refusal: Fault, expected: int = 2) -> None:
        if reply[0] // 100 == expected:
            return
        said = _text_of(reply)
        codes = found[0] if (found := _CODES.match(said)) else ""
        if fault := _known_fault(said):
            raise Failure(fault, codes)
        with suppress(OSError):
            self._smtp.rset()
        if reply[0] < 500:
            raise Failure(Fault.DEFERRED, codes)
        raise Failure(Fault.REJECTED if " 5.7." in codes else refusal, codes)


def _base64(text: str) -> str:
    return b64encode(text.encode()).decode()


def _text_of(reply: Reply) -> str:
    return " ".join(f"{reply[0]} {reply[1].decode(errors='replace')}".replace("\0", "").split())


def _known_fault(said: str) -> Fault | None:
    return next((fault for pattern, fault in _KNOWN_REPLIES.items() if re.search(pattern, said)), None)
