"""A command that is stopped at any step leaves the old index or the new one, and nothing else.

THEUS_TEST_STOPS=40 tries that many steps of each kind of run, in place of two.
"""

import json
import os
import random
import select
import shutil
import signal
import sys
from contextlib import suppress
from pathlib import Path

import pytest

from tests.reliability.running import exported, finish, start, store_of, strays, theus

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="waits for processes by pidfd")

STOPPING = [sys.executable, "-P", str(Path(__file__).with_name("stopping.py"))]
STOPS = int(os.environ.get("THEUS_TEST_STOPS", 2))
OLD = {
    "tax.py": "def rate(): ...\n",
    "cart.py": "import tax\n\ndef total():\n    return tax.rate()\n",
}
NEW = {name: text.replace("rate", "tariff") for name, text in OLD.items()}
RUNS = {
    "first": ["index"],
    "update": ["index"],
    "rebuild": ["index", "--full"],
    "refresh": ["query", "total"],
}


def callees(root):
    done = theus(root, "callees", "total", "--no-refresh", "--format", "json")
    return done.out if done.code == 0 else done.err


def has_ended(pid):
    with suppress(ProcessLookupError), open(os.pidfd_open(pid), "rb", buffering=0) as process:
        return bool(select.select([process], [], [], 30)[0])
    return True


def logged(log, kind):
    return [line.split()[1] for line in log.read_text().splitlines() if line.startswith(kind)]


@pytest.mark.parametrize("run", RUNS)
def test_a_stopped_command_leaves_the_old_index_or_the_new(repo, tmp_path, run):
    root, log, saved = repo.write(OLD).root, tmp_path / "log", tmp_path / "saved"
    store = store_of(root)
    if run == "first":
        saved.mkdir()
    else:
        theus(root, "index")
        shutil.copytree(store, saved)
    repo.write(NEW)
    old_answer, old_files = callees(root), [] if run == "first" else exported(root)

    def stopped(number, step):
        shutil.rmtree(store, ignore_errors=True)
        shutil.copytree(saved, store)
        return finish(start(root, int(number), step, log, *RUNS[run], command=STOPPING))

    assert stopped(0, 0).code == 0
    steps = logged(log, "step")
    theus(root, "index", *(["--full"] if run in ("update", "refresh") else []))
    new_answer, new_files = callees(root), exported(root)
    assert new_answer != old_answer

    # Every other stop is just before or after a file is published, where most can go wrong.
    publishing = [
        at + late for at, call in enumerate(steps) if call == "replace" for late in (0, 1)
    ]
    chance = random.Random(run)
    for turn in range(STOPS):
        number = (signal.SIGKILL, signal.SIGINT, signal.SIGTERM)[(turn + list(RUNS).index(run)) % 3]
        step = chance.randrange(1, len(steps)) if turn % 2 else chance.choice(publishing)
        where = f"{number.name} at step {step} of {len(steps)}"
        done = stopped(number, step)
        # How many steps a run takes depends a little on how old the files are.
        if len(logged(log, "step")) >= step:
            code = -number if number == signal.SIGKILL else 128 + number
            assert (done.code, done.err) == (code, ""), where
        assert all(has_ended(int(pid)) for pid in logged(log, "child")), where
        if number != signal.SIGKILL:
            assert not list(store.glob("*.tmp")), where
        assert callees(root) in (old_answer, new_answer), where
        for path in store.glob("[ge]*.json"):
            assert path.read_bytes() in old_files + new_files, where
        report = json.loads(theus(root, "index", "--format", "json").out)
        assert (report["notices"], exported(root), strays(root)) == ([], new_files, set()), where


def test_killed_first_indexes_do_not_pile_up(repo):
    script = (
        "import os, theus\ntheus.Project('.', progress=lambda *_: os.kill(os.getpid(), 9)).index()"
    )
    root = repo.write(OLD).root
    for _ in range(2):
        assert finish(start(root, "-c", script, command=[sys.executable, "-P"])).code == -9
    assert len(list(store_of(root).glob("cache-*.db"))) == 1
