"""The recipes of docs/ci.md and the hooks, run in real clones as a runner would run them."""

import os
import re
import shlex
import shutil

import pytest
import yaml

from tests.recipes.pages import SHOP, bash, blocks, programs
from tests.support import CHECKOUT, Repo, git
from theus import Project
from theus.cli import main

pytestmark = pytest.mark.skipif(os.name == "nt", reason="the recipes are for a POSIX shell")

GITHUB, GITLAB, PRE_COMMIT = map(yaml.safe_load, blocks("ci.md", "yaml"))
(AFFECTED,) = blocks("ci.md", "python")
BASE = "main$(touch${IFS}ran)"
ODD = "-odd $(touch ran) 'é'/test_odd.py"
EDITED = {"cart.py": "def total(n):\n    return n + n\n"}


@pytest.fixture
def origin(repo):
    """A base branch that has moved on since the branch `work` left it."""
    repo.write(SHOP | {"ci/affected_tests.py": AFFECTED, ODD: SHOP["test_cart.py"]})
    Project(repo.root).remember("In percent", about=["rate"], scope="team")
    repo.commit()
    git(repo.root, "branch", "-M", BASE)
    git(repo.root, "switch", "-qc", "work")
    repo.write(EDITED).commit()
    git(repo.root, "switch", "-q", BASE)
    return repo.write({"test_tax.py": SHOP["test_tax.py"] + "    assert rate()\n"}).commit()


@pytest.fixture
def env(tmp_path):
    return programs(tmp_path / "bin")


def cloned(origin, folder, branch):
    git(origin.root, "clone", "-q", "--branch", branch, ".", str(folder))
    return Repo(folder)


def passed(output):
    return sorted(re.findall(r"^(.*)::test_\w+ PASSED", output, re.MULTILINE))


def test_github(origin, env, tmp_path, private_home):
    steps = GITHUB["jobs"]["theus"]["steps"]
    assert not any("${{" in step.get("run", "") for step in steps)
    clone, summary = cloned(origin, tmp_path / "clone", "work"), tmp_path / "summary"
    del env["THEUS_CONFIG_DIR"]
    env |= {
        "RUNNER_TEMP": str(tmp_path),
        "GITHUB_BASE_REF": BASE,
        "GITHUB_STEP_SUMMARY": str(summary),
    }
    output = ""
    for step in steps:
        is_due = step.get("if") in (None, "github.event_name == 'pull_request'")
        if "run" in step and is_due and not step["name"].startswith("Install"):
            done = bash(step["run"], clone.root, env)
            assert done.returncode == 0, done.stdout
            output += done.stdout
    assert passed(output) == [ODD, "test_cart.py"]
    assert "test_total" in summary.read_text() and "test_rate" not in summary.read_text()
    assert git(clone.root, "status", "--porcelain") == ""
    (cached,) = (step["with"]["path"] for step in steps if "cache" in step.get("uses", ""))
    assert list(private_home.glob(cached.removeprefix("~/") + "/*/graph.json"))


def test_github_runs_every_test_when_a_change_is_not_followed(origin, env, tmp_path):
    clone = cloned(origin, tmp_path / "clone", "work").write({"settings.ini": "[a]\n"}).commit()
    env |= {
        "RUNNER_TEMP": str(tmp_path),
        "GITHUB_BASE_REF": BASE,
        "GITHUB_STEP_SUMMARY": os.devnull,
    }
    steps = GITHUB["jobs"]["theus"]["steps"]
    script = "\n".join(step["run"] for step in steps if "pull_request" in step.get("if", ""))
    done = bash(script, clone.root, env)
    assert (done.returncode, len(passed(done.stdout))) == (0, 3), done.stdout


def test_gitlab(origin, env, tmp_path):
    job = GITLAB["theus"]
    script, (cached,) = "\n".join(job["script"]), job["cache"]["paths"]
    env["TMPDIR"] = str(tmp_path)
    first = cloned(origin, tmp_path / "first", BASE)
    done = bash(script, first.root, env)
    assert (done.returncode, len(passed(done.stdout))) == (0, 3), done.stdout

    second = cloned(origin, tmp_path / "second", "work")
    second.write({"tax.py": "def rate():\n    return 10 + 10\n", "test_tax.py": ""}).commit()
    shutil.copytree(first.root / cached, second.root / cached)
    env["CI_MERGE_REQUEST_DIFF_BASE_SHA"] = git(origin.root, "merge-base", BASE, "work").strip()
    done = bash(script, second.root, env)
    assert done.returncode == 1 and "1 stale note" in done.stdout, done.stdout
    assert "(3 parsed" in done.stdout
    assert passed(done.stdout) == [ODD, "test_cart.py"]
    assert "test_total" in (second.root / job["artifacts"]["paths"][0]).read_text()
    assert (second.root / cached / "store.json").exists()


@pytest.mark.parametrize(
    ("change", "count"),
    [
        ({"README.md": "# Shop\n"}, 0),
        ({"unused.py": "def unused(): ...\n"}, 2),
        ({"settings.ini": "[a]\n"}, 2),
        ({"a[1]/test_new.py": "def test_new(): ...\n"}, 3),
    ],
    ids=["prose", "no test is reached", "the graph cannot follow", "an unfit name"],
)
def test_when_to_run_nothing_or_everything(repo, env, tmp_path, capsys, change, count):
    repo.write(SHOP | {"affected.py": AFFECTED}).commit().write(change)
    options = ["--diff", "HEAD", "--tests", "--strict", "--format", "json"]
    if main(["impact", "--root", str(repo.root), *options]) == 0:
        (tmp_path / "tests.json").write_text(capsys.readouterr().out)
    done = bash("python affected.py ../tests.json", repo.root, env)
    assert (done.returncode, len(passed(done.stdout))) == (0, count), done.stdout


def test_the_hooks(origin, monkeypatch):
    hooks = yaml.safe_load((CHECKOUT / ".pre-commit-hooks.yaml").read_text())
    assert [hook["id"] for hook in hooks] == [
        hook["id"] for hook in PRE_COMMIT["repos"][0]["hooks"]
    ]
    monkeypatch.chdir(origin.root)
    # As git sets it for a commit of some paths.
    monkeypatch.setenv("GIT_INDEX_FILE", ".git/next-index.lock")

    def codes():
        return [main(shlex.split(hook["entry"])[1:]) for hook in hooks]

    assert codes() == [0, 0]
    origin.write({"tax.py": "def rate():\n    return 19\n"})
    assert codes() == [1, 0]
