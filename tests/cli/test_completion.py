"""Completion: what is offered, and what each real shell makes of it when Tab is pressed."""

import json
import os
import shlex
import shutil
import sys
from pathlib import Path

import pexpect
import pytest

from tests.cli import reference
from theus import Project
from theus.config.folders import store_folder

ODD = 'odd $(touch ran) `touch ran` {a,b};it\'s "x"!*#~é.py'
API = """\
from fastapi import FastAPI
app = FastAPI()

class Cart:
    def total(self): ...

@app.get("/carts/{id}")
def read_cart(id): ...
"""


@pytest.fixture
def project(shop):
    shop.write({"api.py": API, "schema.sql": "CREATE TABLE carts (id int);\n"})
    if os.name != "nt":
        shop.write({ODD: "x = 1\n", "quote'": "x\n", "bell\a.py": "y = 1\n", "tab\t.py": "z = 1\n"})
    project = Project(shop.root)
    project.index()
    return project


@pytest.fixture
def offered(theus):
    def ask(line, after=""):
        code, output, errors = theus("completion", "fish", "--offers", f"theus {line}", after, "")
        assert (code, errors) == (0, "")
        return [row.partition("\t")[0] for row in output.splitlines()[1:]]

    return ask


def test_what_is_offered(project, theus, offered):
    note = theus("remember", "Prices are in cents")[1].strip()
    session = theus("session", "add", "--role", "user", "Why?")[1].strip()
    expected = {
        "call": ["callers", "callees"],
        "memory c": ["check", "confirm"],
        "query --form": ["--format"],
        "query --format m": ["markdown"],
        "query --format=x": ["--format=xml"],
        "query --lang pyt": ["python"],
        "query --path sh": ["shop/"],
        "query --path Ca": [],
        "path total vat": ["vat_rate"],
        "impact total VAT_": ["vat_rate"],
        "show table:": ["table:carts"],
        "show /ca": ["/carts/{id}"],
        "impact 'it\\'s' \"it's\" 'vat": ["vat_rate"],
        "show bell": [],
        "show tab": [],
        "remember text --about Cart.": ["Cart.total"],
        "remember text --replaces ": [note],
        "forget ": [note],
        "memory edit ru": ["rules"],
        f"memory edit {note[:6]}": [note],
        "session show ": [session],
        "session add --role a": ["assistant"],
        "nonsense x": [],
        "show --root nowhere va": [],
    }
    assert {line: offered(line) for line in expected} == expected

    # Each NAME, of whatever command.
    for context in reference.contexts():
        context.obj = project.root
        for parameter in context.command.params:
            is_code = parameter.name != "languages" and context.info_name != "install"
            if "NAME" in parameter.make_metavar(context) and is_code:
                offers = [item.value for item in parameter.shell_complete(context, "vat")]
                assert offers == ["vat_rate"], (context.command_path, parameter.name)


def test_root_counts_wherever_it_stands(project, theus, offered, monkeypatch, private_home):
    note = theus("remember", "Prices are in cents")[1].strip()
    monkeypatch.chdir(private_home)
    monkeypatch.setenv("SHOP", project.root)
    root = shlex.quote(project.root)
    assert offered("show vat") == []
    assert offered(f"show --root {root} vat") == offered("show --root=$SHOP vat") == ["vat_rate"]
    assert offered("show vat", after=f" --root {root}") == ["vat_rate"]
    assert offered(f"memory --root {root} show ") == [note]


def test_no_index_is_built_or_refreshed(shop, theus, offered):
    assert offered("show vat") == offered("forget ") == offered("session show ") == []
    assert not os.path.exists(os.environ["THEUS_CONFIG_DIR"])
    theus("index")
    shop.write({"shop/tax.py": "def vat_band(): ...\n"})
    assert offered("show vat") == ["vat_rate"]
    next(Path(store_folder(Project().root)).glob("cache-*.db")).write_bytes(b"damaged")
    assert offered("show vat") == []


def test_a_long_list_keeps_its_last_name(shop, theus, offered):
    shop.write({"many.py": "".join(f"def na_{n}(): ...\n" for n in range(1001)) + "def nz(): ..."})
    theus("index")
    names = offered("show n")
    assert (len(names), names[-1]) == (1000, "nz")


PROMPT = "ready>"
SHELLS = {
    "bash": (["--norc", "--noprofile"], 'eval "$(theus completion bash)"'),
    "zsh": (["-f"], 'autoload -Uz compinit; compinit -uD; eval "$(theus completion zsh)"'),
    "fish": (
        [
            "-N",
            "-C",
            f"set fish_autosuggestion_enabled 0; function fish_prompt; echo '{PROMPT}'; end",
        ],
        "theus completion fish | source",
    ),
}
# The keys after `theus`, and the arguments that the command then gets.
KEYS = {
    "path api.py::Cart.t\t od\t": ["path", "api.py::Cart.total", ODD],
    "memory confirm \t --about=route:GET\\ /c\t": [
        *("memory", "confirm", "NOTE", "--about=route:GET /carts/{id}")
    ],
    "memory import sche\t": ["memory", "import", "schema.sql"],
}
# The other shells do their own quoting.
BASH_KEYS = {"impact 'od\t \"od\t 'quo\t SH\t": ["impact", ODD, ODD, "quote'", "shop/"]}


@pytest.mark.skipif(os.name == "nt", reason="needs a pseudo-terminal")
@pytest.mark.parametrize("shell", SHELLS)
def test_tab_in_a_real_shell(shell, project, tmp_path):
    if not shutil.which(shell):
        pytest.skip(f"{shell} is not installed")
    note = project.remember("Prices: $(touch ran) in cents").note.id
    program = tmp_path / "bin" / "theus"
    program.parent.mkdir()
    python, show = (
        shlex.quote(sys.executable),
        "import json, sys; print('got', json.dumps(sys.argv))",
    )
    program.write_text(
        f'#!/bin/sh\n[ "$1" = completion ] && exec {python} -P -m theus "$@"\n'
        f'exec {python} -I -S -c "{show}" "$@"\n'
    )
    program.chmod(0o755)
    flags, setup = SHELLS[shell]
    path = f"{program.parent}{os.pathsep}{os.environ['PATH']}"
    env = os.environ | {"PATH": path, "TERM": "xterm", "LC_ALL": "C.UTF-8", "INPUTRC": os.devnull}
    env["PS1"] = PROMPT
    child = pexpect.spawn(shell, flags, cwd=project.root, env=env, encoding="utf-8", timeout=60)
    child.delaybeforesend = None

    def arguments_after(keys):
        child.expect_exact(PROMPT)
        child.send(keys + "\r")
        child.expect(r"got (\[.*\])\r\n")
        return json.loads(child.match[1])[1:]

    try:
        arguments_after(f"{setup}; theus")
        for keys, expected in (KEYS | (BASH_KEYS if shell == "bash" else {})).items():
            assert arguments_after(f"theus {keys}") == [
                each.replace("NOTE", note) for each in expected
            ]
    finally:
        child.close(force=True)
    assert not os.path.exists(os.path.join(project.root, "ran"))
