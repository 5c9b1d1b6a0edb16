"""Which files differ between a git revision and the work tree, or between two commits.

Invariant: git only names and hands over objects. The comparison is made here, so none of a
repository's filters runs, and line endings alone are never a difference.
"""

import hashlib
import os
import re
import stat
from collections.abc import Collection, Iterable, Iterator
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
FETCH_ADVICE = "Theus never fetches: `git diff --stat` on the same revisions does."
_EXECUTABLE = "100755"
_UNSAFE_NAME = re.compile(r"(?i)\.{0,2}|\.git[ .]*|git~1" + r"|.*[\\:].*" * (os.name == "nt"))


class ChangedFile(NamedTuple):
    """A side's text is "" where the file does not exist, and None where it is not readable text."""

    path: str
    old: str | None
    new: str | None
    existed: bool = True
    exists: bool = True
    # Whether it gained or lost its right to be run.
    is_mode_changed: bool = False
    # Whether its old content is one that a partial clone lacks.
    is_unfetched: bool = False


class _Entry(NamedTuple):
    mode: str
    object: str
    # -1 if a partial clone lacks the object.
    size: int


class Range(NamedTuple):
    """No `base` is the empty start of a repository with no commit, and no `tip` the work tree."""

    base: str | None
    tip: str | None


def changed_files(
    root: str, span: Range, listed: Iterable[str], max_bytes: int
) -> list[ChangedFile]:
    """In path order. Those of the `listed` paths of the work tree that are new count as added."""
    if span.base and span.tip:
        return sorted(_compare_commits(root, span.base, span.tip, max_bytes))
    return sorted(_compare(root, span.base, set(listed), max_bytes))


def text_at(root: str, commit: str, path: str, max_bytes: int) -> str | None:
    found = run_git(root, "cat-file", "blob", f"{commit}:./{to_disk(path)}")
    return None if found.code else _text(path, found.output, max_bytes)


def write_tree(root: str, commit: str, folder: str, max_bytes: int) -> None:
    """Put the commit's plain files into a new `folder`, as git stores them: no link, no filter."""
    os.makedirs(folder)
    entries = {
        path: entry
        for path, entry in _entries(root, commit).items()
        if entry.mode not in (_LINK, _SUBMODULE) and entry.size <= max_bytes
        # A crafted tree can name anything.
        if not any(map(_UNSAFE_NAME.fullmatch, path.split("/")))
    }
    for path, data in _contents(root, entries, max_bytes):
        if data is None:
            raise TheusError(f"This partial clone lacks {path} of {commit:.10}. {FETCH_ADVICE}")
        location = f"{folder}/{to_disk(path)}"
        os.makedirs(os.path.dirname(location), exist_ok=True)
        with open(location, "wb") as file:
            file.write(data)


def range_named(root: str, revision: str) -> Range:
    """`A..B` and `A...B` are two commits. `A`, `A..` and `A...` end at the work tree."""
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
    if revision in ("HEAD", "@") and _verified(root, "HEAD") is None:
        return Range(None, None)
    base = _commit_named(root, left or ("HEAD" if dots else ""))
    tip = _commit_named(root, right) if right else None
    if dots != "...":
        return Range(base, tip)
    shared = run_git(root, "merge-base", base, tip or _verified(root, "HEAD") or base)
    if shared.code:
        raise TheusError(
            f'"{left or "HEAD"}" and {right or "HEAD"} share no commit. '
            "In a shallow clone, fetch more."
        )
    return Range(shared.output.decode().strip(), tip)


