"""The ignore files that apply in a folder.

Invariant: each applies below its own folder alone, and a deeper one outranks those above it.
"""

import errno
import os
from typing import TYPE_CHECKING, NamedTuple

from theus.source.disk import read_bytes

if TYPE_CHECKING:
    from theus.source.patterns import IgnoreFile

_MAX_BYTES = 1 << 20


class Rules(NamedTuple):
    """Pairs of an ignore file and the length of its folder's absolute path, deepest first."""

    files: tuple[tuple["IgnoreFile", int], ...] = ()

    def plus(self, folder: str, file: str) -> "Rules":
        """These rules and those of `file`, which apply in `folder`. Raises OSError."""
        try:
            data = read_bytes(*os.path.split(file), _MAX_BYTES)
        except (FileNotFoundError, NotADirectoryError):
            return self
        except OSError as error:
            if error.errno in (errno.ELOOP, errno.EINVAL):  # Git takes no rules from these either.
                return self
            raise
        if data is None:
            raise OSError(errno.EFBIG, "too large for an ignore file")
        from theus.source.patterns import IgnoreFile

        return Rules(((IgnoreFile(data), len(folder.rstrip("/")) + 1), *self.files))

    def excludes(self, location: str) -> bool | None:
        """The verdict on an absolute path, or None. A folder's path ends in `/`."""
        for file, start in self.files:
            if (verdict := file.excludes(location[start:])) is not None:
                return verdict
        return None
