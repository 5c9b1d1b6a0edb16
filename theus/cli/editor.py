"""Open a file in the user's editor.

Invariant: the file's name is one argument and never passes through a shell.
"""

import os
import shlex
import shutil
import signal
import subprocess

from theus.errors import TheusError

_DEFAULTS = ("notepad",) if os.name == "nt" else ("editor", "nano", "vim", "vi")
_IN_TERMINAL = frozenset(("editor", "nano", "pico", "micro", "vi", "vim", "nvim", "hx", "joe"))
_WAY_OUT = 'Set $VISUAL or $EDITOR to your editor, such as "nano" or "code --wait".'


def needs_terminal() -> bool:
    """False if the user chose an editor that may have a window of its own."""
    return not _named() or os.path.basename(editor_command()[0]) in _IN_TERMINAL


def editor_command() -> list[str]:
    """`$VISUAL`, else `$EDITOR`, else the first common editor that is installed."""
    if not (named := _named()):
        if found := next(filter(None, map(shutil.which, _DEFAULTS)), None):
            return [found]
        raise TheusError(f"No editor was found. {_WAY_OUT}")
    # A program's path may hold spaces and no quotes.
    program, *arguments = [named] if shutil.which(named) else _split(named)
    if (found := shutil.which(os.path.expanduser(os.path.expandvars(program)))) is None:
        raise TheusError(f"The editor {program!r} was not found. {_WAY_OUT}")
    return [found, *arguments]


def edit(command: list[str], path: str) -> None:
    """Return when the editor has ended."""
    # Ctrl-C is the editor's. A handler, unlike SIG_IGN, is not inherited.
    previous = signal.signal(signal.SIGINT, lambda *_: None)
    try:
        code = subprocess.call([*command, path])
    finally:
        signal.signal(signal.SIGINT, previous)
    if code:
        name = os.path.basename(command[0])
        raise TheusError(f"The editor {name} ended with code {code}. What it saved is in {path}.")


def _named() -> str:
    return os.environ.get("VISUAL", "").strip() or os.environ.get("EDITOR", "").strip()


def _split(named: str) -> list[str]:
    try:
        if os.name == "nt":
            return [word.strip('"') for word in shlex.split(named, posix=False)]
        return shlex.split(named)
    except ValueError as error:
        raise TheusError(f"The editor {named!r} cannot be read: {error}. {_WAY_OUT}") from None
