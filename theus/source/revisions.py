"""Which files differ between a git revision and the work tree.

Invariant: git only names and hands over objects. The comparison is made here, so none of a
repository's filters runs, and line endings alone are never a difference.
"""

import hashlib
import os
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from theus.errors import TheusError
from theus.model.paths import from_disk, to_disk
from theus.source.disk import read_bytes
from theus.source.git import run_git
from theus.source.reading import source_from_bytes

_LINK, _SUBMODULE = "120000", "160000"
# A larger file is compared by its size alone.
_MOST_BYTES = 64 << 20
_LFS_POINTER_BYTES = 1024
_BLOBS_AT_ONCE = 200


class ChangedFile(NamedTuple):
    """A side's text is "" where the file does not exist, and None where it is not readable text."""

    path: str
    old: str | None
    new: str | None
    existed: bool = True
    exists: bool = True


class _Entry(NamedTuple):
    mode: str
    object: str
    size: int


def changed_files(
    root: str, revision: str, listed: Iterable[str], max_bytes: int
) -> list[ChangedFile]:
    """In path order. Those of the `listed` paths that the revision lacks count as added."""
    return sorted(_compare(root, _commit_of(root, revision), set(listed), max_bytes))


def _commit_of(root: str, revision: str) -> str | None:
    """None stands for the empty start of a repository with no commit."""
    if (inside := run_git(root, "rev-parse", "--git-dir")).code:
        cause = inside.errors.decode(errors="replace").partition("\n")[0].removeprefix("fatal: ")
        raise TheusError(f"--diff needs git, which says: {cause}. Name the changed code instead.")
    is_top = os.path.lexists(f"{root}/.git")
    if not is_top and not run_git(root, "check-ignore", "-q", "--no-index", ".").code:
        raise TheusError(
            f"Git ignores {root}, so it has no history. Name the changed code instead."
        )
    left, dots, right = revision.partition("...")
    if not dots and ".." in revision:
        left, dots, right = revision.partition("..")
    head = _verified(root, "HEAD")
    if head is None and revision in ("HEAD", "@"):
        return None
    commit = _verified(root, left or "HEAD") if revision else None
    if commit is None:
        raise TheusError(
            f'Git knows no commit "{left}" here. Give a branch, tag or hash, and fetch it first '
            "if this is a shallow clone."
        )
    if right and (head is None or _verified(root, right) != head):
        raise TheusError(
            f'A diff ends at the work tree, and "{right}" is not checked out. '
            f"Check it out, then use --diff {left}{'...' if dots == '...' else ''}"
        )
    if dots != "...":
        return commit
    base = run_git(root, "merge-base", commit, head or commit)
    if base.code:
        raise TheusError(f'"{left}" and HEAD share no commit. In a shallow clone, fetch more.')
    return base.output.decode().strip()


def _verified(root: str, name: str) -> str | None:
    if "\0" in name:
        return None
    # In two steps, since a suffix would become part of a `:/message` search.
    for suffix in ("", "^{commit}"):
        found = run_git(root, "rev-parse", "--verify", "-q", "--end-of-options", name + suffix)
        name = found.output.decode(errors="replace").strip()
        if found.code or not name.isalnum():
            return None
    return name


def _compare(
    root: str, commit: str | None, listed: set[str], max_bytes: int
) -> Iterator[ChangedFile]:
    entries = _entries(root, commit) if commit else {}
    flags = os.fsdecode(_output(root, "ls-files", "-z", "-t")).split("\0")
    sparse = {from_disk(line[2:]) for line in flags if line.startswith("S ")}
    suspects = []
    for path, entry in entries.items():
        if entry.mode == _SUBMODULE:
            inner = {each for each in listed if each.startswith(f"{path}/")}
            listed -= inner
            yield from _in_submodule(root, path, entry, inner, max_bytes)
        elif not _is_same(root, path, entry) and (path not in sparse or _exists(root, path)):
            suspects.append(path)
    for start in range(0, len(suspects), _BLOBS_AT_ONCE):
        paths = suspects[start : start + _BLOBS_AT_ONCE]
        limit = max(max_bytes, _LFS_POINTER_BYTES)
        blobs = _blobs(root, [entries[p].object for p in paths if entries[p].size <= limit])
        for path in paths:
            old, new = blobs.get(entries[path].object), _content(root, path)
            if old is None or new is None or not _is_checkout_of(old, new):
                exists = _exists(root, path)
                after = _text(path, new, max_bytes) if exists else ""
                yield ChangedFile(path, _text(path, old, max_bytes), after, exists=exists)
    for path in listed - entries.keys():
        if _exists(root, path):
            yield ChangedFile(path, "", _text(path, _content(root, path), max_bytes), existed=False)


