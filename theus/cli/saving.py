"""Write the file that `--output` names.

Invariant: a failure leaves the old file whole. A link, a device or a pipe is never replaced, nor
the user's work unless they insist.
"""

import os
import re
import stat
from contextlib import suppress
from pathlib import Path

from theus.config.files import atomic_write
from theus.config.folders import REPOSITORY_FOLDER, config_dir, find_root
from theus.errors import TheusError

_HEAD_BYTES = 4096


def check_destination(path: str, root: str | None, own: re.Pattern[bytes], force: bool) -> None:
    """Fail now, rather than after the work. An earlier output of the command starts as `own`."""
    if os.path.isdir(path) or not os.path.basename(path):
        raise TheusError(f"--output {path!r} is not the name of a file. Give one.")
    if not os.path.isdir(folder := os.path.dirname(path) or os.curdir):
        raise TheusError(f"Cannot write {path}: there is no folder {folder}. Create it first.")
    if force or not os.path.isfile(path) or not (keeper := _keeper(os.path.realpath(path), root)):
        return
    with open(path, "rb") as file:
        # Git may have changed its newlines.
        if not own.match(file.read(_HEAD_BYTES).replace(b"\r\n", b"\n")):
            raise TheusError(
                f"{keeper} {path}, and this command did not write it. "
                "Give --output another name, or --force to replace it."
            )


def _keeper(path: str, root: str | None) -> str:
    """Who counts the file as the user's work, if anyone does."""
    from theus.source.git import GitUnavailableError, run_git
    from theus.source.walk import walk

    folder, name = os.path.split(path)
    with suppress(GitUnavailableError):
        if run_git(folder, "ls-files", "--", f":(literal,icase){name}").output:
            return "Git tracks"
    # An empty file holds no work, and is what `mktemp` makes.
    if not os.path.getsize(path):
        return ""
    top = find_root(root)
    notes = os.path.join(top, REPOSITORY_FOLDER), os.path.join(config_dir(), "memory")
    if any(Path(path).is_relative_to(os.path.realpath(each)) for each in notes):
        return "Theus indexes"
    if not Path(path).is_relative_to(top):
        return ""
    # macOS and Windows find a file under any letter case.
    place = Path(path).relative_to(top).as_posix().casefold()
    return "Theus indexes" if place in map(str.casefold, walk(top, [config_dir()]).files) else ""


def save(path: str, data: bytes, *, private: bool) -> None:
    """A `private` file is its owner's alone. Any other is no more open than the one it replaces."""
    try:
        if os.path.exists(path) and not os.path.isfile(path):
            with open(path, "wb") as stream:
                stream.write(data)
            return
        usual = stat.S_IMODE(os.stat(path).st_mode) if os.path.exists(path) else 0o666
        with atomic_write(os.path.realpath(path), 0o600 if private else usual) as file:
            file.write(data)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise TheusError(
            f"Cannot write {path}: {error.strerror}. Check permissions and free space, then retry."
        ) from None
