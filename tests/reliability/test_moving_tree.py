"""The files, and other commands, do not hold still while a command runs."""

import json
import os
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.reliability.running import exported, finish, posix_only, start, strays, theus
from tests.support import git
from theus import Project
from theus.indexing import freshness, update

FILES = {
    "tax.py": "def rate(): ...\n",
    "cart.py": "import tax\n\ndef total():\n    return tax.rate()\n",
}


def assert_fresh(root):
    """The next `index` says nothing, and gives what a rebuild does."""
    assert theus(root, "index", "--strict")[::2] == (0, "")
    updated = exported(root)
    theus(root, "index", "--full")
    assert (exported(root), strays(root)) == (updated, set())


def once_after_the_walk(monkeypatch, change):
    worktree = freshness.Worktree

    def walk_then_change(*arguments):
        monkeypatch.setattr(freshness, "Worktree", worktree)
        tree = worktree(*arguments)
        change()
        return tree

    monkeypatch.setattr(freshness, "Worktree", walk_then_change)


@posix_only
def test_files_that_turn_into_something_else_after_the_walk(repo, tmp_path, monkeypatch):
    turned = ["folder.py", "gone.py", "link.py", "loop.py", "pipe.py"]
    root = repo.write(FILES | dict.fromkeys(turned, "x = 1\n")).root
    (tmp_path / "outside.py").write_text("def outsider(): ...\n")

    def change():
        for name in turned:
            (root / name).unlink()
        (root / "folder.py").mkdir()
        (root / "link.py").symlink_to(tmp_path / "outside.py")
        (root / "loop.py").symlink_to("loop.py")
        os.mkfifo(root / "pipe.py")
        repo.write({"tax.py": "def tariff(): ...\n"})

    once_after_the_walk(monkeypatch, change)
    assert [entry.path for entry in Project(root).index().failed] == turned
    assert b"outsider" not in exported(root)[0]
    assert_fresh(root)


def test_a_slow_command_does_not_undo_what_a_later_one_indexed(repo, monkeypatch):
    root = repo.write(FILES).root
    theus(root, "index")

    def overtake():
        repo.write({"new.py": "def tariff(): ...\n"})
        theus(root, "index")

    once_after_the_walk(monkeypatch, overtake)
    theus(root, "query", "rate")
    assert theus(root, "show", "tariff", "--no-refresh").code == 0


def test_a_config_that_changes_and_changes_back_during_a_run(repo):
    """As when a branch is checked out and left again. The resolver reads it after the parser."""

    def config(folder):
        paths = {"@/*": [f"./{folder}/*"]}
        return {"tsconfig.json": json.dumps({"compilerOptions": {"paths": paths}})}

    price = "export function price() {}\n"
    page = "import { price } from '@/price'\nexport const show = () => price()\n"
    root = repo.write(
        config("a") | {"a/price.ts": price, "b/price.ts": price, "page.ts": page}
    ).root

    def switch(stage, done, total):
        if (stage, done) == ("Parsing", total):
            repo.write(config("b"))

    Project(root, progress=switch).index()
    repo.write(config("a"))
    assert_fresh(root)


def test_a_branch_switch_and_back(repo):
    root = repo.write(FILES).commit().root
    theus(root, "index")
    first = exported(root)
    git(root, "checkout", "-q", "-b", "other")
    (root / "tax.py").unlink()
    repo.write({"tax/__init__.py": "def rate(): ...\n"}).commit()
    assert "tax/__init__.py" in theus(root, "callees", "total").out
    git(root, "checkout", "-q", "-")
    theus(root, "index")
    assert exported(root) == first


@pytest.mark.skipif(sys.platform == "win32", reason="its ctime is the time of creation")
def test_an_edit_that_keeps_size_and_mtime(repo, monkeypatch):
    # Every stamp is trusted at once, so that only its ctime can give the edit away.
    monkeypatch.setattr("theus.indexing.worktree.trusted", lambda stamp, *_: hash(stamp))
    path = repo.write(FILES).root / "tax.py"
    theus(repo.root, "index")
    before = path.stat()
    path.write_bytes(path.read_bytes().replace(b"rate", b"levy"))
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert theus(repo.root, "show", "levy").code == 0


def test_strict_fails_on_a_crashed_parser_for_as_long_as_it_is_listed(repo, monkeypatch):
    monkeypatch.setattr(update, "PARSE_FUNCTION", "tests.indexing.faulty:parse_task")
    root = repo.write(FILES | {"crashes.py": "x = 1\n"}).root
    for options, code in ((["--strict"], 1), (["--strict"], 1), ([], 0)):
        done = theus(root, "index", *options)
        assert (done.code, "crashes.py: crashed" in done.err) == (code, True)
    assert theus(root, "callers", "rate").code == 0


def test_edits_notes_rebuilds_and_queries_at_once(repo):
    root, rounds = repo.write(FILES).root, int(os.environ.get("THEUS_TEST_ROUNDS", 2))
    theus(root, "index")

    def edit(turn):
        repo.write({f"new_{turn}.py": f"def fresh_{turn}(): ...\n"})
        return "show", f"fresh_{turn}"

    def repeat(command):
        return [finish(start(root, *command(turn)))[::2] for turn in range(rounds)]

    commands = (
        edit,
        lambda turn: ("index", "--full") if turn % 2 == 0 else ("index",),
        lambda turn: ("remember", f"Lesson number {turn}"),
        lambda turn: ("callers", "rate", "--no-refresh") if turn % 2 == 0 else ("status",),
    )
    with ThreadPoolExecutor(len(commands)) as threads:
        assert list(threads.map(repeat, commands)) == [[(0, "")] * rounds] * len(commands)
    assert_fresh(root)
    assert all(b"Lesson number %d" % turn in exported(root)[0] for turn in range(rounds))