def _in_submodule(
    root: str, path: str, entry: _Entry, listed: set[str], max_bytes: int
) -> Iterator[ChangedFile]:
    if not listed:
        return
    folder = f"{root}/{to_disk(path)}"
    if not os.path.lexists(f"{folder}/.git") or not _verified(folder, entry.object):
        yield ChangedFile(path, None, None)
        return
    inner = {each.removeprefix(f"{path}/") for each in listed}
    for changed in _compare(folder, entry.object, inner, max_bytes):
        yield changed._replace(path=f"{path}/{changed.path}")


def _entries(root: str, commit: str) -> dict[str, _Entry]:
    """Git lists what is under `root` alone, with paths from there."""
    entries = {}
    for line in os.fsdecode(_output(root, "ls-tree", "-r", "-l", "-z", commit)).split("\0")[:-1]:
        details, _, path = line.partition("\t")
        mode, _, name, size = details.split()
        entries[from_disk(path)] = _Entry(mode, name, int(size) if size.isdigit() else 0)
    return entries


def _blobs(root: str, names: list[str]) -> dict[str, bytes]:
    """An object that a partial clone lacks is left out."""
    output = _output(root, "cat-file", "--batch", stdin="".join(f"{n}\n" for n in names).encode())
    blobs, at = {}, 0
    for name in names:
        end = output.index(b"\n", at)
        size, at = output[at:end].rpartition(b" ")[2], end + 1
        if size.isdigit():
            blobs[name] = output[at : at + int(size)]
            at += int(size) + 1
    return blobs


def _output(root: str, *arguments: str, stdin: bytes = b"") -> bytes:
    done = run_git(root, *arguments, stdin=stdin)
    if done.code:
        cause = done.errors.decode(errors="replace").strip().rpartition("\n")[2]
        raise TheusError(f"`git {arguments[0]}` failed: {cause}. Fetch the revision's files first.")
    return done.output


def _exists(root: str, path: str) -> bool:
    location = f"{root}/{to_disk(path)}"
    return os.path.islink(location) or os.path.isfile(location)


def _content(root: str, path: str) -> bytes | None:
    try:
        return read_bytes(root, to_disk(path), _MOST_BYTES)
    except OSError:
        return None


def _is_same(root: str, path: str, entry: _Entry) -> bool:
    location = f"{root}/{to_disk(path)}"
    if entry.mode == _LINK and os.path.islink(location):
        data: bytes | None = os.fsencode(os.readlink(location))
    elif entry.size > _MOST_BYTES:
        return os.path.isfile(location) and os.lstat(location).st_size == entry.size
    else:
        data = _content(root, path)
    if data is None:
        return False
    if len(data) != entry.size:
        data = data.replace(b"\r\n", b"\n")
    scheme = "sha1" if len(entry.object) == 40 else "sha256"
    blob = b"blob %d\0%b" % (len(data), data)
    return hashlib.new(scheme, blob, usedforsecurity=False).hexdigest() == entry.object


def _is_checkout_of(old: bytes, new: bytes) -> bool:
    if len(old) <= _LFS_POINTER_BYTES and b"\noid sha256:" in old:
        return hashlib.sha256(new).hexdigest().encode() in old
    return old.replace(b"\r\n", b"\n") == new.replace(b"\r\n", b"\n")


def _text(path: str, data: bytes | None, max_bytes: int) -> str | None:
    return None if data is None else source_from_bytes(path, data, max_bytes).text
