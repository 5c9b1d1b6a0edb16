import json
import os
import re
import shutil
import subprocess
import sys
from datetime import UTC, datetime, timedelta

import pytest

from tests.recipes.pages import blocks
from theus import Project
from theus.memory.note_store import NoteStore
from theus.memory.sessions.records import Turn
from theus.text.tokens import estimate_tokens

DECISION = "We decided to store all prices as integer cents."


@pytest.fixture
def shop(repo):
    return repo.write({"cart.py": "def cart_total(items):\n    return sum(items)\n"})


def test_add_list_show_and_end(shop):
    assert shop.json("session end")["session"] is None
    first = shop.run("session", "add", "--role", "user", "--topic", "Money", DECISION).stdout
    messages = [
        {"role": "user", "content": DECISION},
        {"role": "assistant", "content": "\x1b[31mRed\nuser  2026"},
    ]
    added = shop.json("session add", stdin=json.dumps(messages))
    assert (added["added"], added["repeated"], added["session"]["id"]) == (1, 1, first.strip())
    assert re.search(r"live +2 turns +Money", shop.run("session").stdout)
    assert "  \\x1b[31mRed\n  user  2026\n" in shop.run("session", "show", first[-5:-1]).stdout
    ended = shop.run("session", "end")
    assert ended.stdout == first
    assert re.fullmatch(r"Noted \w+: .*cents.*\nLogged \w+: Session of .*Money\n", ended.stderr)
    for found in (shop.json("query", "money session"), shop.json("recall", "money")):
        assert found["results"][0]["kind"] == "summary"


@pytest.mark.parametrize(
    ("arguments", "stdin", "cause"),
    [
        (["add", "hello"], "", "--role"),
        (["add", "--role", "assistant", "-"], "\n", "empty"),
        (["add"], '{"role": "user", "content": "a"}\n{"role": "user"}', "message 2"),
        (["show"], "", "no session yet"),
    ],
)
def test_bad_input_is_an_error_and_adds_nothing(shop, arguments, stdin, cause):
    done = shop.run("session", *arguments, stdin=stdin)
    assert (done.returncode, done.stdout) == (2, "")
    assert cause in done.stderr
    assert Project(shop.root).sessions().results == []


@pytest.mark.parametrize("verb", ["query", "recall"])
def test_a_lapsed_session_is_found_with_no_further_turn(shop, verb):
    time = (datetime.now(UTC) - timedelta(hours=5)).isoformat()
    Project(shop.root).add_turns([Turn("user", DECISION, time)])
    assert shop.run("context", "--session", "prices").returncode == 0
    assert NoteStore(shop.root).notes() == []
    found = shop.json(verb, "integer cents")["results"]
    assert {("note", True), ("summary", None)} <= {(n["kind"], n.get("extracted")) for n in found}


@pytest.mark.skipif(os.name != "posix" or not shutil.which("sh"), reason="needs a POSIX shell")
def test_the_documented_loop(shop, tmp_path):
    (loop,) = blocks("context.md", "sh", "Sessions")
    (tools := tmp_path / "bin").mkdir()
    scripts = {
        "theus": f'exec "{sys.executable}" -P -m theus "$@"',
        "llm": f'cat > "{tmp_path}/prompt"; echo "Zebra answers: $1"',
    }
    for name, script in scripts.items():
        (tools / name).write_text(f"#!/bin/sh\n{script}\n")
        (tools / name).chmod(0o700)
    env = os.environ | {"PATH": f"{tools}{os.pathsep}{os.environ['PATH']}"}
    done = subprocess.run(
        ["sh", "-ec", loop], cwd=shop.root, env=env, capture_output=True, text=True, timeout=120
    )
    assert done.returncode == 0, done.stderr
    assert "Error" not in done.stderr
    assert "Zebra answers: Which tests cover it?\n" in done.stdout
    assert "Zebra answers: We decided" in (tmp_path / "prompt").read_text()
    transcript = Project(shop.root).session()
    assert [turn.role for turn in transcript.turns] == ["user", "assistant"] * 2
    assert transcript.session.state == "ended"
    recalled = done.stdout.partition(transcript.session.id)[2]
    assert "integer cents" in recalled


def test_two_hundred_turns_stay_within_budget_and_keep_an_early_decision(shop):
    project, budget = Project(shop.root), 1200
    subjects = ["login form", "search box", "mail queue", "image cache", "admin page", "export job"]
    packages = []
    for number in range(200):
        subject = subjects[number // 2 % len(subjects)]
        question = f"Why does the {subject} fail in case {number}?"
        answer = f"The {subject} reads its settings before they are loaded. " * (
            3 if number % 25 == 0 else 1
        )
        turn = Turn("assistant", answer) if number % 2 else Turn("user", question)
        project.add_turns([Turn("user", DECISION) if number == 2 else turn], budget=budget)
        packages.append(project.context(question, session=True, budget=budget).text)
        assert estimate_tokens(packages[-1]) <= budget
    assert "case 196?" in packages[-1]
    assert [note.extra["extracted"] for note in NoteStore(shop.root).notes()] == [True]
    assert len(project.session().turns) == 200
    for session in (True, False):
        later = project.context("How should a refund store prices?", session=session, budget=budget)
        assert "integer cents" in later.text
