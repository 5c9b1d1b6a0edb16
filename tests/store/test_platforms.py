"""What other systems and network folders need. Only their answers are stood in for."""

import os
import sqlite3
import sys
from contextlib import closing
from pathlib import Path

import pytest

from tests.indexing.shop import SHOP, json_files
from theus import Project
from theus.config import files, mounts
from theus.store.cache import without_authority

posix = pytest.mark.skipif(sys.platform == "win32", reason="Windows has no table of mounts")


@posix
@pytest.mark.parametrize(
    "table",
    [
        "/dev/a / ext4 rw 0 0\nnas:/h /net/my\\040home nfs4 rw 0 0\n"
        "t /net/my\\040home/t tmpfs rw 0 0",
        "/dev/a on / (apfs, local)\n//me@nas/h on /net/my home (smbfs, nodev)\n"
        "t on /net/my home/t (apfs)",
    ],
)
def test_the_nearest_mount_decides(table, monkeypatch):
    monkeypatch.setattr(mounts, "_mount_table", lambda: table)
    folders = ("/net/my home/.theus", "/net/my home2", "/net/my home/t/a")
    assert list(map(mounts.is_remote, folders)) == [True, False, False]


@posix
def test_a_cache_on_a_network_folder_has_no_write_ahead_log(repo, monkeypatch):
    monkeypatch.setattr(mounts, "_mount_table", lambda: "nas:/ / nfs rw 0 0")
    monkeypatch.setattr("theus.store.cache._WRITER_CACHE_KIB", 16)
    project = Project(repo.write(SHOP).root)
    project.index()
    repo.write({f"shop/m{n}.py": "from shop.tax import rate\nrate()\n" for n in range(60)})
    project.forget(project.remember("Flat", about=["rate"]).note.id)
    updated = json_files(report := project.index())
    (path,) = Path(report.store).glob("cache-*")
    with closing(sqlite3.connect(path)) as connection:
        assert connection.execute("PRAGMA journal_mode").fetchone() == ("delete",)
    assert not report.failed and json_files(project.index(full=True)) == updated


@posix
def test_sqlite_takes_the_uri_of_a_unc_path(tmp_path):
    # POSIX reads the two leading slashes of such a path as one.
    unc = (tmp_path / "a b.db").as_uri().replace("file:///", "file://")
    with pytest.raises(sqlite3.OperationalError, match="authority"):
        sqlite3.connect(unc, uri=True)
    sqlite3.connect(without_authority(unc), uri=True).close()
    assert (tmp_path / "a b.db").exists()


@pytest.mark.parametrize("refusals", [2, 3])
def test_a_file_that_is_open_elsewhere_is_waited_for(refusals, tmp_path, monkeypatch):
    left, replace, path = iter(range(1, refusals + 1)), os.replace, tmp_path / "a"

    def refusing(new, old):
        if next(left, 0):
            raise PermissionError(13, "Access is denied")
        replace(new, old)

    path.write_bytes(b"old")
    monkeypatch.setattr(files, "_PAUSES", (0, 0))
    monkeypatch.setattr(os, "replace", refusing)
    try:
        with files.atomic_write(path) as file:
            file.write(b"new")
    except PermissionError:
        assert refusals == 3
    assert [each.read_bytes() for each in tmp_path.iterdir()] == [
        b"new" if refusals == 2 else b"old"
    ]
