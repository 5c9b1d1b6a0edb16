"""The commands of docs/guide.md, as they are written, on the repository that it names."""

import os
import shutil

import pytest

from tests.recipes.pages import bash, blocks, programs
from tests.support import FIXTURES, Repo

pytestmark = pytest.mark.skipif(os.name == "nt", reason="the guide is for a POSIX shell")

# For each block of the page, what its text promises.
PROMISED = [
    ("Entry points", "route DELETE /api/carts/{cart_id}", "view.html", "Skipped"),
    ("function open_cart", "Callees (2)", "Callers (1)", "CartPage reaches table carts"),
    ("section Carts", "Nothing differs from HEAD", "test_urls.py::test_a_cart_is_served"),
    ("| Carts expire after 30 days", "No note is stale"),
    ("llm was asked: Why can a deleted cart", "Carts expire after 30 days", "def drop_cart"),
]


def test_every_command_does_what_the_guide_says(tmp_path):
    shop = Repo(shutil.copytree(FIXTURES / "repos" / "storefront", tmp_path / "shop")).commit()
    env = programs(tmp_path / "bin", llm='echo "llm was asked: $1"; cat')
    for script, promised in zip(blocks("guide.md", "sh"), PROMISED, strict=True):
        done = bash(f"set -o pipefail\n{script}", shop.root, env)
        assert done.returncode == 0, done.stdout
        assert [words for words in promised if words not in done.stdout] == [], done.stdout
