"""Writers at once, killed, or out of space lose and double nothing."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from theus.memory.note_store import NoteStore

START = "import sys; from theus.memory.note_store import Library; library = Library(sys.argv[1])\n"
posix = pytest.mark.skipif(os.name == "nt", reason="needs limits on file size")


def start(root, code):
    command = [sys.executable, "-c", START + code, str(root)]
    return subprocess.Popen(command, stdin=subprocess.PIPE, stderr=subprocess.PIPE, text=True)


def limit(size):
    return f"import resource as r; r.setrlimit(r.RLIMIT_FSIZE, ({size}, {size}))\n"


def test_sixteen_writers(repo):
    code = (
        "input(); n = library.add('x', program='t'); library.add('%d', program='t', replaces=n.id)"
    )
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
    library = NoteStore(repo.root)
    first = library.add("first", program="t")
    # Past the limit a write fails, or with the signal's default action the process dies in it.
    die = "import signal as s; s.signal(s.SIGXFSZ, s.SIG_DFL)\n" * killed
    writer = start(repo.root, die + limit(4096) + "library.add('x' * 9000, program='t')")
    errors = writer.communicate()[1]
    assert writer.returncode == -signal.SIGXFSZ if killed else "Cannot write notes" in errors
    assert library.notes() == [first]
    second = library.add("second", program="t")
    assert library.notes() == [first, second]
    assert sorted(os.listdir(library.folder)) == ["facts.md", "project.json"]


@posix
def test_a_change_to_two_files_is_all_or_nothing(repo):
    library = NoteStore(repo.root)
    old = library.add("old", scope="global", program="t")
    code = f"library.add('x' * 9000, program='t', replaces='{old.id}')"
    assert "Cannot write notes" in start(repo.root, limit(4096) + code).communicate()[1]
    assert library.notes() == [old]
