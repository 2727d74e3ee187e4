import re

from tests.support.installation import ROOT


def test_one_module_knows_the_sites_address():
    sources = [*ROOT.glob("screening/**/*.py"), *ROOT.glob("templates/**/*.*")]
    other_ways = re.compile(r"settings\.SITE_URL|build_absolute_uri|HTTP_HOST|\{\{ request\.get_host")
    found = [path.relative_to(ROOT).as_posix() for path in sources if other_ways.search(path.read_text())]
    assert found == ["screening/access/address.py"]


def test_whatever_hands_out_a_link_asks_who_can_reach_it():
    asks = re.compile(r"access\.reach|can_email_links|make_parent_link")
    sources = {path.relative_to(ROOT).as_posix(): path.read_text() for path in ROOT.glob("screening/**/*.py")}
    found = {name for name, text in sources.items() if "site_address()" in text and not asks.search(text)}
    # These answer whoever has just reached the site, or only name it.
    assert found == {
        "screening/access/address.py",
        "screening/access/reach.py",
        "screening/api/paging.py",
        "screening/api/views.py",
        "screening/web/accounts/views/single_sign_on.py",
        "screening/web/backups/views.py",
    }
