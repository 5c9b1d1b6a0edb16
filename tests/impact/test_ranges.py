import subprocess
import tempfile

import pytest

from tests.support import git
from theus import Project
from theus.source.revisions import write_tree

PAY = "def pay(n):\n    return n\n"


@pytest.fixture
def branches(repo):
    """`fee` edits `pay` and adds a caller with a test. `main`, checked out, has moved on."""
    git(repo.root, "init", "-q", "-b", "main")
    repo.write({"pay.py": PAY, "tax.py": "def tax():\n    return 1\n"}).commit()
    git(repo.root, "checkout", "-qb", "fee")
    repo.write({"shop.py": "from pay import pay\n\ndef buy():\n    return pay(1)\n"})
    repo.write({"test_shop.py": "from shop import buy\n\ndef test_buy():\n    buy()\n"}).commit()
    repo.write({"pay.py": PAY.replace("return n", "return n + 17")}).commit()
    git(repo.root, "checkout", "-q", "main")
    return repo.write({"tax.py": "def tax():\n    return 2\n"}).commit()


def changed(repo, revision):
    return {each.node.label for each in Project(repo.root).impact(diff=revision).changed}


def test_a_range_is_read_with_the_graph_of_its_end_and_touches_nothing(
    branches, tmp_path, monkeypatch
):
    (scratch := tmp_path / "scratch").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(scratch))
    project, before = Project(branches.root), branches.graph()
    project.remember("Fees are flat", about=["pay"])
    text = project.context(diff="fee~..fee").text
    assert " -     return n\n2+     return n + 17\n" in text
    assert "return pay(1)" in text and "Fees are flat" in text
    assert [test.name for test in project.tests_for(diff="fee~..fee").tests] == [
        "test_shop.py::test_buy"
    ]
    project.forget(*project.note_ids())
    assert (git(branches.root, "status", "--porcelain"), list(scratch.iterdir())) == ("", [])
    assert [n for n in branches.graph()["nodes"] if n["kind"] != "notes"] == before["nodes"]


def test_two_dots_compare_the_commits_and_three_start_at_their_merge_base(branches):
    assert changed(branches, "main..fee") - changed(branches, "main...fee") == {"tax"}
    assert changed(branches, "fee...main") == changed(branches, "fee...") == {"tax"}
    assert Project(branches.root).impact(diff="fee..fee").notices == [
        "Nothing differs in fee..fee."
    ]


def test_a_range_that_ends_at_head_leaves_uncommitted_work_out_and_says_so(branches):
    branches.write({"pay.py": PAY.replace("return n", "return 0")})
    assert (changed(branches, "fee...HEAD"), changed(branches, "fee...")) == (
        {"tax"},
        {"tax", "pay"},
    )
    notices = Project(branches.root).impact(diff="fee...HEAD").notices
    assert "Uncommitted work is left out. --diff fee... takes it in." in notices


def test_a_crafted_tree_writes_nothing_outside_the_scratch_folder(branches, tmp_path):
    def tree(*entries):
        command = ["git", "-C", branches.root, "mktree"]
        return subprocess.check_output(command, input="\n".join(entries), text=True).strip()

    blob = git(branches.root, "rev-parse", "HEAD:pay.py").strip()
    inner = tree(f"100644 blob {blob}\tout.py")
    folders = (f"040000 tree {inner}\t{name}" for name in ("..", ".git", "fine"))
    (scratch := tmp_path / "scratch").mkdir()
    write_tree(
        str(branches.root), tree(*folders, f"120000 blob {blob}\tlink"), f"{scratch}/tree", 999
    )
    assert sorted(path.name for path in scratch.rglob("*")) == ["fine", "out.py", "tree"]
