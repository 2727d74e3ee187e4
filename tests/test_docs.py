"""The manual's links lead somewhere, and the README leads to every page."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
MANUAL = sorted(ROOT.glob("docs/*.md"))
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *MANUAL]


def prose(page):
    return re.sub(r"(?ms)^```.*?^```", "", page.read_text(encoding="utf-8"))


def links(page):
    return re.findall(r"\]\((?!https?:)([^)\s]+)\)", prose(page))


def resolves(link, start):
    name, _, anchor = link.partition("#")
    target = start.parent / name if name else start
    if not (target.is_file() and anchor):
        return target.exists()
    headings = re.findall(r"(?m)^#+ (.+)", prose(target))
    return anchor in {re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_and_anchors_resolve(page):
    assert [link for link in links(page) if not resolves(link, page)] == []


def test_the_readme_lists_every_page():
    listed = {ROOT / link.partition("#")[0] for link in links(ROOT / "README.md")}
    assert set(MANUAL) - listed == set()


def test_pages_that_the_code_names_exist():
    folders = ("benchmarks", "clustering", "config", "deploy", "rules", "screening", "templates")
    files = [
        each for folder in folders for each in (ROOT / folder).rglob("*") if each.suffix in (".py", ".html")
    ]
    text = " ".join(each.read_text(encoding="utf-8") for each in files)
    named = set(re.findall(r"docs/[\w-]+\.md(?:#[\w-]+)?", text))
    assert named and [link for link in named if not resolves(link, ROOT / "README.md")] == []
