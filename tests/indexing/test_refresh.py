"""What a refresh reads again, and what it leaves alone."""

import os
import subprocess
import sys
import time
from pathlib import Path

import pytest

from tests.indexing.shop import SHOP, json_files, labels
from theus import Project, TheusError
from theus.config.locks import locked
from theus.indexing import update
from theus.source import walk


@pytest.fixture
def project(repo):
    made = Project(repo.write(SHOP).root)
    made.index()
    return made


def test_touched_files_are_not_parsed_again(repo, project):
    graph = Path(project.status().store, "graph.json")
    written = graph.stat().st_ino
    for path in SHOP:
        os.utime(repo.root / path, (1, 1))
    assert not project.status().stale
    report = project.index()
    assert (report.parsed, report.resolved, report.files) == (0, 0, len(SHOP))
    assert graph.stat().st_ino == written


def test_others_are_resolved_again_only_when_declarations_change(repo, project):
    repo.write({"web/price.ts": "\n\nexport function price(): number { return Math.abs(2) }\n"})
    report = project.index()
    assert report.parsed == 1
    assert report.resolved <= 1
    call = b'"source":"symbol:web/page.ts::show","target":"symbol:web/price.ts::price"'
    assert call in json_files(report)[0]
    (repo.root / "web/price.ts").unlink()
    report = project.index()
    assert (report.parsed, report.removed, report.resolved) == (0, 1, 1)
    assert call not in json_files(report)[0]


def test_an_edit_within_the_clocks_tick_is_seen(repo, monkeypatch):
    now = time.time_ns() // 10**9 * 10**9
    real_walk = walk.walk

    def walk_with_a_coarse_clock(root, exclude):
        listing = real_walk(root, exclude)
        listing.files.update({path: (s[0], now, now, s[3]) for path, s in listing.files.items()})
        return listing

    monkeypatch.setattr(walk, "walk", walk_with_a_coarse_clock)
    monkeypatch.setattr(time, "time_ns", lambda: now + 1)
    project = Project(repo.write({"a.py": "def north(): ...\n"}).root)
    assert "north" in labels(project, "north")
    repo.write({"a.py": "def south(): ...\n"})
    assert "south" in labels(project, "south")


def test_a_query_refreshes_the_cache_alone(repo, project):
    before = json_files(project.status())
    repo.write({"shop/refund.py": "def reimburse(): ...\n"})
    assert project.status().changed == ["shop/refund.py"]
    assert "reimburse" not in labels(Project(repo.root, refresh=False), "reimburse")
    assert "reimburse" in labels(project, "reimburse")
    assert json_files(project.status()) == before
    report = project.index()
    assert (report.parsed, report.notices) == (0, [])
    assert b"reimburse" in json_files(report)[0]


def test_a_snapshot_holds_still_through_an_update_and_a_rebuild(repo, project):
    with project.snapshot():
        repo.write({"shop/tax.py": "def tariff(): ...\n"})
        Project(repo.root).index()
        Project(repo.root).index(full=True)
        assert "rate" in labels(project, "rate")
    assert "tariff" in labels(project, "tariff")


def test_a_query_on_an_unchanged_tree_takes_no_lock_and_loads_no_parser(repo, project, tmp_path):
    repo.write({"old.py": "def rate():\n    return 'Größe des Zählers'\n".encode("cp1252")})
    repo.write({".theus/config.toml": "# Größe\n"})
    project.remember("The rate is set by law")
    time.sleep(0.1)  # Past the clock's tick, so that the stamps are trusted from here on.
    store = project.index().store
    script = tmp_path / "script.py"
    script.write_text(
        "import sys, theus\n"
        "assert theus.Project(sys.argv[1]).query('rate').results\n"
        "print(*sys.modules)"
    )
    with locked(Path(store, "lock")):
        loaded = subprocess.check_output([sys.executable, script, repo.root], text=True, timeout=60)
    heavy = {"tree_sitter", "filelock", "theus.resolve", "theus.extract", "importlib.metadata"}
    assert (heavy | {"chardet"}).isdisjoint(loaded.split())


def test_the_api_works_from_a_script_without_a_main_guard(repo, tmp_path):
    script = tmp_path / "script.py"
    script.write_text("import sys, theus\nprint(theus.Project(sys.argv[1]).index(jobs=2).files)")
    printed = subprocess.check_output([sys.executable, script, repo.write(SHOP).root], text=True)
    assert printed.split() == [str(len(SHOP))]


def test_status_and_no_refresh_create_nothing(repo, private_home):
    status = Project(repo.write(SHOP).root).status()
    assert (status.indexed, status.stale, status.changed) == (False, True, sorted(SHOP))
    with pytest.raises(TheusError, match="no index yet"):
        Project(repo.root, refresh=False).query("rate")
    assert not list(private_home.iterdir())


def test_a_changed_setting_rebuilds_the_index(repo, project):
    repo.write({".theus/config.toml": "[index]\nmax_file_bytes = 100\n"})
    assert project.status().stale
    report = project.index()
    assert [entry.path for entry in report.skipped] == ["shop/cart.py"]
    assert not report.failed
    assert "settings changed" in report.notices[0]


def test_a_file_that_crashes_or_hangs_costs_that_file_alone(repo, monkeypatch):
    monkeypatch.setattr(update, "PARSE_FUNCTION", "tests.indexing.faulty:parse_task")
    project = Project(repo.write(SHOP | {".theus/config.toml": "index.parse_timeout = 4"}).root)
    sound = json_files(project.index())
    repo.write({"crashes.py": "x = 1\n", "hangs.py": "y = 2\n"})
    report = project.index(full=True)
    assert json_files(report) == sound
    reasons = {entry.path: entry.reason for entry in report.failed}
    assert "crashed" in reasons["crashes.py"]
    assert "more than 4 s" in reasons["hangs.py"]

    monkeypatch.setattr(update, "PARSE_FUNCTION", "theus.indexing.parsing:parse_task")
    assert project.index().failed == project.status().skipped == report.failed
    os.utime(repo.root / "hangs.py", (1, 1))
    assert [entry.path for entry in project.index().failed] == ["crashes.py"]


@pytest.mark.skipif(sys.platform != "linux", reason="needs names that are not UTF-8")
def test_names_that_are_not_utf8(tmp_path, monkeypatch):
    monkeypatch.setenv("THEUS_CONFIG_DIR", str(tmp_path / os.fsdecode(b"st?re#%41\xff")))
    root = tmp_path / os.fsdecode(b"r\xe9po")
    root.mkdir()
    (root / os.fsdecode(b"caf\xe9.py")).write_text("def brew():\n    return brew('espresso')\n")
    assert not Project(root).index(jobs=2).failed
    hit = Project(root).query("espresso").results[0]
    assert hit.node.path == "caf%E9.py"
    assert any("espresso" in line.text for line in hit.lines)
