"""Whatever the manual points to, or is pointed to by, is there."""

import re
import tomllib
from itertools import pairwise
from urllib.parse import unquote, urlsplit

import pytest

from tests.recipes.pages import parsed
from tests.support import CHECKOUT

README, DOCS, SOURCE = CHECKOUT / "README.md", CHECKOUT / "docs", CHECKOUT / "theus"
PAGES = sorted(DOCS.glob("*.md"))


def anchors(page):
    """As GitHub derives them: a repeated heading gets a number."""
    found, slugs = set(), []
    for token, following in pairwise(parsed(page)):
        if token.type == "heading_open":
            slug = re.sub(r"[^\w -]", "", following.content.lower()).replace(" ", "-")
            found.add(f"{slug}-{slugs.count(slug)}" if slug in slugs else slug)
            slugs.append(slug)
    return found


def links(page):
    """The file and the anchor of each relative link and image."""
    for token in parsed(page):
        for child in token.children or ():
            address = child.attrGet("href") or child.attrGet("src")
            if address and not (url := urlsplit(address)).scheme:
                target = (page.parent / unquote(url.path)).resolve() if url.path else page
                yield target, unquote(url.fragment)


@pytest.mark.parametrize("page", [README, *PAGES], ids=lambda page: page.name)
def test_every_relative_link_resolves(page):
    broken = [
        f"{target.name}#{anchor}"
        for target, anchor in links(page)
        if not target.exists() or (anchor and anchor not in anchors(target))
    ]
    assert broken == []


def test_the_readme_links_every_page():
    assert set(PAGES) - {target for target, _ in links(README)} == set()


def test_every_page_that_the_source_names_exists():
    text = "".join(path.read_text("utf-8") for path in SOURCE.rglob("*.py"))
    named = {DOCS / name for name in re.findall(r"\bdocs/([\w-]+\.md)", text)}
    assert named and named - set(PAGES) == set()


def test_the_architecture_lists_the_layers_in_order_and_cites_real_files():
    text = (DOCS / "architecture.md").read_text("utf-8")
    settings = tomllib.loads((CHECKOUT / "pyproject.toml").read_text("utf-8"))
    contracts = settings["tool"]["importlinter"]["contracts"]
    (layers,) = (each["layers"] for each in contracts if each["type"] == "layers")
    cells = re.findall(r"^\| (`.*?) \|", text.split("\n## ")[1], re.MULTILINE)
    listed = [" | ".join(re.findall(r"`(\w+)(?:\.py)?`", cell)) for cell in cells]
    assert ["__main__", *listed] == layers
    cited = re.findall(r"`([\w/]+(?:\.py|/))`", text)
    assert [path for path in cited if not (SOURCE / path.removeprefix("theus/")).exists()] == []
