"""Damaged, newer, read-only and full stores, and writers that race or are killed."""

import errno
import json
import os
import sqlite3
import stat
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from tests.indexing.shop import SHOP, json_files, labels
from theus import Project, TheusError
from theus.indexing import refresh

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX permissions and limits")


@pytest.fixture
def project(repo):
    made = Project(repo.write(SHOP).root)
    made.index()
    return made


def stored(project, pattern):
    (path,) = Path(project.status().store).glob(pattern)
    return path


def garble(path):
    data = path.read_bytes()
    third = len(data) // 3
    path.write_bytes(data[:third] + b"\xa5" * third + data[2 * third :])


DAMAGE = {
    "deleted": Path.unlink,
    "emptied": lambda path: os.truncate(path, 0),
    "truncated": lambda path: os.truncate(path, path.stat().st_size // 2),
    "garbled": garble,
}


@pytest.mark.parametrize("pattern", ["cache-*.db", "store.json", "*s.json", "graph.json"])
def test_damage_is_repaired_and_mentioned_once(project, pattern):
    sound = json_files(project.status())
    for damage in DAMAGE.values():
        damage(stored(project, pattern))
        report = project.index()
        assert json_files(report) == sound
        assert len(report.notices) == 1
        assert project.index().notices == []


def test_damage_that_only_a_query_meets_is_repaired(project):
    cache = stored(project, "cache-*.db")
    before = cache.stat()
    with closing(sqlite3.connect(cache, isolation_level=None)) as connection:
        connection.execute("UPDATE node_pieces SET lines = zeroblob(length(lines))")
    os.utime(cache, ns=(before.st_atime_ns, before.st_mtime_ns))
    with pytest.raises(TheusError, match="damaged"):
        Project(project.root, refresh=False).query("rate")
    answer = project.query("rate")
    assert answer.results[0].node.label == "rate"
    assert "damaged" in answer.notices[0]
    assert project.query("rate").notices == []


def test_a_restored_store_is_used_as_it_is(project):
    for path in Path(project.status().store).iterdir():
        os.utime(path, (1, 1))
    report = project.index()
    assert (report.parsed, report.notices) == (0, [])


def test_a_newer_store_is_left_alone(project):
    folder = Path(project.status().store)
    (folder / "store.json").write_text('{"format": 99}')
    before = {path: path.read_bytes() for path in folder.iterdir()}
    calls = project.index, project.status, lambda: project.index(full=True)
    for call in (*calls, lambda: project.query("rate")):
        with pytest.raises(TheusError, match="newer Theus"):
            call()
    assert {path: path.read_bytes() for path in folder.iterdir()} == before


def test_a_store_that_cannot_be_written_answers_and_says_what_is_stale(repo, project, monkeypatch):
    def refuse(*_):
        raise OSError(errno.EROFS, "Read-only file system")

    monkeypatch.setattr(refresh, "locked", refuse)
    assert project.query("rate").notices == []
    repo.write({"shop/tax.py": "def tariff(): ...\n"})
    answer = project.query("rate")
    assert answer.results[0].node.label == "rate"
    assert "stale" in answer.notices[0]
    assert "shop/tax.py" in answer.notices[0]
    with pytest.raises(TheusError, match="Read-only file system"):
        project.index()


@posix_only
def test_the_store_is_private_and_records_its_root(project, private_home):
    with project.snapshot():
        for path in [private_home / "theus", *(private_home / "theus").rglob("*")]:
            assert stat.S_IMODE(path.stat().st_mode) == (0o700 if path.is_dir() else 0o600), path
    assert json.loads(stored(project, "store.json").read_text())["root"] == project.root


def run_script(script, *arguments):
    command = [sys.executable, "-c", "import os, sys, theus\n" + script, *arguments]
    return subprocess.run(command, capture_output=True, text=True, timeout=60)


@posix_only
@pytest.mark.parametrize("full", [False, True])
def test_running_out_of_room_is_an_error_that_loses_nothing(repo, project, full):
    repo.write({"big.py": "".join(f"def function_{n}(): ...\n" for n in range(600))})
    done = run_script(
        "import resource\nresource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000))\n"
        f"theus.Project(sys.argv[1]).index(full={full})",
        repo.root,
    )
    assert "Free some space" in done.stderr.splitlines()[-1]
    assert "rate" in labels(Project(repo.root, refresh=False), "rate")
    report = project.index()
    assert (report.parsed, report.notices) == (1, [])


@posix_only
@pytest.mark.parametrize(("stage", "full"), [("Parsing", True), ("Resolving", False)])
def test_a_killed_writer_leaves_the_old_index(repo, project, stage, full):
    repo.write({"shop/tax.py": "def tariff(): ...\n"})
    done = run_script(
        f"die = lambda stage, *_: stage == {stage!r} and os.kill(os.getpid(), 9)\n"
        f"theus.Project(sys.argv[1], progress=die).index(full={full})",
        repo.root,
    )
    assert done.returncode == -9
    old = Project(repo.root, refresh=False)
    assert "rate" in labels(old, "rate")
    assert "tariff" not in labels(old, "tariff")
    report = project.index()
    assert (report.parsed, report.notices) == (1, [])
    assert len(list(Path(report.store).glob("cache-*"))) == 1
    assert json_files(report) == json_files(project.index(full=True))


def test_indexers_and_readers_at_once_all_succeed(repo):
    repo.write(SHOP)
    commands = [["index"], ["query", "rate"], ["index", "--full"]] * 2
    running = [
        subprocess.Popen(
            [sys.executable, "-P", "-m", "theus", *command, "--format", "json"],
            cwd=repo.root,
            stdout=subprocess.PIPE,
        )
        for command in commands
    ]
    outputs = [json.loads(process.communicate(timeout=120)[0]) for process in running]
    assert [process.returncode for process in running] == [0] * len(commands)
    assert [output["notices"] for output in outputs] == [[]] * len(commands)
