"""What `theus view` writes, where, and when it opens a browser."""

import gzip
import json
import os
import re
import shlex
import sys
from base64 import b64decode
from pathlib import Path

import pytest

from theus import Project
from theus.view.page import page_of

CODE = {"shop/cart.py": "def total():\n    return 1\n"}
posix = pytest.mark.skipif(os.name == "nt", reason="needs file modes and a pseudo-terminal")


def data_of(page):
    return gzip.decompress(b64decode(re.search(rb'octet-stream">([^<]*)<', page)[1])).decode()


@posix
def test_by_default_the_page_is_a_private_file_in_the_store(repo, private_home):
    done = repo.write(CODE).run("view")
    path = Path(done.stdout.removesuffix("\n"))
    assert path.is_relative_to(private_home.resolve()) and path.stat().st_mode & 0o777 == 0o600
    assert os.listdir(repo.root) == ["shop"]
    page = path.read_bytes()
    assert b"The Cytoscape Consortium" in page and b"Permission is hereby granted" in page
    assert repo.run("view", "--output", "-").stdout == page.decode()


def test_private_notes_and_absolute_paths_leave_no_trace(repo, tmp_path):
    project = Project(repo.write(CODE).root)
    project.remember("Totals are in cents.", about=["total"], scope="team")
    before = page_of(project.atlas(private=False), project.root)
    project.remember("The hidden discount is on `total`.", about=["total"])
    project.remember("A hidden habit.", scope="global")
    assert page_of(project.atlas(private=False), project.root) == before
    assert "in cents" in data_of(before)
    answer = repo.json("view", "--private", "--output", "page.html")
    whole = data_of(Path(answer["path"]).read_bytes())
    assert "hidden discount" in whole and "hidden habit" in whole
    assert str(tmp_path.parent) not in whole


def test_every_node_hangs_from_the_root_and_every_edge_is_counted(repo):
    repo.write(
        {
            "main.go": "package main\ntype Cart struct{}\n",
            "total.go": "package main\nfunc (c Cart) Total() int { return 1 }\n",
            "tests/deep/er/test_it.py": "import os\ndef test_it():\n    os.environ['PORT']\n",
            "CLAUDE.md": "- Keep `Total` quick.\n",
            "pyproject.toml": "[project]\nname = 'x'\n",
        }
    )
    if sys.platform == "linux":
        repo.write({os.fsdecode(b"odd%/\xfe.py"): "def odd(): ...\n"})
    graph = repo.graph()
    data = json.loads(data_of(page_of(Project(repo.root).atlas(private=True), "shop")))
    ids, parents = data["nodes"]["id"], data["nodes"]["parent"]
    assert {node["id"] for node in graph["nodes"]} <= set(ids) and len(set(ids)) == len(ids)
    assert sum(data["edgeCounts"].values()) == len(graph["edges"])
    reached = [0]
    for node in reached:
        reached += [child for child, parent in enumerate(parents) if parent == node]
    assert len(reached) == len(ids)
    assert ids[parents[ids.index("file:tests/deep/er/test_it.py")]] == "tests:"


@pytest.mark.parametrize(
    ("arguments", "said"),
    [(["-o", "no/page.html"], "no folder"), (["-o", "-", "--open"], "needs a file")],
)
def test_a_bad_destination_is_refused(repo, arguments, said):
    done = repo.run("view", *arguments)
    assert (done.returncode, done.stdout) == (2, "") and said in done.stderr


@posix
def test_a_browser_opens_from_a_terminal_on_a_desktop(repo, tmp_path, monkeypatch):
    import pexpect

    log, browser = tmp_path / "opened", tmp_path / "browser"
    browser.write_text(f'#!/bin/sh\necho chatter\necho "$1" >> {shlex.quote(str(log))}\n')
    browser.chmod(0o755)
    monkeypatch.setenv("BROWSER", str(browser))
    monkeypatch.setenv("DISPLAY", ":99")
    monkeypatch.delenv("SSH_CONNECTION", raising=False)
    path = Path(repo.write({"a.txt": "a"}).run("view").stdout.strip())
    assert not log.exists()
    said = pexpect.run(shlex.join([sys.executable, "-m", "theus", "view"]), cwd=repo.root)
    assert log.read_text() == f"{path.as_uri()}\n" and b"chatter" not in said
