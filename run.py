#!/usr/bin/env python3
"""Set up .venv beside this file if need be, then run Theus or its checks.

  python3 run.py query "how are users saved"   any theus command, in the current folder
  python3 run.py test [PYTEST ARGUMENTS]       the tests
  python3 run.py lint                          ruff, mypy and import-linter
  python3 run.py docs                          write docs/commands.md from the help

Needs only the standard library, and starts on a Python that is too old for Theus itself.
"""

import hashlib
import os
import shutil
import subprocess
import sys
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parent
VENV = CHECKOUT / ".venv"
PYTHON = str(VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python"))
STAMP = VENV / "theus-installed"
IS_RECENT = "import sys; sys.exit(sys.version_info < (3, 11))"
LINTERS = (
    ("-m", "ruff", "check"),
    ("-m", "ruff", "format", "--check"),
    ("-m", "mypy"),
    # The lint-imports script would keep the old path of a checkout that has moved.
    ("-c", "from importlinter.cli import lint_imports_command; lint_imports_command()"),
)


def main(arguments):
    task, rest = "".join(arguments[:1]), arguments[1:]
    if not arguments:
        print(__doc__, file=sys.stderr)
        return 2
    if task == "test":
        set_up("test")
        return in_checkout("-m", "pytest", *(rest or ["-n", "auto"]))
    if task == "lint":
        set_up("lint")
        return int(any([in_checkout(*linter) for linter in LINTERS]))  # noqa: C419 - run them all
    set_up()
    if task == "docs":
        return in_checkout("-m", "tests.cli.reference")
    # -P keeps the current folder, which may be any repository, off the import path.
    command = [PYTHON, "-P", "-m", "theus", *arguments]
    if os.name == "nt":
        return subprocess.call(command)
    return os.execv(PYTHON, command)


def in_checkout(*arguments):
    return subprocess.call([PYTHON, *arguments], cwd=CHECKOUT)


def set_up(*extras):
    """Install only when the dependencies, the extras or the checkout's place have changed."""
    manifest = (CHECKOUT / "pyproject.toml").read_bytes()
    wanted = {hashlib.sha256(os.fsencode(CHECKOUT) + manifest).hexdigest(), *extras}
    installed = set(STAMP.read_text().split()) if STAMP.exists() else set()
    if wanted <= installed and os.path.exists(PYTHON):
        return
    print(f"Setting up {VENV} ...", file=sys.stderr, flush=True)
    if not (succeeds(PYTHON, "-c", IS_RECENT) and succeeds(PYTHON, "-c", "import pip")):
        create_venv()
        installed = set()
    target = f".[{','.join(extras)}]" if extras else "."
    step(
        [PYTHON, "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "-e", target],
        "pip could not install the dependencies. Check its message above, then run this again.",
    )
    is_same_manifest = wanted - set(extras) <= installed
    STAMP.write_text(" ".join(sorted(wanted | installed if is_same_manifest else wanted)))


def create_venv():
    if VENV.is_dir() and any(VENV.iterdir()) and not (VENV / "pyvenv.cfg").exists():
        fail(f"{VENV} is not a virtual environment. Move it away, then run this again.")
    step(
        [recent_python(), "-m", "venv", "--clear", str(VENV)],
        f"Cannot create {VENV}. On Debian or Ubuntu, install the python3-venv package.",
    )


def recent_python():
    others = (shutil.which(f"python3.{minor}") for minor in range(11, 20))
    for python in (sys.executable, *filter(None, others)):
        if succeeds(python, "-c", IS_RECENT):
            return python
    return fail(f"Theus needs Python 3.11 or later, and this is {sys.version.split()[0]}.")


def succeeds(*command):
    nowhere = subprocess.DEVNULL
    try:
        return not subprocess.call(
            command, cwd=CHECKOUT, stdin=nowhere, stdout=nowhere, stderr=nowhere
        )
    except OSError:
        return False


def step(command, advice):
    # Standard input and output belong to the command that follows.
    if subprocess.call(command, cwd=CHECKOUT, stdin=subprocess.DEVNULL, stdout=sys.stderr):
        fail(advice)


def fail(message):
    print(f"Error: {message}", file=sys.stderr)
    sys.exit(2)


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
