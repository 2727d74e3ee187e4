"""Behind a proxy that rewrites Host, as nginx does unless it is told not to."""

import os
import re
import sys
from contextlib import closing

import requests

from tests.support.identity_provider import CLIENT_SECRET, IdentityProvider
from tests.support.servers import Process, free_port

CADDYFILE = """{
	admin off
	skip_install_trust
}
%s {
	bind 127.0.0.1
	reverse_proxy %s {
		header_up Host {upstream_hostport}
	}
}
"""
WITH_PROVIDER = """
import config.settings, config.cli
config.settings.SOCIALACCOUNT_PROVIDERS["openid_connect"]["APPS"][0]["settings"]["server_url"] = {!r}
config.cli.main()
"""
STAFF = """
from screening.accounts.tokens import make_token
from screening.staff.invitations import new_link
User.objects.create(email="bo@example.org", name="Bo", is_admin=True)
admin = User.objects.create(email="ada@example.org", name="Ada", is_admin=True)
print(make_token(admin, "Test", 1, False), new_link(None, admin))
"""


def test_sign_on_links_and_paging_lead_to_the_sites_address(install, needs, tmp_path, request):
    provider, address, port = IdentityProvider(), f"http://localhost:{free_port()}", free_port()
    request.addfinalizer(provider.stop)
    site = install(
        program=[sys.executable, "-c", WITH_PROVIDER.format(provider.url)],
        HCAD_SITE_URL=address,
        HCAD_GOOGLE_CLIENT_ID="client",
        HCAD_GOOGLE_CLIENT_SECRET=CLIENT_SECRET,
    )
    web = site.start("serve", "--host", "127.0.0.2", "--port", port)
    (tmp_path / "Caddyfile").write_text(CADDYFILE % (address, f"127.0.0.2:{port}"))
    environment = os.environ | {"XDG_DATA_HOME": str(tmp_path), "XDG_CONFIG_HOME": str(tmp_path)}
    command = [needs("caddy"), "run", "--config", tmp_path / "Caddyfile"]
    site.processes.append(Process(command, tmp_path / "caddy.log", env=environment))
    web.until(lambda: requests.get(f"{address}/healthz", timeout=30).status_code < 500, ignoring=OSError)
    token, link = site.python(STAFF).split()
    assert link.startswith(f"{address}/")

    too_large = requests.post(f"{address}/accounts/login/", b" " * 20_000_000, timeout=30)
    assert (too_large.status_code, "Nothing was changed" in too_large.text) == (413, True)

    provider.claims = {"sub": "1", "email": "ada@example.org", "email_verified": True, "hd": "example.org"}
    with closing(requests.Session()) as browser:
        home = browser.get(f"{address}/accounts/oidc/google/", timeout=30)
        assert home.url.startswith(f"{address}/")
        assert "Sign out" in home.text

        browser.headers["Authorization"] = f"Bearer {token}"
        following = browser.get(f"{address}/api/v1/staff/?limit=1", timeout=30).json()["next"]
        assert following.startswith(f"{address}/api/v1/staff/?")
        assert len(browser.get(following, timeout=30).json()["results"]) == 1
        for page in ("/api/v1/", "/api/v1/docs/"):
            text = browser.get(address + page, timeout=30).text
            assert set(re.findall(r"http://[\w.]+:\d+", text)) == {address}
