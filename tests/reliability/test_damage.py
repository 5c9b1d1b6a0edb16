"""Whatever happens to a file of the store, no answer is wrong and the repair is mentioned once."""

import os
import random
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from tests.reliability.running import exported, posix_only, store_of, strays, theus
from tests.support import Repo
from theus import Project
from theus.store import integrity

FILES = {"shop/tax.py": 'def rate():\n    """The share that is levied."""\n'}


@pytest.fixture
def root(repo):
    Project(repo.write(FILES).root).index()
    return repo.root


def cache_of(root):
    (path,) = store_of(root).glob("cache-*.db")
    return path


def overwrite(path, data):
    """In place, keeping size and mtime."""
    before = path.stat()
    with open(path, "r+b") as file:
        file.write(data)
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


def misspell(path):
    overwrite(path, path.read_bytes().replace(b"shop/tax.py", b"shop/tay.py"))


def make_folder(path):
    path.unlink()
    (path / "inner").mkdir(parents=True)


def make_loop(path):
    path.unlink()
    path.symlink_to(path.name)


def make_pipe(path):
    path.unlink()
    os.mkfifo(path)


def assert_noticed_then_repaired(root, damage, *repairing):
    sound, files = theus(root, "show", "rate"), exported(root)
    damage()
    before = sorted(store_of(root).iterdir())
    assert "damaged" in theus(root, "status").err
    unrefreshed = theus(root, "show", "rate", "--no-refresh")
    assert (unrefreshed.code, "damaged" in unrefreshed.err) == (2, True)
    assert sorted(store_of(root).iterdir()) == before
    repaired = theus(root, *repairing)
    assert (repaired.code, repaired.err.count("rebuilt")) == (0, 1)
    assert theus(root, "show", "rate") == sound
    assert theus(root, "index").err == ""
    assert (exported(root), strays(root)) == (files, set())


@posix_only
def test_a_changed_byte_in_a_stored_path_is_noticed(root):
    assert_noticed_then_repaired(root, lambda: misspell(cache_of(root)), "query", "rate")


def test_the_cache_of_another_project_is_noticed(root, tmp_path):
    other = Repo(tmp_path / "other").write({"other.py": "def rate(): ...\n"}).root
    theus(other, "index")
    assert_noticed_then_repaired(
        root, lambda: shutil.copy2(cache_of(other), cache_of(root)), "show", "rate"
    )


def test_looking_at_a_store_without_its_cache_creates_none(root):
    assert_noticed_then_repaired(root, cache_of(root).unlink, "index")


@posix_only
def test_no_flipped_bit_gets_past_a_reader(root):
    path, chance = cache_of(root), random.Random(9)
    sound = path.read_bytes()
    used = [offset for offset, byte in enumerate(sound) if byte]
    # SQLite reads the header and the schema before any check of ours.
    offsets = [*range(100), *chance.sample(used, int(os.environ.get("THEUS_TEST_FLIPS", 30)))]
    flips = [(offset, 1 << chance.randrange(8)) for offset in offsets]
    # These make text that is not UTF-8.
    with closing(sqlite3.connect(path)) as connection:
        (revision,) = connection.execute("SELECT token FROM revision").fetchone()
    flips += [(sound.index(text), 0x80) for text in (revision.encode(), b"TABLE files")]
    for offset, bit in flips:
        data = bytearray(sound)
        data[offset] ^= bit
        overwrite(path, data)
        done = theus(root, "show", "rate", "--no-refresh")
        assert (done.code, "is damaged" in done.err) == (2, True), (offset, done.err)
    overwrite(path, sound)
    assert theus(root, "show", "rate").err == ""


@posix_only
@pytest.mark.parametrize(
    ("pattern", "replace"),
    [
        ("store.json", make_pipe),
        ("cache-*.db", make_folder),
        ("cache-*.db", make_loop),
        ("graph.json", make_folder),
        ("embeddings.json", make_loop),
        ("lock", make_folder),
    ],
)
def test_something_else_in_place_of_a_file_is_cleared(root, pattern, replace):
    sound, files = theus(root, "query", "rate"), exported(root)
    replace(*store_of(root).glob(pattern))
    runs = [theus(root, *command) for command in (["query", "rate"], ["index"], ["index"])]
    assert [done.code for done in runs] == [0, 0, 0]
    assert runs[0].out == sound.out
    assert "".join(done.err for done in runs).count("rebuilt") == (pattern != "lock")
    assert (exported(root), strays(root)) == (files, set())


@posix_only
def test_a_json_file_that_keeps_its_size_and_mtime_is_checked(root):
    files = exported(root)
    misspell(store_of(root) / "graph.json")
    assert "graph.json was damaged" in theus(root, "index").err
    assert exported(root) == files


@posix_only
def test_index_gives_a_large_cache_the_digest_that_a_query_left_out(repo, root, monkeypatch):
    monkeypatch.setattr(integrity, "_QUICK_BYTES", 0)
    repo.write({"new.py": ""})
    theus(root, "query", "rate")
    os.utime(cache_of(root), (1, 1))
    assert theus(root, "index").err == ""
    misspell(cache_of(root))
    assert "damaged" in theus(root, "status").err


@posix_only
def test_an_update_that_a_reader_holds_up_is_not_taken_for_damage(repo, root):
    """Its pages reach the file only when that reader ends, after the writer has sealed it."""
    project = Project(root)
    with project.snapshot():
        repo.write({"shop/tax.py": "def tariff(): ...\n"})
        os.utime(cache_of(root), (1, 1))
        assert Project(root).index().notices == []
        # Had the writer closed a plain handle on the cache, the reader's lock would be gone.
        script = (
            "import sqlite3, sys\n"
            "sqlite3.connect(sys.argv[1]).execute('SELECT * FROM revision').connection.close()"
        )
        subprocess.run([sys.executable, "-c", script, cache_of(root)], check=True)
        assert project.query("rate").results[0].node.label == "rate"
    assert theus(root, "show", "tariff")[::2] == (0, "")


def test_a_newer_store_keeps_what_this_version_would_clear(root):
    store = store_of(root)
    (store / "store.json").write_text('{"format": 99}')
    make_folder(store / "graph.json")
    with closing(sqlite3.connect(store / "cache-00.db")) as connection:
        connection.execute("CREATE TABLE future (x)")
    before = sorted(store.rglob("*"))
    for command in (["index", "--full"], ["show", "rate"], ["map", "--no-refresh"], ["status"]):
        done = theus(root, *command)
        assert (done.code, "newer Theus" in done.err) == (2, True)
    assert sorted(store.rglob("*")) == before
