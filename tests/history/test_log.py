import os
import re
from pathlib import Path

import pytest

from tests.support import Repo, git
from theus import Project
from theus.history import sync
from theus.history.log import open_log

BODY = "".join(f"    step_{n} = {n}\n" for n in range(12))
TASK = "the limit is wrong for wombats"


def source(name, value):
    return f"def limit_{name}():\n{BODY}    return {value}\n"


@pytest.fixture
def past(repo):
    """Two files that only their history tells apart."""
    repo.write({"a.py": source("a", 1), "b.py": source("b", 1)}).commit("Start")
    return repo.write({"b.py": source("b", 2)}).commit("Mend the count of wombats")


def log_of(root, **options):
    with Project(root, **options)._workspace.reading() as index:
        return open_log(index)[0]


def weights(root):
    return {each.node.path: each.weight for each in Project(root).material(TASK).pieces}


def configure(text):
    Path(os.environ["THEUS_CONFIG_DIR"]).mkdir(exist_ok=True)
    Path(os.environ["THEUS_CONFIG_DIR"], "config.toml").write_text(text)


def test_a_past_message_lifts_its_file_unless_history_is_off(past):
    assert weights(past.root)["b.py"] > 1.5 * weights(past.root)["a.py"]
    configure("[history]\nenabled = false\n")
    assert weights(past.root)["b.py"] == pytest.approx(weights(past.root)["a.py"])
    assert not list(Path(Project(past.root).index().store).glob("history-*"))


def test_a_repository_cannot_switch_history_on(past):
    configure("[history]\nenabled = false\n")
    past.write({".theus/config.toml": "[history]\nenabled = true\n"})
    assert log_of(past.root).commits == []


def test_only_the_ancestors_of_head_are_read(past):
    git(past.root, "checkout", "-q", "--detach", "HEAD~")
    assert [each.id for each in log_of(past.root).commits] == git(
        past.root, "rev-list", "HEAD"
    ).split()
    assert weights(past.root)["b.py"] == pytest.approx(weights(past.root)["a.py"])


def test_the_json_files_do_not_depend_on_history(past, tmp_path):
    plain = Repo(tmp_path / "plain").write({"a.py": source("a", 1), "b.py": source("b", 2)})
    assert past.graph() == plain.graph()


def test_only_new_commits_are_read_and_a_rewrite_equals_a_first_reading(past, monkeypatch):
    store = Path(Project(past.root).index().store)
    read, original = [], sync.read_commits
    monkeypatch.setattr(sync, "read_commits", lambda r, ids: read.append(ids) or original(r, ids))
    log_of(past.root)
    past.write({"a.py": source("a", 3)}).commit("Third")
    log_of(past.root)
    git(past.root, "commit", "-q", "--amend", "-m", "Reworded")
    updated = log_of(past.root).commits
    assert list(map(len, read)) == [1, 1]
    (store / "history-log.bin").write_bytes(b"garbled")
    assert log_of(past.root).commits == updated
    assert len(read[-1]) == 3


def test_the_bound_holds(past):
    configure("[history]\nmax_commits = 1\n")
    assert log_of(past.root).ages("a.py") == []


def test_a_rename_is_followed_and_a_sweeping_commit_counts_for_less(past):
    git(past.root, "mv", "b.py", "c.py")
    past.write({"c.py": source("b", 4)}).commit("Move")
    past.write({f"many/{n}.txt": "x" for n in range(49)} | {"c.py": source("b", 5)}).commit()
    log = log_of(past.root)
    assert log.ages("c.py") == [0, 1, 2, 3]
    assert log.weights.tolist() == [0.1, 1, 1, 1]


def test_no_message_is_stored(past):
    past.commit("Hide the aardvark")
    Project(past.root).material(TASK)
    commit = log_of(past.root).commits[0]
    assert commit.terms and "aardvark" not in repr(commit)


def test_a_root_below_the_top_has_its_own_paths(repo):
    repo.write({"pkg/a.py": source("a", 1), "a.py": ""}).commit().write({"a.py": "x = 1"}).commit()
    log = log_of(repo.root / "pkg")
    assert (len(log.commits), log.ages("a.py")) == (1, [0])


def test_a_shallow_clone_works_and_gains_when_deepened(past, tmp_path):
    git(tmp_path, "clone", "-q", "--depth=1", past.root.as_uri(), "clone")
    clone = Repo(tmp_path / "clone")
    assert "shallow" in clone.run("why", "b.py").stderr
    git(clone.root, "fetch", "-q", "--unshallow")
    assert log_of(clone.root).commits == log_of(past.root).commits


def test_a_partial_clone_works_and_nothing_is_fetched(past, tmp_path):
    git(past.root, "mv", "a.py", "d.py")
    past.write({"d.py": source("a", 9)}).commit("Move")
    git(past.root, "config", "uploadpack.allowFilter", "true")
    git(tmp_path, "clone", "-q", "--filter=blob:none", past.root.as_uri(), "clone")
    clone = Repo(tmp_path / "clone")
    before = git(clone.root, "count-objects", "-v")
    done = clone.run("context", TASK)
    assert (done.stdout.split("\n")[0], re.findall("(?i)history", done.stderr)) == ("== b.py", [])
    done = clone.run("why", "limit_b")
    assert "wombats" in done.stdout and "its file's history" in done.stderr
    assert git(clone.root, "count-objects", "-v") == before


@pytest.mark.parametrize("has_git", [False, True])
def test_no_git_and_no_commit_need_no_notice(repo, has_git):
    repo.write({"a.py": source("a", 1)})
    if has_git:
        git(repo.root, "init", "-q")
    done = repo.run("context", "limit")
    assert ("limit_a" in done.stdout, done.stderr) == (True, "")


def test_a_history_that_git_cannot_read_is_told(past):
    parent = git(past.root, "rev-parse", "HEAD~").strip()
    lost = past.root / ".git/objects" / parent[:2] / parent[2:]
    lost.chmod(0o600)
    lost.unlink()
    done = past.run("context", TASK)
    assert "limit_b" in done.stdout and "history is left out" in done.stderr
