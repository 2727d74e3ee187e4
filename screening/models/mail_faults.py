"""Why an email did not go, in words for an admin."""

from django.db import models


class Fault(models.TextChoices):
    # Of one message.
    NO_MAILBOX = "no_mailbox", "The mail server refused this address. Check its spelling."
    REJECTED = "rejected", "The mail server's rules do not allow this message, or mail to this address."
    DEFERRED = "deferred", "The mail server put this message off. The mailbox may be full."
    UNCONFIRMED = (
        "unconfirmed",
        "The mail server was given the whole message, but never confirmed it. It may have arrived.",
    )
    EXPIRED = "expired", "It could not be sent before it went out of date."
    KEY_CHANGED = "key_changed", "This site's secret key was changed while it waited."
    # Of the server, and may pass.
    NO_SUCH_HOST = "no_such_host", "No mail server of that name was found. Check its spelling."
    UNREACHABLE = (
        "unreachable",
        "The mail server cannot be reached. Check its name and port, and that no firewall blocks the port.",
    )
    SILENT = "silent", "The mail server did not answer, or hung up. Check the port and the encryption."
    CERTIFICATE = (
        "certificate",
        "The mail server's certificate is out of date, for another name, or not trusted. Nothing was sent.",
    )
    NO_ENCRYPTION = (
        "no_encryption",
        "The mail server does not offer that encryption on that port. Nothing was sent.",
    )
    BUSY = "busy", "The mail server is not taking mail just now."
    DAILY_LIMIT = "daily_limit", "The mailbox has sent as much as it may in a day."
    MICROSOFT_DOWN = "microsoft_down", "Microsoft's sign-in service cannot be reached, or is not working."
    NO_SITE_ADDRESS = (
        "no_site_address",
        "The worker does not know this site's address. Ask whoever runs the server to set HCAD_SITE_URL.",
    )
    # Of the settings.
    PASSWORD = "password", "The mail server refused the user name or password."
    APP_PASSWORD = "app_password", "Google wants an app password, and not the mailbox's own password."
    SMTP_OFF = (
        "smtp_off",
        "Microsoft has turned off this way of sending. Choose Microsoft 365 in the settings, "
        "and turn on Authenticated SMTP for the mailbox.",
    )
    SIGN_IN_NEEDED = "sign_in_needed", "The mail server wants encryption, or a user name and password."
    NO_SIGN_IN = "no_sign_in", "The mail server does not take a password on this port, with this encryption."
    SENDER = "sender", "The mail server will not send from that address."
    SECRET_UNREADABLE = (
        "secret_unreadable",
        "The stored password cannot be read, because this site's secret key has changed. Enter it again.",
    )
    SECRET_EXPIRED = (
        "secret_expired",
        "The Microsoft client secret has expired. Make a new one in Entra, and enter it in the settings.",
    )
    SECRET_WRONG = "secret_wrong", "Microsoft refused the client secret. Enter its Value, and not its ID."
    NO_SUCH_APP = "no_such_app", "Microsoft does not accept that directory ID and application ID."
    APP_NOT_ALLOWED = (
        "app_not_allowed",
        "Microsoft knows the application, but has not allowed it to send from this mailbox.",
    )


# These say something of one recipient. Any other holds up every message alike.
OF_ONE_MESSAGE = (Fault.NO_MAILBOX, Fault.REJECTED, Fault.DEFERRED)
# Trying again cannot mend these, and may get the mailbox locked.
PAUSING = (
    Fault.PASSWORD,
    Fault.APP_PASSWORD,
    Fault.SMTP_OFF,
    Fault.SIGN_IN_NEEDED,
    Fault.NO_SIGN_IN,
    Fault.SENDER,
    Fault.SECRET_UNREADABLE,
    Fault.SECRET_EXPIRED,
    Fault.SECRET_WRONG,
    Fault.NO_SUCH_APP,
    Fault.APP_NOT_ALLOWED,
)


class Faulted(models.Model):
    # Without choices, so that rewording one needs no migration.
    fault = models.CharField(max_length=20, blank=True, default="", db_default="")
    # What the server said. Only its codes, where the rest could quote someone's address.
    reply = models.CharField(max_length=300, blank=True, default="", db_default="")

    class Meta:
        abstract = True

    @property
    def why(self) -> str:
        return Fault(self.fault).label if self.fault else ""
