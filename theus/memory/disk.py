"""Read and write note files.

Invariant: writers take turns, under one lock outside any repository. A file is replaced in one
step, and a change to several files starts only when the disk holds all their new bytes.
"""

import os
import stat
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress

import msgspec

from theus.config.files import atomic_write, remove_leftovers, replace_file, sync_folder
from theus.config.folders import make_private_folder
from theus.config.locks import locked
from theus.errors import TheusError
from theus.memory.notes import NoteFile
from theus.memory.places import memory_folder
from theus.model.paths import from_disk

ROOT_RECORD = "project.json"


@contextmanager
def writing() -> Iterator[None]:
    folder = memory_folder()
    try:
        make_private_folder(folder)
        with locked(os.path.join(folder, ".lock")):
            yield
    except OSError as error:
        where = f" in {os.path.dirname(error.filename)}" if isinstance(error.filename, str) else ""
        raise TheusError(
            f"Cannot write notes{where}: {error.strerror}. "
            "Check the disk's free space and the permissions, then try again."
        ) from None


def read_file(path: str) -> bytes | None:
    try:
        with open(path, "rb") as file:
            return file.read()
    except FileNotFoundError:
        return None


def record_root(folder: str, root: str) -> None:
    make_private_folder(folder)
    if not os.path.exists(path := os.path.join(folder, ROOT_RECORD)):
        with atomic_write(path, durable=True) as file:
            file.write(msgspec.json.encode({"format": 1, "root": from_disk(root)}) + b"\n")


def write_files(
    changes: Mapping[NoteFile, bytes], check: Callable[[], None] = lambda: None
) -> None:
    """Give each file its bytes, the first file first. Call it inside `writing`.

    `check` is called at the last moment, when all that is slow has been done.
    """
    # The link stays a link when a user's file points into their dotfiles.
    targets = [(os.path.realpath(file.path), file.private, data) for file, data in changes.items()]
    for path, private, _ in targets:
        if os.path.exists(path) and not os.access(path, os.W_OK):
            raise TheusError(f"{path} is read-only. Make it writable, then try again.")
        if private:
            make_private_folder(os.path.dirname(path))
        else:
            os.makedirs(os.path.dirname(path), exist_ok=True)
    folders = {os.path.dirname(path) for path, _, _ in targets}
    try:
        staged = {}
        for path, private, data in targets:
            # Named as a leftover, which it becomes if the process is killed.
            staged[path] = os.path.join(os.path.dirname(path), f".theus-{os.urandom(8).hex()}.tmp")
            _write(staged[path], data, like=path, private=private)
        check()
        for path, temporary in staged.items():
            replace_file(temporary, path)
        for folder in folders:
            sync_folder(folder)
    finally:
        for folder in folders:
            with suppress(OSError):
                remove_leftovers(folder)


def _write(path: str, data: bytes, *, like: str, private: bool) -> None:
    with atomic_write(path, 0o600 if private else 0o666, durable=True) as file:
        file.write(data)
        if os.path.exists(like):
            # Some file systems have no modes to set.
            with suppress(OSError):
                os.chmod(file.name, stat.S_IMODE(os.stat(like).st_mode))
