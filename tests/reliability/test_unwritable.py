"""A store where SQLite cannot even make the files that a reader needs: full, or read-only."""

import os
import shutil
import subprocess
import sys

import pytest

from tests.reliability.running import COMMAND, finish, posix_only, start, store_of, strays, theus

FILES = {"tax.py": "def rate(): ...\n"}


@pytest.fixture
def small_disk(tmp_path, monkeypatch):
    disk = tmp_path / "disk"
    disk.mkdir()
    mount = ["mount", "-t", "tmpfs", "-o", "size=2m", "tmpfs", disk]
    if sys.platform != "linux" or not shutil.which("mount"):
        pytest.skip("needs Linux's mount")
    if subprocess.run(mount, capture_output=True).returncode:
        pytest.skip("may not mount a file system")
    monkeypatch.setenv("THEUS_CONFIG_DIR", str(disk / "theus"))
    yield disk
    subprocess.run(["umount", "--lazy", disk], check=True)


def test_a_full_disk_gives_marked_answers_and_loses_nothing(repo, small_disk):
    root = repo.write(FILES).root
    theus(root, "remember", "Rates are in percent")
    theus(root, "index")
    with pytest.raises(OSError, match="No space"):
        (small_disk / "filler").write_bytes(bytes(2 << 20))
    assert theus(root, "show", "rate")[::2] == (0, "")
    repo.write({"new.py": "def tariff(): ...\n"})
    stale = theus(root, "show", "rate")
    assert (stale.code, "Changed since: new.py" in stale.err) == (0, True)
    assert "percent" in theus(root, "recall").out
    for command in (["index"], ["index", "--full"], ["remember", "Tariffs are not"]):
        done = theus(root, *command)
        assert (done.code, "space" in done.err) == (2, True)
    (small_disk / "filler").unlink()
    assert theus(root, "index")[::2] == (0, "")
    assert theus(root, "show", "tariff").code == 0
    assert "percent" in theus(root, "recall").out
    assert strays(root) == set()


@posix_only
def test_a_query_answers_when_no_file_may_grow(repo):
    """The same without a mount, for those who may not make one."""
    theus(repo.write(FILES).root, "index")
    repo.write({"new.py": ""})
    limited = ["sh", "-c", 'ulimit -f 0; exec "$@"', "sh", *COMMAND[:1], "-B", *COMMAND[1:]]
    done = finish(start(repo.root, "show", "rate", command=limited))
    assert (done.code, "Changed since: new.py" in done.err) == (0, True), done.err


@posix_only
def test_a_read_only_store_answers_and_names_what_is_stale(repo):
    command = COMMAND
    if os.getuid() == 0:
        # Root may write anywhere, until it gives that power up.
        without = ["setpriv", "--bounding-set=-dac_override", "--inh-caps=-dac_override"]
        if not shutil.which("setpriv") or subprocess.run([*without, "true"]).returncode:
            pytest.skip("root may write anywhere")
        command = [*without, *COMMAND]
    theus(repo.write(FILES).root, "index")
    store = store_of(repo.root)
    for path in [*store.iterdir(), store]:
        path.chmod(0o500)
    repo.write({"new.py": ""})
    shown, indexed = (
        finish(start(repo.root, *each, command=command)) for each in (["show", "rate"], ["index"])
    )
    store.chmod(0o700)
    assert (shown.code, "Changed since: new.py" in shown.err) == (0, True)
    assert (indexed.code, "Permission denied" in indexed.err) == (2, True)
