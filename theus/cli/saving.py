"""Write the file that `--output` names.

Invariant: a failure leaves the old file whole, and a link, a device or a pipe is never replaced.
"""

import os
import stat

from theus.config.files import atomic_write
from theus.errors import TheusError


def check_destination(path: str) -> None:
    """Fail now, rather than after the work."""
    if os.path.isdir(path) or not os.path.basename(path):
        raise TheusError(f"--output {path!r} is not the name of a file. Give one.")
    if not os.path.isdir(folder := os.path.dirname(path) or os.curdir):
        raise TheusError(f"Cannot write {path}: there is no folder {folder}. Create it first.")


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
