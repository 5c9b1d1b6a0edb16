"""Run the real command in this process, or in one of its own that a test may stop."""

import io
import json
import os
import subprocess
import sys
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path
from typing import NamedTuple

import pytest

from theus.cli import group
from theus.config.folders import find_root, store_folder

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals and files")

COMMAND = [sys.executable, "-P", "-m", "theus"]


class Done(NamedTuple):
    code: int
    out: str
    err: str


def theus(root, *arguments):
    """In this process, which saves the time that starting one takes."""
    out, err = io.StringIO(), io.StringIO()
    with redirect_stdout(out), redirect_stderr(err):
        code = group.run([*arguments, "--root", str(root)])
    assert "bug in Theus" not in err.getvalue(), err.getvalue()
    return Done(code, out.getvalue(), err.getvalue())


def start(root, *arguments, command=COMMAND):
    """In a process group of its own, as a shell would start it."""
    return subprocess.Popen(
        [*command, *map(str, arguments)],
        cwd=root,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        encoding="utf-8",
        start_new_session=True,
    )


def finish(process):
    out, err = process.communicate(timeout=120)
    return Done(process.returncode, out, err)


def store_of(root):
    return Path(store_folder(find_root(root)))


def exported(root):
    return [(store_of(root) / name).read_bytes() for name in ("graph.json", "embeddings.json")]


def strays(root):
    """What the store holds beside its five files."""
    store = store_of(root)
    cache = json.loads((store / "store.json").read_bytes())["cache"]
    return set(os.listdir(store)) - {"graph.json", "embeddings.json", "store.json", "lock", cache}