def _commit_named(root: str, name: str) -> str:
    if not name or (commit := _verified(root, name)) is None:
        raise TheusError(
            f'Git knows no commit "{name}" here. Give a branch, tag or hash, and fetch it first '
            "if this is a shallow clone."
        )
    return commit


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
    entries, (staged, sparse) = _entries(root, commit) if commit else {}, _staged(root)
    trusts_modes = run_git(root, "config", "--bool", "core.fileMode").output.strip() == b"true"
    suspects, remoded = {}, set()
    for path, entry in entries.items():
        if entry.mode == _SUBMODULE:
            inner = {each for each in listed if each.startswith(f"{path}/")}
            listed -= inner
            if inner:
                yield from _in_submodule(root, path, entry, inner, max_bytes)
            elif staged.get(path, entry).object != entry.object or path not in staged:
                yield ChangedFile(path, None, None)
        elif path not in sparse or _exists(root, path):
            if _is_remoded(root, path, entry, None if trusts_modes else staged.get(path, entry)):
                remoded.add(path)
            if path in remoded or not _is_same(root, path, entry):
                suspects[path] = entry
    encodings = _encodings(root, suspects)
    for path, old in _contents(root, suspects, max_bytes):
        new = _as_stored(_content(root, path), encodings.get(path))
        if old is None or new is None or path in remoded or not _is_checkout_of(old, new):
            exists, is_unfetched = _exists(root, path), entries[path].size < 0
            before, after = (
                _text(path, old, max_bytes),
                _text(path, new, max_bytes) if exists else "",
            )
            yield ChangedFile(path, before, after, True, exists, path in remoded, is_unfetched)
    for path in (listed | staged.keys()) - entries.keys():
        if path not in listed and (_exists(root, path) or staged[path].mode == _SUBMODULE):
            yield ChangedFile(path, "", None, existed=False)
        elif _exists(root, path):
            yield ChangedFile(path, "", _text(path, _content(root, path), max_bytes), existed=False)


def _compare_commits(root: str, base: str, tip: str, max_bytes: int) -> Iterator[ChangedFile]:
    before, after = _entries(root, base), _entries(root, tip)
    shared = before.keys() & after.keys()
    remoded = {path for path in shared if before[path].mode != after[path].mode}
    same = {path for path in shared - remoded if before[path].object == after[path].object}
    old, new = (
        dict(_contents(root, {path: side[path] for path in side.keys() - same}, max_bytes))
        for side in (before, after)
    )
    for path in old.keys() | new.keys():
        was, now = old.get(path), new.get(path)
        if path in remoded or not (was and now and _is_checkout_of(was, now)):
            first, second = (
                _text(path, s[path], max_bytes) if path in s else "" for s in (old, new)
            )
            is_unfetched = path in before and before[path].size < 0
            yield ChangedFile(
                path, first, second, path in old, path in new, path in remoded, is_unfetched
            )


def _staged(root: str) -> tuple[dict[str, _Entry], set[str]]:
    """The entries of git's index, and the paths that a sparse checkout leaves out."""
    entries, sparse = {}, set()
    for line in os.fsdecode(_output(root, "ls-files", "-z", "-t", "-s")).split("\0")[:-1]:
        details, _, path = line.partition("\t")
        flag, mode, name, _ = details.split()
        entries[path := from_disk(path)] = _Entry(mode, name, 0)
        if flag == "S":
            sparse.add(path)
    return entries, sparse


def _is_remoded(root: str, path: str, entry: _Entry, staged: _Entry | None) -> bool:
    """Where the file system's modes are not trusted, git goes by its index."""
    if staged:
        return staged.mode != entry.mode
    try:
        mode = os.lstat(f"{root}/{to_disk(path)}").st_mode
    except OSError:
        return False
    is_plain = stat.S_ISREG(mode) and entry.mode != _LINK
    return is_plain and bool(mode & stat.S_IXUSR) != (entry.mode == _EXECUTABLE)


def _encodings(root: str, paths: Collection[str]) -> dict[str, str]:
    """Those that attributes ask for in the work tree. Git stores such files as UTF-8."""
    if not paths:
        return {}
    names = b"".join(os.fsencode(to_disk(path)) + b"\0" for path in paths)
    said = run_git(root, "check-attr", "-z", "--stdin", "working-tree-encoding", stdin=names).output
    values = zip(paths, said.decode(errors="replace").split("\0")[2::3], strict=False)
    return {path: value for path, value in values if value not in ("unspecified", "unset")}


