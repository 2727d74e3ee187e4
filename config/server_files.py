"""One Debian server's systemd unit, Caddyfile and command for root, and the lines that put them in place."""

import re
import shlex
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from screening.access.networks import Network, as_ip, network_of
from screening.refusal import Refused

HEADING = "# Written by hcad-screen server_files.\n"
_UNIT_NAME = "hcad-screen.service"
_DOMAIN = re.compile(r"(?=.{,253}$)([a-z0-9]([a-z0-9-]{,61}[a-z0-9])?\.)+[a-z][a-z0-9-]{,61}[a-z0-9]")
# The unit's ProtectSystem makes these read-only.
_SYSTEM_FOLDERS = ("/usr", "/etc", "/boot", "/efi")

_UNIT = """\
[Unit]
Description=Class Checklist
Wants=network-online.target
After=network-online.target
RequiresMountsFor="{data}"
StartLimitIntervalSec=0

[Service]
User=hcad
Environment="HCAD_SITE_URL=https://{domain}"
Environment="HCAD_DATA_DIR={data}"
# Any other settings, as NAME='value' lines.
EnvironmentFile=-/etc/hcad-screen.env
ExecStart="{program}" serve --port {port}
Restart=always
RestartSec=5
NoNewPrivileges=yes
PrivateDevices=yes
PrivateTmp=yes
ProtectSystem=full

[Install]
WantedBy=multi-user.target
"""

_CADDYFILE = """\
{
	admin off
	skip_install_trust
	log {
		# An address or a Referer may hold a one-time link.
		format filter {
			wrap json
			fields {
				request>uri delete
				request>headers delete
			}
		}
	}
}

%(domain)s {
	# Pages are not compressed, since their size could then give away what they say.
	encode /static/* gzip

	reverse_proxy 127.0.0.1:%(port)d {
		# Requests wait while the site restarts.
		lb_try_duration 10s
		transport http {
			# Shorter than the site keeps an idle connection, so that no request meets a closing one.
			keepalive 60s
		}
	}
}
"""

# Run bare, as root, the program would look for its records in root's own folder.
_WRAPPER = """\
set -a
HCAD_SITE_URL=https://{domain}
HCAD_DATA_DIR={data}
[ ! -f /etc/hcad-screen.env ] || . /etc/hcad-screen.env
# The site's user cannot open root's files.
[ "$1" = restore ] && [ $# = 2 ] && [ -f "$2" ] && exec < "$2" && set -- restore -
exec runuser -u hcad -- {program} "$@"
"""

_COMMANDS = """\
id hcad || useradd --system --shell /usr/sbin/nologin hcad
install -d -o hcad -g hcad -m 700 {data}
install -m 644 {unit} /etc/systemd/system/
install -m 644 --backup=numbered {caddyfile} /etc/caddy/
install -m 755 {wrapper} /usr/local/sbin/
systemctl daemon-reload
systemctl enable hcad-screen caddy
systemctl restart hcad-screen caddy
journalctl -u hcad-screen -f
"""


@dataclass(frozen=True)
class Server:
    domain: str
    program: PurePosixPath
    data: PurePosixPath
    port: int

    @property
    def files(self) -> dict[str, str]:
        paths = {"program": str(self.program).replace("%", "%%"), "data": str(self.data).replace("%", "%%")}
        quoted = {"program": shlex.quote(str(self.program)), "data": shlex.quote(str(self.data))}
        return {
            _UNIT_NAME: HEADING + _UNIT.format(domain=self.domain, port=self.port, **paths),
            "Caddyfile": HEADING + _CADDYFILE % {"domain": self.domain, "port": self.port},
            "hcad-screen": "#!/bin/sh\n" + HEADING + _WRAPPER.format(domain=self.domain, **quoted),
        }

    def commands(self, folder: Path) -> str:
        paths = {"data": self.data, "unit": folder / _UNIT_NAME, "caddyfile": folder / "Caddyfile"}
        paths["wrapper"] = folder / "hcad-screen"
        return _COMMANDS.format(**{name: shlex.quote(str(path)) for name, path in paths.items()})


def checked_server(domain: str, program: str, data: str, port: int) -> Server:
    server = Server(_domain(domain), _path("--program", program), _path("--data-dir", data), port)
    if not 1024 <= port <= 65535:
        raise Refused("--port must be from 1024 to 65535. Caddy has ports 80 and 443.")
    # The commands hand the folder to the site's user, which must never happen to /var or /home itself.
    if len(server.data.parts) < 3 or str(server.data) == "/var/lib":
        raise Refused("--data-dir must be a folder for the site alone, such as /var/lib/hcad-screen.")
    if any(server.data.is_relative_to(each) for each in _SYSTEM_FOLDERS):
        raise Refused(f"The site cannot write in {server.data}. Use a folder such as /var/lib/hcad-screen.")
    return server


def _domain(typed: str) -> str:
    domain = typed.strip().lower().removeprefix("https://").rstrip("/").removesuffix(".")
    if not domain.isascii():
        raise Refused("Give the domain in its ASCII form, which has xn-- in it. Your registrar shows it.")
    if as_ip(domain) or not _DOMAIN.fullmatch(domain):
        raise Refused("Give a domain such as checklist.example.org: no IP address, http://, port or path.")
    if network_of(domain) is not Network.PUBLIC:
        raise Refused(f"{domain} is not a name on the internet, so it cannot get a certificate.")
    return domain


def _path(option: str, typed: str) -> PurePosixPath:
    path = PurePosixPath(typed)
    if not path.is_absolute() or ".." in path.parts:
        raise Refused(f"{option} must be a whole path on the Debian server, from /.")
    # systemd runs no program with a quote or a backslash in its path, and reads $ as a variable.
    if re.search(r"""["'\\$]""", typed) or not typed.isprintable() or typed != typed.strip():
        raise Refused(f"{option} cannot hold a quote, a backslash, $ or a line break, or end in a space.")
    if path.is_relative_to("/root"):
        raise Refused(f"{option} is in /root, which the site's own user cannot open. Use /opt or /var/lib.")
    return path
