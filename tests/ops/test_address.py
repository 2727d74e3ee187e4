import re

from tests.support.installation import ROOT


def test_one_module_knows_the_sites_address():
    sources = [*ROOT.glob("screening/**/*.py"), *ROOT.glob("templates/**/*.*")]
    other_ways = re.compile(r"settings\.SITE_URL|build_absolute_uri|HTTP_HOST|\{\{ request\.get_host")
    found = [path.relative_to(ROOT).as_posix() for path in sources if other_ways.search(path.read_text())]
    assert found == ["screening/access/address.py"]
