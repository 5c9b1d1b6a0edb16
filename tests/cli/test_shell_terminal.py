"""The shell in a real pseudo-terminal, read through a terminal emulator."""

import os
import re
import shlex
import signal
import sys
from pathlib import Path

import pexpect
import pyte
import pytest

from theus import Project
from theus.memory.places import Places

pytestmark = pytest.mark.skipif(os.name == "nt", reason="needs a pseudo-terminal")

UP, CTRL_C, CTRL_D = "\x1b[A", "\x03", "\x04"
ROWS, COLUMNS = 100, 120
# A terminal is asked for this each time that the prompt starts to read keys.
READING = "\x1b[?2004h"


class Terminal:
    def __init__(self, root, **env):
        self.screen, self.raw = pyte.Screen(COLUMNS, ROWS), ""
        self.stream = pyte.Stream(self.screen)
        self.child = pexpect.spawn(
            sys.executable,
            ["-P", "-m", "theus", "shell"],
            cwd=root,
            env=os.environ | {"TERM": "xterm", "PYTHONUTF8": "1"} | env,
            dimensions=(ROWS, COLUMNS),
            encoding="utf-8",
        )
        self.child.delaybeforesend = None
        self.screen.write_process_input = self.child.send
        self.until_prompt(0)

    def until(self, condition):
        while not condition():
            try:
                data = self.child.read_nonblocking(65536, timeout=30)
            except (pexpect.EOF, pexpect.TIMEOUT):
                pytest.fail("The screen stopped at:\n" + self.text())
            self.raw += data
            self.stream.feed(data)

    def text(self):
        return "\n".join(line.rstrip() for line in self.screen.display).rstrip()

    def line(self):
        row = self.screen.buffer[self.screen.cursor.y]
        return "".join(row[column].data for column in range(COLUMNS)).rstrip()

    def until_prompt(self, start):
        self.until(lambda: READING in self.raw[start:] and self.line() == "theus>")
        return self.raw[start:]

    def send(self, keys):
        """Press keys that lead to a new prompt, and return what was printed on the way."""
        start = len(self.raw)
        self.child.send(keys)
        return self.until_prompt(start)

    def run(self, line):
        return self.send(line + "\r")

    def press(self, keys, *, line=None, shows=""):
        self.child.send(keys)
        self.until(lambda: shows in self.text() and (not line or self.line() == f"theus> {line}"))

    def leave(self, keys=CTRL_D):
        self.child.send(keys)
        self.child.expect(pexpect.EOF, timeout=30)
        return self.child.wait()


@pytest.fixture
def start(shop):
    started = []

    def start(**env):
        started.append(Terminal(shop.root, **env))
        return started[-1]

    yield start
    for terminal in started:
        terminal.child.close(force=True)


@pytest.fixture
def folder(shop):
    return Path(Places(Project(shop.root).root).project_folder)


def test_each_command_and_the_log_afterwards(start, shop, folder, tmp_path):
    editor = tmp_path / "editor.py"
    editor.write_text("import sys\nopen(sys.argv[1], 'a').write('\\n- ' + input('Type: ') + '\\n')")
    terminal = start(VISUAL=shlex.join([sys.executable, str(editor)]))
    assert "shop/tax.py:1  function vat_rate" in terminal.run("tax on an order")
    shop.write({"shop/ship.py": "def postage(): ...\n"})
    for line, expected in {
        "postage": "shop/ship.py:1",
        "/show vat_rate": "return 0.2",
        "/callers vat_rate": "shop/cart.py:3",
        "/callees total": "shop/tax.py:1",
        "/path total vat_rate": "shop/tax.py:1",
        "/impact vat_rate": "shop/cart.py",
        "/map": "shop/ship.py",
        "/status": "fresh",
        "/context the café's tax": "return 0.2",
        "/help": "What a change reaches",
        "/help remember": "--about NAME",
        "/recal": "Did you mean /recall?",
        '/remember Don\'t "round" --about vat_rate --pin': "About ",
        "/recall": 'Don\'t "round"',
    }.items():
        assert expected in terminal.run(line), line
    undo = re.search(r"Undo with (/forget \w+)", terminal.run("remember that tea is exempt"))[1]
    assert "Forgot" in terminal.run(undo)
    terminal.press("/memory\r", shows="Number or name")
    terminal.press("project\r", shows="Type:")
    assert "2 notes" in terminal.run("Typed in the editor")
    listed = terminal.run("/memory list")
    assert "Typed in the editor" in listed and "exempt" not in listed
    assert terminal.leave("/quit\r") == 0
    assert "tax on an order" in (folder / "log.md").read_text("utf-8")
    assert Project(shop.root).history() is None


def test_tab_completes_and_the_menu_is_safe(start, shop):
    shop.write({"shop/web.py": "", "old shop/a.py": "", "shop/\x1b]0;title\x07.py": "x = 1\n"})
    shop.write({".theus/memory/a.md": "- Mind \x1b]0;title\x07 the gap\n"})
    project = Project(shop.root)
    note_id = project.remember("Prices are in cents").note.id
    project.index()
    terminal = start()
    for keys, line in {
        "/forg\t": "/forget",
        "/show vat\t": "/show vat_rate",
        "/show old\t": '/show "old shop/',
        '/show "old shop/\t': '/show "old shop/a.py"',
        "who's calling vat\t": "who's calling vat_rate",
        "/remember it's low --ab\t": "/remember it's low --about",
        "/remember low --about shop/t\t": "/remember low --about shop/tax.py",
        "/remember low --scope t\t": "/remember low --scope team",
        "/memory che\t": "/memory check",
        "/memory edit ru\t": "/memory edit rules",
        f"/forget {note_id[:6]}\t": f"/forget {note_id}",
    }.items():
        terminal.press(keys, line=line)
        terminal.send(CTRL_C)
    terminal.press("/forget \t", shows="the gap")
    assert "Prices are in cents" in terminal.text()
    terminal.send(CTRL_C)
    terminal.press("/show shop/\t", shows="shop/web.py")
    assert "\x1b]" not in terminal.raw and "\x07" not in terminal.raw


def test_history_outlives_a_run_without_secrets_or_notes(start, folder):
    token = "ghp_" + "a1B2c3D4e5" * 3 + "f6G7h8"
    terminal = start()
    for line in ("/show total", f"who uses {token}", "remember that tea is exempt", " /status"):
        terminal.run(line)
    assert terminal.leave() == 0
    history = folder / "shell_history"
    assert history.stat().st_mode & 0o777 == 0o600
    assert not any(token in each.read_text("utf-8") for each in folder.rglob("*.*"))
    history.write_bytes(history.read_bytes() + b'"cut off \xff')
    terminal = start()
    terminal.press(UP, line="who uses REDACTED")
    terminal.press(UP, line="/show total")
    assert "return vat_rate() * n" in terminal.run("")


def test_ctrl_c_stops_a_command_and_a_hang_up_ends_the_session(start, shop, folder):
    terminal = start()
    terminal.run("tax on an order")
    terminal.press("/memory\r", shows="Number or name")
    assert "Stopped." in terminal.send(CTRL_C)
    terminal.press("half a thought", line="half a thought")
    assert "Nothing matches" not in terminal.send(CTRL_C)
    # As when the window is closed: the terminal goes, and the kernel signals.
    terminal.child.ptyproc.fileobj.close()
    assert terminal.child.wait() in (0, 128 + signal.SIGHUP)
    assert "tax on an order" in (folder / "log.md").read_text("utf-8")
