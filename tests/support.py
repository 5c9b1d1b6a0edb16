"""Helpers for tests: real folders, real git repositories and the real command."""

import json
import os
import subprocess
import sys
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parent.parent
FIXTURES = CHECKOUT / "fixtures"


def write_files(root, files):
    """Write `{path: text or bytes}` under `root`, byte for byte."""
    for name, content in files.items():
        path = Path(root, name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())


def git(root, *arguments):
    identity = ["-c", "user.name=Test", "-c", "user.email=test@example.test"]
    command = ["git", *identity, "-C", str(root), *arguments]
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


class Repo:
    """A folder of files, and `theus` run inside it."""

    def __init__(self, root):
        self.root = Path(root)
        self.root.mkdir(parents=True, exist_ok=True)

    def write(self, files):
        write_files(self.root, files)
        return self

    def commit(self, message="change"):
        if not (self.root / ".git").exists():
            git(self.root, "init", "-q")
        git(self.root, "add", "-A")
        git(self.root, "commit", "-q", "--allow-empty", "-m", message)
        return self

    def run(self, *arguments, stdin="", env=None):
        return subprocess.run(
            [sys.executable, "-P", "-m", "theus", *arguments],
            cwd=self.root,
            env=os.environ | (env or {}),
            input=stdin,
            capture_output=True,
            encoding="utf-8",
            timeout=120,
        )

    def json(self, verb, *arguments, **options):
        done = self.run(*verb.split(), "--format", "json", *arguments, **options)
        assert done.returncode in (0, 1), done.stderr
        return json.loads(done.stdout)

    def graph(self):
        """Index the folder in this process, and return `graph.json`."""
        from theus import Project

        store = Project(self.root).index().store
        return json.loads(Path(store, "graph.json").read_bytes())
