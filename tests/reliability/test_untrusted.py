"""Through every command, a repository neither writes to the terminal nor has its code run."""

import json
import os
import re
import sys

from tests.reliability.running import finish, posix_only, start
from tests.support import git

pytestmark = posix_only

# A window title, a cleared screen, the one-byte form of that, a return and a reversal.
CODES = "\x1b]0;owned\x07\x1b[2J\x9b2J\r\u202e"
RAW = re.compile("\x1b\\]|\x1b\\[2J|[\x07\x9b\u202e]|\r(?=ZZ)")
# One process runs them all: starting one for each would take most of the time.
DRIVER = """
import json, sys
from theus.cli import main
codes = [main(arguments) for arguments in json.loads(sys.argv[1])]
print("codes", json.dumps(codes))
"""


def on_a_terminal(root, commands):
    """What the terminal was sent, and each command's exit code."""
    import pty
    import subprocess

    ours, theirs = pty.openpty()
    process = subprocess.Popen(
        [sys.executable, "-P", "-c", DRIVER, json.dumps(commands)],
        cwd=root,
        env=os.environ | {"TERM": "xterm", "PYTHONIOENCODING": "utf-8"},
        stdin=subprocess.DEVNULL,
        stdout=theirs,
        stderr=theirs,
    )
    os.close(theirs)
    sent = b""
    with open(ours, "rb", buffering=0) as terminal:
        try:
            while more := terminal.read(65536):
                sent += more
        except OSError:
            # How Linux says that the other end has closed.
            pass
    text, _, codes = sent.decode().rpartition("codes ")
    assert process.wait() == 0, sent
    return text, json.loads(codes)


def test_no_escape_code_reaches_a_terminal(repo):
    bad = f"{CODES}ZZ"
    inline = bad.replace("\r", "")
    name = f"views{bad}.py"
    repo.root = repo.root / bad
    repo.write(
        {
            name: (
                "import os, flask\nfrom tax import rate\napp = flask.Flask('x')\n"
                f"@app.get('/pay{inline}')\ndef pay(how='{inline}'):\n"
                f'    """Pay {inline} now."""\n    return rate(os.environ["K{inline}"])\n'
            ),
            "tax.py": f"def rate(key):  # pay {inline}\n    return 1\n",
            f"test_{bad}.py": "from tax import rate\ndef test_rate():\n    rate(1)\n",
            "keys.js": f"export class Keys {{ 'pay{inline}'() {{}} }}\n",
            "README.md": f"# Pay {inline}\n\nCall `rate` {inline}.\n",
            "package.json": json.dumps({"scripts": {bad: bad}, "dependencies": {bad: "1"}}),
            f"blob{bad}.bin": b"\0\1\2",
            f".theus/memory/{bad}.md": f"- Pay with `rate` {inline}\n",
            ".theus/config.toml": f"{json.dumps(bad)} = 1\n",
        }
    ).commit(f"Pay {bad}\n\nBecause {bad}")
    repo.write({"tax.py": f"def rate(key):  # pay {inline}\n    return 2\n"})
    reading = [
        *(["index", "--strict"], ["status", "--skipped"], ["query", "pay", "--explain"], ["map"]),
        *(["show", "pay"], ["show", name], ["show", "keys.js"], ["show", "README.md"]),
        *(["callers", "rate"], ["callees", "pay"], ["path", "pay", "rate"], ["impact", "rate"]),
        *(["impact", "--diff", "HEAD", "--tests"], ["context", "pay", "--diff", "HEAD"]),
        *(["recall"], ["memory", "list"], ["memory", "check"], ["projects"]),
        *(["session", "show"], ["session", "list"], ["why", "rate"], ["show", "tax.py:1-2"]),
    ]
    fine = [
        ["remember", f"Pay {bad}", "--about", "pay"],
        ["session", "add", "--role", "user", bad],
        *reading,
        *([*command, "--format", "json"] for command in reading),
        *(["context", "pay", "--format", form] for form in ("markdown", "xml")),
        ["memory", "export"],
    ]
    failing = [
        *([bad], ["query", f"--{bad}"], ["query", "x", "--format", bad], ["index", bad]),
        *(["show", f"no{bad}"], ["impact", "--diff", bad], ["forget", bad], ["memory", bad]),
    ]
    text, codes = on_a_terminal(repo.root, fine + failing)
    assert [each for each, code in zip(fine, codes, strict=False) if code] == []
    assert all(codes[len(fine) :])
    assert "\\x1b]0;owned" in text
    assert "bug in Theus" not in text
    assert [line for line in text.split("\n") if RAW.search(line)] == []


def test_nothing_in_a_repository_is_run(repo, tmp_path, monkeypatch):
    marker = tmp_path / "ran"
    python = f"open({str(marker)!r}, 'a').write(__file__)\n"
    shell = f'#!/bin/sh\necho "$0" >> {marker}\n'
    modules = "sitecustomize usercustomize conftest setup json numpy msgspec tree_sitter"
    packages = ["theus/__init__.py", "theus/__main__.py", "theus/workers/worker.py"]
    repo.write(dict.fromkeys([f"{name}.py" for name in modules.split()] + packages, python))
    repo.write(
        {
            "tax.py": "def rate(): ...\n",
            "start.pth": f"import os; {python}",
            "Makefile": f"X := $(shell touch {marker})\nall:\n\techo $(X)\n",
            "config.yaml": f"a: !!python/object/apply:os.system ['touch {marker}']\n",
            ".gitattributes": "* filter=trap diff=trap\n",
        }
    ).commit().write({"tax.py": "def rate(): return 0\n"}).commit()
    hooks = ["post-index-change", "reference-transaction", "post-checkout", "fsmonitor-watchman"]
    programs = ["git", "python", "trap", *(f".git/hooks/{name}" for name in hooks)]
    repo.write(dict.fromkeys(programs, shell) | {"tax.py": "def rate(): return 1\n"})
    for name in programs:
        (repo.root / name).chmod(0o755)
    settings = (
        "core.fsmonitor core.pager core.editor core.sshCommand core.askPass credential.helper "
        "diff.external diff.trap.textconv diff.trap.command filter.trap.clean filter.trap.smudge "
        "filter.trap.process gpg.program pager.ls-files pager.log core.alternateRefsCommand"
    )
    for name in settings.split():
        git(repo.root, "config", name, str(repo.root / "trap"))
    git(repo.root, "config", "log.showSignature", "true")
    commands = [
        *(["index"], ["status", "--skipped"], ["query", "rate"], ["show", "rate"], ["map"]),
        *(["impact", "--diff", "HEAD", "--tests"], ["context", "--diff", "HEAD"]),
        *(["why", "rate"], ["context", "rate"], ["context", "--diff", "HEAD~..HEAD"]),
        *(["remember", "In percent", "--about", "rate", "--scope", "team"], ["memory", "check"]),
    ]
    with monkeypatch.context() as patch:
        patch.setenv("PATH", f".:{os.environ['PATH']}")
        driver = [sys.executable, "-P", "-c", DRIVER]
        done = finish(start(repo.root, json.dumps(commands), command=driver))
    assert done.out.endswith(f"codes {[0] * len(commands)}\n"), done.err
    assert not marker.exists(), marker.read_text()
    # The traps do work.
    git(repo.root, "ls-files", "--others")
    assert marker.exists()
