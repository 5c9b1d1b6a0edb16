"""The walk that a command starts before it has loaded. Each case forks from a fresh process."""

import subprocess
import sys

import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="nothing is forked")

SCRIPT = """
import os, pathlib, select, sys
from theus.indexing import early_walk
root = os.path.realpath(sys.argv[1])
{before}
with early_walk.walking_early(root):
    # Once its answer can be read, the early walk is over.
    for pipe, _ in early_walk._pending.values():
        select.select([pipe], [], [], 60)
    pathlib.Path(root, "late.py").write_text("")
    {between}
    for _ in range({walks}):
        print(*early_walk.timed_walk(root)[0].files)
try:
    os.wait()
except ChildProcessError:
    pass
else:
    sys.exit("A process was left behind.")
"""


def walks(repo, before="", between="", count=1):
    script = SCRIPT.format(before=before, between=between, walks=count)
    root = repo.write({"early.py": ""}).root
    return subprocess.check_output([sys.executable, "-c", script, root], text=True).splitlines()


def test_it_is_used_once(repo):
    assert walks(repo, count=2) == ["early.py", "early.py late.py"]


def test_it_is_not_used_after_another_writer(repo):
    index = "import subprocess; subprocess.run([sys.executable, '-m', 'theus', 'index', root])"
    assert walks(repo, between=index)[-1] == "early.py late.py"


def test_one_that_dies_is_made_again(repo):
    dying = "os.register_at_fork(after_in_child=lambda: os._exit(1))"
    assert walks(repo, before=dying) == ["early.py late.py"]


def test_one_that_is_never_taken_leaves_no_process(repo):
    assert walks(repo, count=0) == []


def test_a_process_with_another_thread_does_not_fork(repo):
    thread = "import _thread, time; _thread.start_new_thread(time.sleep, (60,))"
    assert walks(repo, before=thread) == ["early.py late.py"]


def test_the_python_api_does_not_fork(repo):
    script = (
        "import os, sys, theus; del os.fork; project = theus.Project(sys.argv[1]);"
        "project.index(); project.status(); print(len(project.query('rate').results))"
    )
    root = repo.write({"tax.py": "def rate(): ...\n"}).root
    assert int(subprocess.check_output([sys.executable, "-c", script, root])) > 0
