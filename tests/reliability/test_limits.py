"""Each limit of docs/configuration.md, met by a real process with capped memory and CPU time."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from theus import Project
from theus.config.limits import MAX_CONFIG_BYTES, MAX_NAME, MAX_NOTE, MAX_TURN
from theus.errors import TheusError
from theus.memory.note_store import NoteStore
from theus.memory.sessions.records import Turn

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux holds to RLIMIT_AS")

CAPPED = """
import os, resource, sys
resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30))
resource.setrlimit(resource.RLIMIT_CPU, (15, 15))
os.execv(sys.executable, [sys.executable, "-P", "-m", "theus", *sys.argv[1:]])
"""
SHOP = {"cart.py": "def checkout_total(): ...\n"}
LOG = "".join(f"12:00:{n % 60:02} INFO worker {n} took job {n * 7}\n" for n in range(6000))


def capped(repo, *arguments, **streams):
    return subprocess.run(
        [sys.executable, "-c", CAPPED, *arguments],
        cwd=repo.root,
        # Each thread of numpy's reserves memory, so the need would grow with the cores.
        env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
        **{"stdout": subprocess.PIPE, **(streams or {"input": ""})},
        stderr=subprocess.PIPE,
        encoding="utf-8",
        timeout=300,
    )


def assert_refused(done, *words):
    assert done.returncode == 2, done.stderr[-500:]
    assert len(done.stderr) < 400
    assert all(word in done.stderr for word in words), done.stderr


def skipped(repo):
    done = capped(repo, "index")
    assert done.returncode == 0, done.stderr
    return {each.path: each.reason for each in Project(repo.root).status().skipped}


@pytest.mark.parametrize(
    ("command", "way_out"),
    [
        ("query -", "tail"),
        ("query --batch", "tail"),
        ("remember -", "tail"),
        ("shell", "tail"),
        ("session add", "fewer"),
        ("memory import -", "Split"),
        ("memory import /dev/zero", "Split"),
    ],
)
def test_endless_input_is_refused(repo, command, way_out):
    with open("/dev/zero") as endless:
        assert_refused(capped(repo, *command.split(), stdin=endless), "64 MiB", way_out)


def test_an_echoed_turn_of_endless_lines_is_refused(repo):
    with subprocess.Popen(["yes", "word " * 2000], stdout=subprocess.PIPE) as endless:
        command = ("session", "add", "--role", "tool", "--echo", "-")
        done = capped(repo, *command, stdin=endless.stdout, stdout=subprocess.DEVNULL)
    assert_refused(done, f"{MAX_TURN:,} characters")
    assert Project(repo.root).sessions().results == []


@pytest.mark.parametrize(("command", "logs"), [("query", 40), ("context", 1)])
def test_a_pasted_log_is_a_fair_question(repo, command, logs):
    assert len(LOG) > 200_000
    done = capped(repo.write(SHOP), command, "-", input=LOG * logs + "Error in checkout_total\n")
    assert done.returncode == 0, done.stderr
    assert "cart.py" in done.stdout


def test_a_long_name_is_refused_and_not_printed(repo):
    done = capped(repo.write(SHOP), "show", "a." * MAX_NAME)
    assert_refused(done, "NAME", f"{MAX_NAME:,}", "theus query")


def test_a_note_at_the_limit_is_kept_and_a_longer_one_refused(repo):
    text = (LOG * 5)[: MAX_NOTE - 1] + "."
    assert_refused(capped(repo, "remember", "-", input=text + "."), f"{MAX_NOTE:,}", "a file")
    assert capped(repo, "remember", "-", input=text).returncode == 0
    assert [note.text for note in NoteStore(repo.root).notes()] == [text]


def test_a_stored_note_over_the_limit_still_opens_and_moves(repo):
    text, library = "long " * (MAX_NOTE // 4) + "end", NoteStore(repo.root)
    os.makedirs(library.folder)
    Path(library.folder, "facts.md").write_text(f"- {text}\n")
    exported = capped(repo, "memory", "export").stdout
    assert json.loads(exported)["text"] == text
    assert library.import_jsonl(exported.encode(), "global").added == 1


def test_a_long_turn_adds_nothing(repo):
    turns = [Turn("user", "Hello"), Turn("tool", "x" * (MAX_TURN + 1))]
    with pytest.raises(TheusError, match=f"limit of {MAX_TURN:,}"):
        Project(repo.root).add_turns(turns)
    assert Project(repo.root).sessions().results == []


def test_a_turn_of_many_facts_saves_them_all(repo):
    facts = [f"We always use tool{n} for the job." for n in range(600)]
    Project(repo.root).add_turns([Turn("user", " ".join(facts))], budget=1 << 30)
    assert capped(repo, "session", "end").returncode == 0
    assert [note.text for note in NoteStore(repo.root).notes() if note.kind == "note"] == facts


@pytest.mark.parametrize(
    ("text", "limit"),
    [("#" * (MAX_CONFIG_BYTES + 1), "1 MiB"), ("a." * 200_000 + "a = 1", "100 parts")],
    ids=["large", "dotted"],
)
def test_an_outsized_config_is_refused(repo, text, limit):
    folder = Path(os.environ["THEUS_CONFIG_DIR"])
    folder.mkdir()
    (folder / "config.toml").write_text(text)
    assert_refused(capped(repo, "index"), "config.toml", limit)


def test_outsized_files_are_listed_and_cost_no_other(repo):
    deep = "d/" * 300 + "deep.py"
    repo.write(
        SHOP
        | {
            deep: "def far(): ...\n",
            "line.py": f"def near(): ...\nx = '{'ab ' * 300_000}'\n",
            "nested.py": f"x = {'[' * 70_000}{']' * 70_000}\ndef after(): ...\n",
            "ticks.md": "`" * 300_000,
            "open.ipynb": '{"cells": ["' + '\\"' * 200_000,
            "pyproject.toml": "a." * 200_000 + "a = 1\n",
            ".theusignore": "[" * 300_000,
            "huge.py": "",
        }
    )
    os.truncate(repo.root / "huge.py", 8 << 30)
    reasons = skipped(repo)
    assert reasons.pop("huge.py") == "too large: over 2,097,152 bytes"
    assert "100 parts" in reasons.pop("pyproject.toml")
    assert "cut short" in reasons.pop("open.ipynb")
    assert reasons == {"nested.py": "parsed in part: nested more than 4,000 levels deep"}
    labels = {node["label"] for node in repo.graph()["nodes"]}
    assert {"checkout_total", "far", "near", "after", "ticks.md"} <= labels


def test_large_note_files_and_config_of_a_repository_are_left_out(repo):
    repo.write({".theus/memory/big.md": "", ".theus/config.toml": "", "AGENTS.md": "- Be brief\n"})
    for name in ("memory/big.md", "config.toml"):
        os.truncate(repo.root / ".theus" / name, 8 << 30)
    done = capped(repo, "context")
    assert "Be brief" in done.stdout
    assert "larger than 1048576 bytes" in done.stderr
    assert "larger than 16384 bytes" in done.stderr
