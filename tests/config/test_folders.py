import os
import stat

import pytest

from theus.config.cpus import cgroup_limit
from theus.config.files import atomic_write
from theus.config.folders import find_root, make_private_folder, store_folder
from theus.config.locks import locked
from theus.errors import TheusError


def test_the_root_is_git_then_an_indexed_folder_then_the_current_one(repo, monkeypatch):
    repo.write({"a/b/c.py": ""})
    monkeypatch.chdir(repo.root / "a/b")
    assert find_root() == str(repo.root / "a/b")
    make_private_folder(store_folder(repo.root / "a"))
    assert find_root() == str(repo.root / "a")
    repo.commit()
    assert find_root() == str(repo.root)
    assert find_root(".") == str(repo.root / "a/b")


def test_the_home_folder_is_a_root_only_when_named(private_home, monkeypatch):
    (private_home / ".git").mkdir()
    monkeypatch.chdir(private_home)
    with pytest.raises(TheusError, match="your home folder"):
        find_root()
    assert find_root("~") == str(private_home)


@pytest.mark.parametrize(("name", "cause"), [("gone", "does not exist"), ("a.py", "not a folder")])
def test_a_wrong_root_is_explained(repo, name, cause):
    with pytest.raises(TheusError, match=cause):
        find_root(repo.write({"a.py": ""}).root / name)


@pytest.mark.skipif(os.name == "nt", reason="needs symlinks and modes")
def test_a_symlink_leads_to_the_same_private_store(repo, tmp_path, private_home):
    (tmp_path / "link").symlink_to(repo.root)
    store = store_folder(find_root(tmp_path / "link"))
    assert store == store_folder(find_root(repo.root))
    make_private_folder(store)
    assert {stat.S_IMODE(p.stat().st_mode) for p in private_home.rglob("*")} == {0o700}


def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path):
    with atomic_write(tmp_path / "a", durable=True) as file:
        file.write(b"old")
    with pytest.raises(KeyboardInterrupt), atomic_write(tmp_path / "a") as file:
        file.write(b"new")
        raise KeyboardInterrupt
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"old"]


def test_a_second_writer_is_told_to_wait(tmp_path):
    first = locked(tmp_path / "lock")
    first.__enter__()
    waits = []
    with locked(tmp_path / "lock", lambda: waits.append(first.__exit__(None, None, None))):
        assert len(waits) == 1


def test_the_tightest_cpu_quota_counts(repo):
    repo.write({"self": "0::/a/b\n", "a/cpu.max": "150000 100000", "a/b/cpu.max": "max 100000"})
    assert cgroup_limit(str(repo.root / "self"), str(repo.root)) == 2
