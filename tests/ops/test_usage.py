import re
import tomllib

from django.core.management import get_commands

from tests.support.installation import ROOT, Installation


def test_the_usage_lists_our_commands_and_makes_no_data_folder(tmp_path):
    site = Installation(tmp_path)
    listed = set(re.findall(r"^  (\w+)", site.run().stdout, re.MULTILINE))
    ours = {name for name, app in get_commands().items() if app in {"config", "screening", "rules"}}
    assert listed == ours - {"createsuperuser", "migrate"}
    assert not site.data.exists()


def test_the_version_is_ours_and_not_djangos(tmp_path):
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    assert Installation(tmp_path).run("--version").stdout.strip() == project["version"]
