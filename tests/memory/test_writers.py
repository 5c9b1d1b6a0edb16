"""Writers at once, killed, or out of space lose and double nothing."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from theus.memory.note_store import NoteStore

START = (
    "import sys; from theus.memory.note_store import NoteStore; store = NoteStore(sys.argv[1])\n"
)
posix = pytest.mark.skipif(os.name == "nt", reason="needs limits on file size")


def start(root, code):
    command = [sys.executable, "-c", START + code, str(root)]
    return subprocess.Popen(command, stdin=subprocess.PIPE, stderr=subprocess.PIPE, text=True)


def limit(size):
    return f"import resource as r; r.setrlimit(r.RLIMIT_FSIZE, ({size}, {size}))\n"


def test_sixteen_writers(repo):
    code = "input(); n = store.add('x', program='t'); store.add('%d', program='t', replaces=n.id)"
    writers = [start(repo.root, code % number) for number in range(16)]
    for writer in writers:
        print(file=writer.stdin, flush=True)
    assert [writer.communicate()[1] for writer in writers] == [""] * 16
    notes = NoteStore(repo.root).notes()
    assert sorted(int(note.text) for note in notes) == list(range(16))
    assert len(Path(notes[0].file).read_text().splitlines()) == 16


@posix
@pytest.mark.parametrize("killed", [False, True])
def test_a_write_that_stops_halfway(repo, killed):
    store = NoteStore(repo.root)
    first = store.add("first", program="t")
    # Past the limit a write fails, or with the signal's default action the process dies in it.
    die = "import signal as s; s.signal(s.SIGXFSZ, s.SIG_DFL)\n" * killed
    writer = start(repo.root, die + limit(4096) + "store.add('x' * 9000, program='t')")
    errors = writer.communicate()[1]
    assert writer.returncode == -signal.SIGXFSZ if killed else "Cannot write notes" in errors
    assert store.notes() == [first]
    second = store.add("second", program="t")
    assert store.notes() == [first, second]
    assert sorted(os.listdir(store.folder)) == ["facts.md", "project.json"]


@posix
def test_a_change_to_two_files_is_all_or_nothing(repo):
    store = NoteStore(repo.root)
    old = store.add("old", scope="global", program="t")
    code = f"store.add('x' * 9000, program='t', replaces='{old.id}')"
    assert "Cannot write notes" in start(repo.root, limit(4096) + code).communicate()[1]
    assert store.notes() == [old]
