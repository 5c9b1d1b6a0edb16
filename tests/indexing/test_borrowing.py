"""`index --from`, and a store that CI restores."""

import json
import os
import shutil
import sqlite3
import time
from contextlib import closing
from pathlib import Path

import pytest

from tests.indexing.noted import remember
from tests.indexing.shop import SHOP, json_files, labels
from theus import Project, TheusError
from theus.cli import main
from theus.config.folders import store_folder
from theus.indexing import worktree
from theus.store.pieces import unpack
from theus.store.postings.segment import read_segments
from theus.store.schema import PACKED_COLUMNS
from theus.text.terms import term


@pytest.fixture
def source(repo):
    made = Project(repo.write(SHOP | {".theus/memory/team.md": "- Levies use `rate`.\n"}).root)
    made.index()
    return made


@pytest.fixture
def other(source, tmp_path):
    """A second checkout, with one file edited, one added and one deleted."""
    root = tmp_path / "other"
    shutil.copytree(source.root, root, copy_function=shutil.copyfile)
    (root / "shop/tax.py").write_text("from shop.duty import rate\n")
    (root / "shop/duty.py").write_text("def rate(): ...\n")
    (root / "web/price.ts").unlink()
    return Project(root)


def store_of(project):
    return Path(store_folder(project.root))


def state(folder):
    files = {path: (path.read_bytes(), path.stat().st_mtime_ns) for path in folder.iterdir()}
    return files, folder.stat().st_mtime_ns


@pytest.mark.parametrize("by_root", [True, False])
def test_only_what_differs_is_parsed_and_the_source_is_untouched(source, other, capsys, by_root):
    before, named = state(store_of(source)), source.root if by_root else str(store_of(source))
    assert main(["index", other.root, "--from", named, "--format", "json"]) == 0
    report = json.loads(capsys.readouterr().out)
    assert (report["parsed"], report["removed"], report["notices"]) == (2, 1, [])
    assert state(store_of(source)) == before
    assert json_files(other.status()) == json_files(other.index(full=True))


def traces(folder):
    """Where a store holds the word of the private note."""
    (path,) = folder.glob("cache-*.db")
    found = {each.name for each in folder.iterdir() if b"anzibar" in each.read_bytes()}
    with closing(sqlite3.connect(path)) as connection:
        for table, column in PACKED_COLUMNS:
            rows = connection.execute(f"SELECT {column} FROM {table}")
            found.update(table for (data,) in rows if b"anzibar" in unpack(data))
        for segment in read_segments(connection):
            if len(segment.matches(term("zanzibar"))):
                found.add("search")
    return found


def test_no_trace_of_a_private_note_is_taken(repo, source, other):
    # Enough that the note's segment is not rewritten anyway.
    many = {f"m{at}.py": f"def step{at}(size):\n    return size * {at}\n" for at in range(60)}
    for name, text in many.items():
        Path(other.root, name).write_text(text)
    note = remember(repo.write(many), "Zanzibar is the password.", "rate")
    source.index()
    assert {"search", "node_pieces", "note_files", "graph.json"} <= traces(store_of(source))
    other.index(from_store=source.root)
    assert traces(store_of(other)) == set()
    assert not any(note.encode() in path.read_bytes() for path in store_of(other).iterdir())


def test_a_source_in_use_gives_its_last_commit(repo, source, other):
    with source.snapshot():
        repo.write({"shop/duty.py": "def rate(): ...\n"})
        Project(repo.root).index()
        assert other.index(from_store=source.root).parsed == 1
        assert "rate" in labels(source, "rate")


def test_a_read_only_source_will_do(source, other):
    folder = store_of(source)
    for path in [*folder.iterdir(), folder]:
        path.chmod(0o500)
    report = other.index(from_store=folder)
    folder.chmod(0o700)
    assert (report.parsed, report.notices) == (2, [])


def rewrite(path, **changes):
    path.write_text(json.dumps(json.loads(path.read_text()) | changes))


@pytest.mark.parametrize(
    ("pattern", "spoil", "cause"),
    [
        ("store.json", Path.unlink, "has no index"),
        ("store.json", lambda path: rewrite(path, format=99), "newer Theus"),
        ("store.json", lambda path: rewrite(path, fingerprint="0"), "another version"),
        ("cache-*.db", Path.unlink, "cache is missing"),
        ("cache-*.db", lambda path: os.truncate(path, path.stat().st_size // 2), "damaged"),
    ],
)
def test_an_unfit_source_is_mentioned_and_not_used(source, other, pattern, spoil, cause):
    spoil(next(store_of(source).glob(pattern)))
    before = state(store_of(source))
    report = other.index(from_store=source.root)
    assert (report.parsed, len(report.notices)) == (report.files, 1)
    assert cause in report.notices[0]
    assert state(store_of(source)) == before


def test_an_index_of_its_own_is_kept_and_a_wrong_name_is_an_error(source, other):
    other.index()
    with pytest.raises(TheusError, match="does not exist"):
        other.index(from_store=store_of(source) / "absent")
    with pytest.raises(TheusError, match="Give one"):
        other.index(from_store=source.root, full=True)
    report = other.index(from_store=source.root)
    assert report.parsed == 0
    assert "has its own" in report.notices[0]


@pytest.mark.parametrize("is_moved", [False, True])
def test_a_restored_store_costs_one_read_of_each_file(source, other, monkeypatch, is_moved):
    saved = shutil.copytree(store_of(source), Path(other.root).with_name("saved"))
    shutil.rmtree(store_of(source))
    if not is_moved:
        shutil.rmtree(source.root)
        other = Project(shutil.copytree(other.root, source.root, copy_function=shutil.copyfile))
    shutil.copytree(saved, store_of(other), copy_function=shutil.copyfile)
    time.sleep(0.1)  # Past the clock's tick, so that the new stamps are trusted.
    report = other.index()
    assert (report.parsed, report.notices) == (2, [])
    assert json.loads((store_of(other) / "store.json").read_text())["root"] == other.root
    with monkeypatch.context() as patch:
        patch.delattr(worktree, "digest_of")
        assert other.index().parsed == 0
    assert json_files(report) == json_files(other.index(full=True))


def test_a_damaged_index_of_its_own_is_replaced_with_a_notice(source, other):
    other.index()
    (store_of(other) / "store.json").write_text("{")
    report = other.index(from_store=source.root)
    assert report.notices == ["The index was damaged (store.json is garbled), so it was rebuilt."]
    assert json_files(report) == json_files(other.index(full=True))
