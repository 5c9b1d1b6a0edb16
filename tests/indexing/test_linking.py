"""Linking in workers: a bad file costs itself alone, and what a worker keeps changes nothing."""

import os
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from tests.indexing.shop import SHOP, json_files
from theus import Project
from theus.indexing import update

CALLER = "from shop.tax import rate\n\n\ndef levy():\n    return rate()\n"


@pytest.mark.parametrize("is_update", [False, True])
def test_a_file_that_the_resolver_fails_on_costs_that_file_alone(repo, monkeypatch, is_update):
    project = Project(repo.write(SHOP | {".theus/config.toml": "index.parse_timeout = 30"}).root)
    if is_update:
        project.index()
    monkeypatch.setattr(update, "LINK_FUNCTION", "tests.indexing.faulty:link_task")
    monkeypatch.setattr(update, "_LINK_TIMEOUT_FACTOR", 0.1)
    repo.write(dict.fromkeys(["crashes.py", "hangs.py", "raises.py", "sound.py"], CALLER))
    report = project.index()
    crash, hang, error = report.failed
    assert "crashed its resolver" in crash.reason
    assert "s to resolve" in hang.reason
    assert "MemoryError" in error.reason
    graph = json_files(report)[0]
    assert b'"source":"file:hangs.py","target":"symbol:hangs.py::levy"' in graph
    assert b'"source":"symbol:sound.py::levy","target":"symbol:shop/tax.py::rate"' in graph
    # The other two would cost each later edit a process, or the whole timeout.
    repo.write({"sound.py": CALLER + "\n"})
    assert project.index().resolved == len(["sound.py", "raises.py"])


def test_a_worker_that_forgets_after_each_file_gives_the_same(repo, monkeypatch):
    project = Project(repo.write(SHOP).root)
    expected = json_files(project.index())
    monkeypatch.setattr(update, "LINK_FUNCTION", "tests.indexing.faulty:forgetful_link_task")
    assert json_files(project.index(full=True)) == expected


def test_damage_that_a_worker_meets_is_not_blamed_on_the_file(repo):
    project = Project(repo.write(SHOP).root)
    (cache,) = Path(project.index().store).glob("cache-*.db")
    before = cache.stat()
    with closing(sqlite3.connect(cache, isolation_level=None)) as connection:
        connection.execute("UPDATE declarations SET data = zeroblob(length(data))")
    os.utime(cache, ns=(before.st_atime_ns, before.st_mtime_ns))
    repo.write({"levy.py": CALLER})
    report = project.index()
    assert not report.failed
    assert "damaged" in report.notices[0]


def test_the_files_of_a_package_are_listed_once_however_many_import_it(repo, monkeypatch):
    repo.write({f"A{n}.kt": f"package a.p{n}\nimport a.*\nval x = a.p0.x\n" for n in range(3)})
    monkeypatch.setattr(update, "LINK_FUNCTION", "tests.indexing.faulty:link_task_that_asks_once")
    report = Project(repo.root).index(jobs=1)
    assert (report.resolved, report.failed) == (3, [])
