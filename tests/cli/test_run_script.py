"""run.py's refusals. Its set-up needs a package index, and CI runs that on every change."""

import shutil
import subprocess
import sys

from tests.support import CHECKOUT


def run_copy(repo, *arguments):
    for name in ("run.py", "pyproject.toml"):
        shutil.copy(CHECKOUT / name, repo.root)
    # -S leaves it the standard library alone.
    command = [sys.executable, "-S", str(repo.root / "run.py"), *arguments]
    return subprocess.run(command, capture_output=True, text=True)


def test_without_arguments_it_explains_itself_and_installs_nothing(repo):
    done = run_copy(repo)
    assert (done.returncode, done.stdout) == (2, "")
    assert "python3 run.py test" in done.stderr
    assert not (repo.root / ".venv").exists()


def test_it_never_clears_a_folder_that_is_not_a_virtual_environment(repo):
    done = run_copy(repo.write({".venv/notes.txt": "mine"}), "status")
    assert done.returncode == 2
    assert "not a virtual environment" in done.stderr
    assert (repo.root / ".venv/notes.txt").read_text() == "mine"
