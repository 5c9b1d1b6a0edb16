"""The same bytes are not parsed twice: in a new worktree, or after a switch of branch."""

import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from tests.indexing.shop import SHOP, json_files, labels
from tests.support import Repo, git
from theus import Project
from theus.indexing.time_left import PARSING, RESOLVING, TimeLeft
from theus.store import retired

BRANCH = {"shop/tax.py": "def levy():\n    return 1\n", "web/new.ts": "export const a = 1\n"}


@pytest.mark.parametrize("folder", ["", "shop"])
def test_a_new_worktree_starts_from_its_sibling(folder, repo, tmp_path):
    first = Project(repo.write(SHOP).commit().root / folder)
    first.remember("The rate is flat.", about=["rate"])
    first.index()
    git(repo.root, "worktree", "add", "-q", str(tmp_path / "task"))
    Repo(tmp_path / "task").write({"shop/tax.py": BRANCH["shop/tax.py"]})
    second = Project(tmp_path / "task" / folder)
    report = second.index()
    assert (report.parsed, report.notices) == (1, [])
    borrowed = json_files(report)
    assert json_files(second.index(full=True)) == borrowed


def test_a_damaged_sibling_is_passed_over(repo, tmp_path):
    (cache,) = Path(Project(repo.write(SHOP).commit().root).index().store).glob("cache-*.db")
    cache.write_bytes(cache.read_bytes().replace(b"shop/tax", b"shop/tux"))
    git(repo.root, "worktree", "add", "-q", str(tmp_path / "task"))
    assert Project(tmp_path / "task").index().parsed == len(SHOP)


def test_a_switch_back_reuses_the_facts(repo, monkeypatch):
    broken = {"shop/odd.py": "def f(:\n", "shop/é.py": "# café\ndef g(): ...\n".encode("utf-16")}
    project = Project(repo.write(SHOP | broken).commit().root)
    before = project.index()
    main = json_files(before)
    git(repo.root, "switch", "-qc", "work")
    git(repo.root, "rm", "-q", "web/page.ts", *broken)
    repo.write(BRANCH).commit()
    assert labels(project, "levy")[0] == "levy"
    git(repo.root, "switch", "-q", "-")

    reused, get = [], retired.RetiredFacts.get
    monkeypatch.setattr(retired.RetiredFacts, "get", lambda *a: reused.append(get(*a)) or get(*a))
    after = project.index()
    assert len(reused) == 4 and all(reused)
    assert json_files(after) == main and after.skipped == before.skipped


def test_the_kept_facts_are_bounded(repo, monkeypatch):
    monkeypatch.setattr(retired, "MOST_BYTES", 1000)
    project = Project(repo.root)
    for number in range(8):
        repo.write({"a.py": f"def f{number}(): ...\n"})
        (path,) = Path(project.index().store).glob("cache-*.db")
    with closing(sqlite3.connect(path)) as connection:
        ((count, size, newest),) = connection.execute(
            "SELECT count(), sum(size), max(id) FROM retired"
        )
    assert 0 < count < newest == 7 and size <= 1000


def test_the_time_left_counts_the_stages_to_come():
    moments = iter([0, 1, 60, 100, 110])
    left = TimeLeft(lambda: next(moments))
    reports = [(PARSING, 1), (PARSING, 2), (PARSING, 25), (RESOLVING, 1), (RESOLVING, 50)]
    told = [left.told(stage, done, 100) for stage, done in reports]
    assert told == ["", "", "about 5 min left", "", "about 15 s left"]
