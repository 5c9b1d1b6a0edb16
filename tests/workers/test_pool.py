import itertools
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from tests.support import CHECKOUT
from theus.errors import TheusError
from theus.workers.pool import Failure, run_isolated

JOBS = r"""
import ctypes, os, re, time

def work(task):
    verb, _, rest = task.partition(b" ")
    if verb == b"crash":
        ctypes.string_at(0)
    if verb == b"exit":
        os._exit(1)
    if verb == b"hang":
        if rest:
            with open(rest, "w") as file:
                file.write(f"{os.getpid()}\n")
        re.match(r"(a+)+$", "a" * 80 + "b")  # C code that holds the GIL
    if verb == b"raise":
        raise ValueError("two\nlines")
    if verb == b"print":
        print("noise", flush=True)
        os.write(1, b"more noise")
    if verb == b"pid":
        time.sleep(float(rest or 0))
        return b"%d" % os.getpid()
    if verb == b"big":
        return bytes(4 << 20)
    if verb == b"mark":
        with open(rest, "ab") as file:
            file.write(b".")
        return bytes(4 << 20)
    if verb == b"damage":
        os.environ["DAMAGED"] = "1"
    if verb == b"fragile" and "DAMAGED" in os.environ:
        os._exit(3)
    return task.upper()
"""
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="looks at processes in /proc")


@pytest.fixture(autouse=True)
def library(tmp_path, monkeypatch):
    folder = tmp_path / "library"
    folder.mkdir()
    (folder / "pool_jobs.py").write_text(JOBS)
    monkeypatch.syspath_prepend(folder)
    monkeypatch.setenv("PYTHONPATH", os.pathsep.join([str(folder), str(CHECKOUT)]))
    return folder


def run(tasks, jobs=2, timeout=60):
    return run_isolated("pool_jobs:work", tasks, jobs=jobs, timeout=timeout)


def is_running(pid):
    try:
        return Path(f"/proc/{int(pid)}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except OSError:
        return False


def eventually(condition):
    for _ in range(1500):
        if condition():
            return True
        time.sleep(0.02)
    return False


@pytest.mark.parametrize("jobs", [1, 3])
def test_results_come_in_task_order(jobs):
    tasks = [b"", b"print", *(b"task %d" % n for n in range(3000))]
    assert list(run(tasks, jobs)) == [task.upper() for task in tasks]


def test_large_tasks_and_results_do_not_deadlock():
    tasks = [b"x" * (3 << 20), b"big"] * 12
    assert [len(result) for result in run(tasks)] == [3 << 20, 4 << 20] * 12


@pytest.mark.parametrize(
    ("task", "reason"),
    [
        pytest.param(b"crash", "crashed its parser (signal 11)", marks=linux_only),
        (b"exit", "crashed its parser (exit code 1)"),
        (b"hang", "took more than 1.5 s to parse"),
        (b"raise", "ValueError: two lines"),
    ],
)
def test_a_bad_task_costs_itself_alone(task, reason):
    results = list(run([b"a"] * 100 + [task] + [b"b"] * 100, timeout=1.5))
    assert results == [b"A"] * 100 + [Failure(reason)] + [b"B"] * 100


def test_a_task_is_not_blamed_for_what_an_earlier_one_broke():
    assert list(run([b"damage", b"fragile"], jobs=1)) == [b"DAMAGE", b"FRAGILE"]


def test_a_worker_that_cannot_start_is_an_error():
    with pytest.raises(TheusError, match="No module named 'absent'"):
        list(run_isolated("absent:work", [b"a"], jobs=1, timeout=5))


def test_a_missing_interpreter_is_an_error_but_only_if_there_is_work(monkeypatch, tmp_path):
    monkeypatch.setattr(sys, "executable", str(tmp_path / "gone"))
    assert list(run([])) == []
    with pytest.raises(TheusError, match="Cannot start a worker"):
        list(run([b"a"]))


def test_a_few_slow_tasks_get_more_workers():
    assert len(set(run([b"pid 0.8"] * 4))) == 2


def test_reading_ahead_is_bounded():
    counter = itertools.count()
    results = run(b"%d" % n for n in counter)
    assert next(results) == b"0"
    results.close()
    assert next(counter) <= 1025


def test_unread_results_are_bounded(tmp_path):
    marks = tmp_path / "marks"
    results = run([b"mark " + bytes(marks)] * 300, jobs=1)
    next(results)
    assert eventually(lambda: marks.stat().st_size >= 8)
    time.sleep(1)
    assert marks.stat().st_size < 100
    results.close()


@linux_only
def test_closing_ends_the_workers():
    results = run([b"pid", b"hang"], jobs=1)
    pid = next(results)
    assert is_running(pid)
    results.close()
    assert not is_running(pid)


@linux_only
@pytest.mark.parametrize("name", ["SIGKILL", "SIGINT"])
def test_no_worker_outlives_its_parent(tmp_path, name):
    note = tmp_path / "pid"
    script = (
        "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)\n"
        "from theus.workers.pool import run_isolated\n"
        f"list(run_isolated('pool_jobs:work', [{b'hang ' + bytes(note)!r}], jobs=1, timeout=90))"
    )
    with subprocess.Popen([sys.executable, "-c", script], stderr=subprocess.DEVNULL) as parent:
        assert eventually(lambda: note.exists() and note.read_text().endswith("\n"))
        parent.send_signal(getattr(signal, name))
    assert eventually(lambda: not is_running(note.read_text()))


def test_an_unguarded_script_works_and_its_folder_is_not_imported_from(tmp_path):
    folder = tmp_path / "repository"
    folder.mkdir()
    for name in ("pool_jobs.py", "ctypes.py"):
        (folder / name).write_text("raise SystemExit('imported from the repository')")
    (folder / "script.py").write_text(
        "from theus.workers.pool import run_isolated\n"
        "results = run_isolated('pool_jobs:work', [b'a', b'hang'], jobs=1, timeout=90)\n"
        "print(next(results))"
    )
    command = [sys.executable, "script.py"]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=60)
    assert (done.returncode, done.stdout, done.stderr) == (0, "b'A'\n", "")
