"""scikit-learn takes about a second to load, so only the comparison of methods may wait for it."""

import subprocess
import sys

from benchmarks.simulated_schools import simulate, two_traits
from rules.items import ITEMS, KEYS

SCRIPT = """
import sys
import django
from django.core.management import call_command, get_commands, load_command_class
from django.urls import reverse

django.setup()
import screening.tasks
reverse("comparison:home")
assert "numpy" not in sys.modules

for name, app in get_commands().items():
    if app in ("config", "screening", "rules") and name != "compare_methods":
        load_command_class(app, name)
call_command("fit_rules", sys.argv[1], "--out", sys.argv[2])
call_command("score", sys.argv[1], rules=sys.argv[2])
print({"scipy", "sklearn", "pandas"} & set(sys.modules))
"""


def test_the_site_its_commands_and_training_do_without_scikit_learn(settings, tmp_path, monkeypatch):
    monkeypatch.setenv("HCAD_DATA_DIR", str(tmp_path))
    rows = [
        [*(int(pattern & item.bit > 0) for item in ITEMS), int(outcome)]
        for pattern, outcome in zip(*simulate(two_traits, 0, 400), strict=True)
    ]
    checklists, rules = tmp_path / "checklists.csv", tmp_path / "rules.json"
    checklists.write_text("\n".join(",".join(map(str, row)) for row in [[*KEYS, "outcome"], *rows]))
    command = [sys.executable, "-c", SCRIPT, checklists, rules]
    assert subprocess.check_output(command, cwd=settings.BASE_DIR, text=True).splitlines()[-1] == "set()"
    assert '"learned"' in rules.read_text()
