"""The selector and the editor, in a real pseudo-terminal."""

import os
import select
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest

pytestmark = pytest.mark.skipif(os.name == "nt", reason="needs a pseudo-terminal")

# Like a real editor, it talks to the terminal. It saves what is typed, and its own options.
EDITOR = """#!/bin/sh
for file; do :; done
test -t 0 && test -t 1 || exit 9
printf 'editing> '
read -r typed
printf -- '- %s (%s arguments, first %s)\\n' "$typed" "$#" "${1##*/}" >> "$file"
"""


@pytest.fixture
def code(tmp_path, monkeypatch):
    path = tmp_path / "my tools" / "code"
    path.parent.mkdir()
    path.write_text(EDITOR)
    path.chmod(0o755)
    monkeypatch.setenv("PATH", f"{path.parent}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.setenv("EDITOR", "code --wait")
    monkeypatch.delenv("VISUAL", raising=False)
    return path


def converse(shop, arguments, *steps):
    """Type each answer once its prompt shows. Returns the exit code and the screen."""
    ours, theirs = os.openpty()
    command = [sys.executable, "-P", "-m", "theus", *arguments.split()]
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), theirs)
    process = subprocess.Popen(command, cwd=shop.root, **streams)
    os.close(theirs)
    screen, seen, waiting = b"", 0, list(steps)
    with suppress(OSError):
        while select.select([ours], [], [], 60)[0] and (chunk := os.read(ours, 65536)):
            screen += chunk
            if waiting and waiting[0][0].encode() in screen[seen:]:
                seen = len(screen)
                os.write(ours, waiting.pop(0)[1].encode())
    os.close(ours)
    assert not waiting, screen
    return process.wait(60), screen.decode()


def test_the_selector_creates_the_file_and_the_next_command_sees_it(shop, code, private_home):
    steps = ("quit): ", "99\n"), ("quit): ", "7\n"), ("editing> ", "Never force push\n")
    status, screen = converse(shop, "memory", *steps)
    assert status == 0
    assert "There is no '99'" in screen and "rules.md: 1 note" in screen
    rules = private_home / "theus/memory/rules.md"
    assert (rules.stat().st_mode & 0o777, rules.parent.stat().st_mode & 0o777) == (0o600, 0o700)
    assert "Never force push (2 arguments, first --wait)" in shop.run("recall").stdout


def test_visual_comes_first_and_nothing_is_overwritten(shop, code, monkeypatch):
    path = Path(shop.run("memory", "edit", "team", "--path").stdout.strip())
    path.write_text("- Mine\n")
    monkeypatch.setenv("VISUAL", str(code))
    assert converse(shop, "memory", ("quit): ", "Team\n"), ("editing> ", "More\n"))[0] == 0
    assert path.read_text() == "- Mine\n- More (1 arguments, first facts.md)\n"


@pytest.mark.parametrize("keys", ["q\n", "\x04"])
def test_quitting_creates_nothing(shop, code, private_home, keys):
    assert converse(shop, "memory", ("quit): ", keys))[0] == 0
    assert not (private_home / "theus").exists()


@pytest.mark.parametrize(
    ("editor", "cause"),
    [("no-such-editor", "was not found"), ("false", "ended with code 1"), ("'a", "cannot be read")],
)
def test_a_broken_editor_is_named(shop, code, monkeypatch, editor, cause):
    monkeypatch.setenv("EDITOR", editor)
    status, screen = converse(shop, "memory edit user")
    assert status == 2 and cause in screen


def test_without_a_terminal_it_says_what_to_run(theus, code, monkeypatch):
    monkeypatch.setenv("EDITOR", str(code.rename(code.with_name("vim"))))
    status, _, errors = theus("memory", "edit", "user")
    assert status == 2 and "theus memory edit user --path" in errors


def test_prune_asks_first(theus, shop):
    theus("remember", "Set by law", "--about", "vat_rate")
    shop.write({"shop/tax.py": ""})
    assert "Would remove 1 note" in converse(shop, "memory prune", ("[y/N] ", "\n"))[1]
    assert "Removed 1 note" in converse(shop, "memory prune", ("[y/N] ", "y\n"))[1]
    assert theus("recall")[1] == ""
