"""Take the recipes out of the manual, and give them the programs that they call."""

import os
import shlex
import subprocess
import sys
from itertools import pairwise

from markdown_it import MarkdownIt

from tests.support import CHECKOUT

PYTHON = shlex.quote(sys.executable)
SHOP = {
    ".gitignore": "__pycache__/\n.pytest_cache/\n",
    "cart.py": 'def total(n):\n    """The cart total."""\n    return n * 2\n',
    "tax.py": "def rate():\n    return 20\n",
    "test_cart.py": "from cart import total\n\ndef test_total():\n    assert total(1) == 2\n",
    "test_tax.py": "from tax import rate\n\ndef test_rate():\n    assert rate() == 20\n",
}


def parsed(path):
    return MarkdownIt().enable("table").parse(path.read_text("utf-8"))


def blocks(page, language, section=None):
    """The page's code blocks in a language, or only those of one second-level section."""
    found, current = [], None
    for token, following in pairwise([*parsed(CHECKOUT / "docs" / page), None]):
        if token.type == "heading_open" and token.tag == "h2":
            current = following.content
        elif token.type == "fence" and token.info == language and section in (None, current):
            found.append(token.content)
    return found


def programs(folder, **stand_ins):
    """An environment whose PATH has our `theus` and `python`, and these shell scripts."""
    real = {"theus": f'exec {PYTHON} -P -m theus "$@"', "python": f'exec {PYTHON} "$@"'}
    folder.mkdir()
    for name, script in (real | stand_ins).items():
        (folder / name).write_text(f"#!/bin/sh\n{script}\n")
        (folder / name).chmod(0o755)
    path = f"{folder}{os.pathsep}{os.environ['PATH']}"
    return os.environ | {
        "PATH": path,
        "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1",
        "PYTEST_ADDOPTS": "-v",
    }


def bash(script, folder, env):
    return subprocess.run(
        ["bash", "-e", "-c", script],
        cwd=folder,
        env=env,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        timeout=120,
    )
