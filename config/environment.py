"""Reading settings from the environment. A value that cannot work stops start-up with a hint."""

import re
import zoneinfo
from email.utils import parseaddr
from pathlib import Path
from typing import Any
from urllib.parse import SplitResult, quote, urlsplit

import environ
from django.core.exceptions import ImproperlyConfigured

from config.data_folder import make_folder, stored_secret

# Where Debian's and Red Hat's packages keep their databases.
_POSTGRESQL_FOLDERS = ("/var/lib/postgresql", "/var/lib/pgsql")
_NEW_SECRET = 'Make one with: python -c "import secrets; print(secrets.token_urlsafe(50))"'


class Environment(environ.Env):
    """An empty variable counts as unset, since that is how Compose passes on one that is left out."""

    def text(self, name: str, default: str = "") -> str:
        return self.ENVIRON.get(name, "").strip() or default

    def whole_number(self, name: str, default: int, least: int) -> int:
        value = self.text(name, str(default))
        if not value.isdecimal() or int(value) < least:
            raise ImproperlyConfigured(f"{name} must be a whole number, {least} or more.")
        return int(value)

    def switch(self, name: str) -> bool:
        value = self.text(name, "false").lower()
        if value not in {"true", "yes", "on", "1", "false", "no", "off", "0"}:
            raise ImproperlyConfigured(f"{name} must be true or false.")
        return value in {"true", "yes", "on", "1"}

    def secret_key(self, folder: Path) -> str:
        key = self.text("HCAD_SECRET_KEY") or stored_secret(folder)
        if len(key) < 50 or len(set(key)) < 5:
            source = "HCAD_SECRET_KEY" if self.text("HCAD_SECRET_KEY") else f"The secret key in {folder}"
            raise ImproperlyConfigured(f"{source} must be 50 or more random characters. {_NEW_SECRET}")
        return key

    def site_url(self) -> str:
        value = self.text("HCAD_SITE_URL")
        if not value:
            return ""
        parts = self._url("HCAD_SITE_URL", "https://checklist.example.org", {"http", "https"})
        if not parts.hostname or parts.username or parts.path.strip("/") or parts.query or parts.fragment:
            raise ImproperlyConfigured(
                "HCAD_SITE_URL must be an address with nothing after the host and port, "
                "such as https://checklist.example.org. The site cannot run under a path."
            )
        # Browsers leave the usual port out of the Origin header, which is compared with this.
        usual_port = ":443" if parts.scheme == "https" else ":80"
        return f"{parts.scheme}://{parts.netloc.lower().removesuffix(usual_port)}"

    def time_zone(self) -> str:
        name = self.text("HCAD_TIME_ZONE", "UTC")
        try:
            zoneinfo.ZoneInfo(name)
        except (zoneinfo.ZoneInfoNotFoundError, ValueError, OSError) as error:
            raise ImproperlyConfigured("HCAD_TIME_ZONE must be a name such as Europe/London.") from error
        return name

    def database(self, folder: Path) -> dict[str, Any]:
        if self.text("DATABASE_URL"):
            example = "postgres://hcad:PASSWORD@db.example.org/hcad"
            self._url("DATABASE_URL", example, {"postgres", "postgresql", "sqlite"})
            database = self.db_url_config(self.text("DATABASE_URL"))
            if database.get("NAME") in (None, "", ":memory:"):
                raise ImproperlyConfigured(f"DATABASE_URL must end with a database's name, as in {example}.")
        else:
            make_folder(folder)
            database = {"ENGINE": "django.db.backends.sqlite3", "NAME": folder / "hcad.sqlite3"}
        options: dict[str, Any]
        if database["ENGINE"].endswith("sqlite3"):
            # Writers queue for the lock at BEGIN; upgrading a read lock later would fail at once.
            options = {
                "transaction_mode": "IMMEDIATE",
                "timeout": 30,
                "init_command": "PRAGMA journal_mode=WAL; PRAGMA secure_delete=ON",
            }
        else:
            options = {"connect_timeout": 5, "keepalives_idle": 30, "tcp_user_timeout": 15_000}
        # Each thread keeps its connection, and replaces it unnoticed after the server has restarted.
        return database | {
            "OPTIONS": options | database.get("OPTIONS", {}),
            "CONN_MAX_AGE": None,
            "CONN_HEALTH_CHECKS": True,
        }

    def database_disk(self, database: dict[str, Any]) -> str:
        """A folder on PostgreSQL's disk, if that is on this machine."""
        if named := self.text("HCAD_DATABASE_DISK"):
            if not Path(named).is_dir():
                raise ImproperlyConfigured("HCAD_DATABASE_DISK must be a folder on PostgreSQL's disk.")
            return named
        host = database.get("HOST") or "localhost"
        is_here = host in ("localhost", "127.0.0.1", "::1") or host.startswith("/")
        return next((each for each in _POSTGRESQL_FOLDERS if is_here and Path(each).is_dir()), "")

    def broker_url(self) -> str:
        if self.text("CELERY_BROKER_URL"):
            self._url("CELERY_BROKER_URL", "redis://redis.example.org:6379/0", {"redis", "rediss"})
        return self.text("CELERY_BROKER_URL")

    def mail_server(self) -> dict[str, Any]:
        if not self.text("EMAIL_URL"):
            return self.email_url_config("dummymail://")
        # All up to the last @ is the user name and password, in which only % is special.
        url = re.sub("(?<=://).*(?=@)", lambda typed: quote(typed[0], safe=":%"), self.text("EMAIL_URL"))
        example = "smtp+tls://USER:PASSWORD@mail.example.org:587"
        self._url("EMAIL_URL", example, {"smtp", "smtp+tls", "smtp+ssl"}, url)
        return self.email_url_config(url)

    def sender(self) -> str:
        """A mail server refuses a made-up sender, and every message would wait until it expired."""
        sender = self.text("HCAD_FROM_EMAIL")
        if (sender or self.text("EMAIL_URL")) and not all(parseaddr(sender)[1].partition("@")):
            raise ImproperlyConfigured(
                "HCAD_FROM_EMAIL must be an address that your mail server sends from, "
                "such as checklist@example.org."
            )
        return sender

    def _url(self, name: str, example: str, schemes: set[str], value: str = "") -> SplitResult:
        # The value is never repeated, because it may hold a password.
        hint = f"{name} must look like {example}, with any @ : / or # in a password percent-encoded."
        try:
            parts = urlsplit(value or self.text(name))
            usable = parts.scheme in schemes and parts.port != 0
        except ValueError:
            usable = False
        if not usable:
            raise ImproperlyConfigured(hint if "PASSWORD" in example else f"{name} must look like {example}.")
        return parts


def host_of(url: str) -> str:
    """As ALLOWED_HOSTS spells it."""
    host = urlsplit(url).hostname or ""
    return f"[{host}]" if ":" in host else host
