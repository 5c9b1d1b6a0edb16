"""Which folder is the project, and where Theus keeps what it knows of it.

Invariant: one folder has one spelling, and so one store, however it was reached.
"""

import os
import unicodedata
from collections.abc import Iterator

import xxhash

from theus.errors import TheusError

REPOSITORY_FOLDER = ".theus"


def config_dir() -> str:
    named = os.environ.get("THEUS_CONFIG_DIR") or os.path.join("~", ".theus")
    folder = os.path.expanduser(named)
    if folder.startswith(("~/", "~\\")):
        raise TheusError("There is no home folder to keep the index in. Set THEUS_CONFIG_DIR.")
    if not os.path.isabs(folder):
        folder = os.path.join(_current_folder(), folder)
    return os.path.normpath(folder)


def project_hash(root: str | os.PathLike[str]) -> str:
    """`root` is spelled as `find_root` returns it."""
    return xxhash.xxh3_64_hexdigest(os.fsencode(root))


def store_folder(root: str | os.PathLike[str]) -> str:
    return os.path.join(config_dir(), "knowledge", project_hash(root))


def find_root(named: str | os.PathLike[str] | None = None) -> str:
    """The project's folder: absolute, without symlinks, in its on-disk letter case."""
    if named is not None:
        return _named_root(os.fspath(named))
    current = _canonical(_current_folder())
    home = _canonical(os.path.expanduser("~"))
    *below_top, _ = upward(current)
    candidates = [folder for folder in below_top if folder != home]
    for is_root in (holds_git, _is_known):
        for folder in candidates:
            if is_root(folder):
                return folder
    if current not in candidates:
        what = "your home folder" if current == home else "the root of the file system"
        raise TheusError(
            f"{current} is {what}, which Theus indexes only when asked to. "
            "Change to a project's folder, or name a folder with --root."
        )
    return current


def is_too_wide(folder: str) -> bool:
    """Whether it is the home folder or the top of a file system, which are no projects."""
    return folder in (_canonical(os.path.expanduser("~")), os.path.dirname(folder))


def make_private_folder(path: str | os.PathLike[str]) -> None:
    """Create `path`. Each missing level gets mode 0700; `os.makedirs` sets only the last."""
    folder = os.path.abspath(path)
    if os.path.isdir(folder):
        return
    if (parent := os.path.dirname(folder)) != folder:
        make_private_folder(parent)
    try:
        os.mkdir(folder, 0o700)
    except FileExistsError:
        if not os.path.isdir(folder):
            raise


def upward(folder: str) -> Iterator[str]:
    """An absolute folder, then each folder above it."""
    yield folder
    while (parent := os.path.dirname(folder)) != folder:
        yield (folder := parent)


def _named_root(named: str) -> str:
    if not named or "\0" in named:
        raise TheusError(f"{named!r} is not a folder's name. Name the project's folder.")
    # A shell leaves the `~` of `--root=~/code` alone.
    path = named if os.path.lexists(named) else os.path.expanduser(named)
    try:
        os.scandir(path).close()
    except FileNotFoundError:
        raise TheusError(f"The folder {named} does not exist. Check its spelling.") from None
    except NotADirectoryError:
        raise TheusError(f"{named} is not a folder. Name the project's folder.") from None
    except OSError as error:
        raise TheusError(
            f"Cannot read the folder {named}: {error.strerror}. Name one that you can read."
        ) from None
    return _canonical(path if os.path.isabs(path) else os.path.join(_current_folder(), path))


def _current_folder() -> str:
    try:
        return os.getcwd()
    except OSError:
        raise TheusError("The current folder no longer exists. Change to another.") from None


def holds_git(folder: str) -> bool:
    return os.path.exists(os.path.join(folder, ".git"))


def _is_known(folder: str) -> bool:
    places = (
        store_folder(folder),
        os.path.join(config_dir(), "memory", "projects", project_hash(folder)),
        os.path.join(folder, REPOSITORY_FOLDER, "memory"),
    )
    return any(map(os.path.isdir, places))


def _canonical(path: str) -> str:
    return _in_disk_case(os.path.realpath(path))


def _in_disk_case(path: str) -> str:
    """On macOS `realpath` keeps the case and Unicode form that were typed."""
    parent, name = os.path.split(path)
    if not name:
        return path
    parent = _in_disk_case(parent)
    if not name.isascii() or os.path.lexists(os.path.join(parent, name.swapcase())):
        name = _listed_name(parent, name)
    return os.path.join(parent, name)


def _listed_name(parent: str, name: str) -> str:
    try:
        listed = os.listdir(parent)
    except OSError:
        return name
    if name in listed:
        return name
    return next((other for other in listed if _folded(other) == _folded(name)), name)


def _folded(name: str) -> str:
    return unicodedata.normalize("NFD", name).casefold()
