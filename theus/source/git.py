"""The one way that Theus runs git.

Invariant: git runs no program that a repository names, opens no connection and takes no
repository from the environment. That holds for commands that read the index and objects
(`ls-files`, `ls-tree`, `cat-file`, `rev-parse`) and for `grep`. Never run `diff` or `status`: they
run filters.
"""

import os
from typing import NamedTuple

from theus.config.folders import upward
from theus.errors import TheusError

# A crafted repository can make git wait on a named pipe for ever.
_TIMEOUT_SECONDS = 60
_KEPT_VARIABLES = ("GIT_CONFIG_", "GIT_CEILING_DIRECTORIES", "GIT_EXEC_PATH")
_SET_VARIABLES = {
    "GIT_ALLOW_PROTOCOL": "",
    "GIT_NO_LAZY_FETCH": "1",
    "GIT_OPTIONAL_LOCKS": "0",
    "GIT_TERMINAL_PROMPT": "0",
    "LC_ALL": "C",
}


class GitUnavailableError(TheusError):
    """Git could not be started, or did not finish."""


class GitResult(NamedTuple):
    code: int
    output: bytes
    errors: bytes


def run_git(folder: str, *arguments: str, stdin: bytes = b"") -> GitResult:
    """Run git in `folder`. An exit code other than 0 is for the caller to judge."""
    import subprocess

    command = [_program(), "--no-pager", "-c", "core.fsmonitor=", "-C", folder, *arguments]
    inherited = {
        name: value
        for name, value in os.environ.items()
        if not name.startswith("GIT_") or name.startswith(_KEPT_VARIABLES)
    }
    try:
        done = subprocess.run(
            command,
            input=stdin,
            capture_output=True,
            env=inherited | _SET_VARIABLES,
            timeout=_TIMEOUT_SECONDS,
            check=False,
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        raise GitUnavailableError(
            f"Git failed in {folder}: {error}. Check that `git ls-files` works there."
        ) from error
    return GitResult(done.returncode, done.stdout, done.stderr)


def _program() -> str:
    name = "git.exe" if os.name == "nt" else "git"
    for folder in os.get_exec_path():
        path = os.path.join(folder, name)
        # A relative entry in PATH would find a `git` that the repository supplies.
        if os.path.isabs(folder) and os.path.isfile(path) and os.access(path, os.X_OK):
            return path
    raise GitUnavailableError("Git was not found. Install it, or add its folder to PATH.")


def checkout_top(folder: str) -> str | None:
    """The nearest folder at or above `folder` that holds `.git`."""
    return next((top for top in upward(folder) if os.path.lexists(f"{top}/.git")), None)


def common_folder(top: str) -> str:
    """The `.git` folder that all worktrees of the checkout at `top` share."""
    folder = os.path.join(top, ".git")
    if target := _pointer(folder).removeprefix("gitdir: "):
        folder = os.path.join(top, target)
    return os.path.realpath(os.path.join(folder, _pointer(os.path.join(folder, "commondir"))))


def other_worktrees(top: str) -> list[str]:
    """The tops of the other checkouts that share a `.git` folder with this one."""
    common = common_folder(top)
    linked = os.path.join(common, "worktrees")
    try:
        homes = [os.path.join(linked, name) for name in sorted(os.listdir(linked))]
    except OSError:
        return []
    links = [common, *(os.path.join(home, _pointer(f"{home}/gitdir")) for home in homes)]
    tops = (os.path.realpath(os.path.dirname(link)) for link in links)
    return [other for other in tops if other != top and common_folder(other) == common]


def _pointer(path: str) -> str:
    if not os.path.isfile(path):
        return ""
    try:
        with open(path, "rb") as file:
            return os.fsdecode(file.readline(4096).strip().replace(b"\0", b""))
    except (OSError, UnicodeError):
        return ""
