"""The pages agree with the repository, and with each other."""

import re
import tomllib
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md")), ROOT / "CONTRIBUTING.md"]
OTHER_PAGES = [ROOT / "CHANGELOG.md", *ROOT.glob("benchmarks/**/*.md")]


def prose(page):
    return re.sub(r"```.*?```", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)


def test_the_architecture_page_has_every_room_in_the_order_of_the_contract():
    cells = re.findall(r"^\| (`.*?) \|", prose(ROOT / "docs" / "architecture.md").split("\n## ")[0], re.M)
    listed = [name for cell in cells for name in re.findall(r"`(.*?)`", cell)]
    package = ROOT / "lexicon"
    folders = {f"{path.parent.name}/" for path in package.glob("*/__init__.py")}
    assert sorted(listed) == sorted(folders | {path.stem for path in package.glob("[!_]*.py")})

    contract, _ = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["importlinter"]["contracts"]
    depth = {name: n for n, layer in enumerate(contract["layers"]) for name in re.findall(r"\w+", layer)}
    depths = [depth[name.rstrip("/")] for name in listed]
    assert depths == sorted(depths, reverse=True)


@pytest.mark.parametrize("name", ["docs/architecture.md", "CONTRIBUTING.md"])
def test_the_files_that_a_page_names_exist(name):
    for path in re.findall(r"`([\w./]+(?:/|\.py|\.sql|\.toml))`", prose(ROOT / name)):
        assert (ROOT / path).exists() or (ROOT / "lexicon" / path).exists(), path


def test_the_readme_lists_every_page():
    table = "".join(re.findall(r"^\|.*", prose(PAGES[0]).partition("## Documentation")[2], re.MULTILINE))
    assert {ROOT / path for path in re.findall(r"\((\S+\.md)\)", table)} == set(PAGES[1:])


@pytest.mark.parametrize("page", [*PAGES, *OTHER_PAGES], ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose(page)):
        target = page.parent / (path or page.name)
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", prose(target).lower(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", text).replace(" ", "-") for text in headings], anchor