def _as_stored(data: bytes | None, encoding: str | None) -> bytes | None:
    if data is None or encoding is None:
        return data
    try:
        return data.decode(re.sub("(?i)[LB]E-BOM$", "", encoding)).encode()
    except (LookupError, ValueError):
        return data


def _contents(
    root: str, entries: dict[str, _Entry], max_bytes: int
) -> Iterator[tuple[str, bytes | None]]:
    """None for a submodule, a file that is too large, and one that a partial clone lacks."""
    paths, limit = list(entries), max(max_bytes, _LFS_POINTER_BYTES)
    for start in range(0, len(paths), _BLOBS_AT_ONCE):
        some = {path: entries[path] for path in paths[start : start + _BLOBS_AT_ONCE]}
        names = [e.object for e in some.values() if 0 <= e.size <= limit and e.mode != _SUBMODULE]
        blobs = _blobs(root, names)
        yield from ((path, blobs.get(entry.object)) for path, entry in some.items())


def _in_submodule(
    root: str, path: str, entry: _Entry, listed: set[str], max_bytes: int
) -> Iterator[ChangedFile]:
    folder = f"{root}/{to_disk(path)}"
    if not os.path.lexists(f"{folder}/.git") or not _verified(folder, entry.object):
        yield ChangedFile(path, None, None)
        return
    inner = {each.removeprefix(f"{path}/") for each in listed}
    for changed in _compare(folder, entry.object, inner, max_bytes):
        yield changed._replace(path=f"{path}/{changed.path}")


def _entries(root: str, commit: str) -> dict[str, _Entry]:
    """Git lists what is under `root` alone, with paths from there."""
    rows = []
    for line in os.fsdecode(_output(root, "ls-tree", "-r", "-z", commit)).split("\0")[:-1]:
        details, _, path = line.partition("\t")
        rows.append((from_disk(path), *details.split()))
    blobs = [name for _, _, kind, name in rows if kind == "blob"]
    sizes = _sizes(root, commit, blobs)
    return {
        path: _Entry(mode, name, sizes.get(name, -(kind == "blob")))
        for path, mode, kind, name in rows
    }


def _sizes(root: str, commit: str, names: list[str]) -> dict[str, int]:
    """Of the objects that are here. In a partial clone, git stops at the first that is not."""
    check = ("cat-file", "--batch-check=%(objectname) %(objectsize)", "--buffer")
    done = run_git(root, *check, stdin="".join(f"{name}\n" for name in names).encode())
    output = done.output
    if done.code:
        walk = (
            "rev-list",
            "--objects",
            "--no-object-names",
            "--missing=print",
            f"{commit}^{{tree}}",
        )
        here = set(_output(root, *walk).decode().split())
        output = _output(root, *check, stdin="".join(f"{n}\n" for n in names if n in here).encode())
    rows = (line.split() for line in output.decode().splitlines())
    return {name: int(size) for name, size in rows if size.isdigit()}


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
    scheme = "sha1" if len(entry.object) == 40 else "sha256"
    forms = (data,) if len(data) == entry.size else (data.replace(b"\r\n", b"\n"), data)
    blobs = (b"blob %d\0%b" % (len(form), form) for form in forms)
    return any(
        hashlib.new(scheme, b, usedforsecurity=False).hexdigest() == entry.object for b in blobs
    )


def _is_checkout_of(old: bytes, new: bytes) -> bool:
    if len(old) <= _LFS_POINTER_BYTES and b"\noid sha256:" in old:
        return hashlib.sha256(new).hexdigest().encode() in old
    return old.replace(b"\r\n", b"\n") == new.replace(b"\r\n", b"\n")


def _text(path: str, data: bytes | None, max_bytes: int) -> str | None:
    return None if data is None else source_from_bytes(path, data, max_bytes).text
