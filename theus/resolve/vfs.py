"""The repository as module rules see it. Each question is recorded, misses too."""

from collections.abc import Callable, Collection, Hashable, Sequence
from functools import cached_property
from typing import TypeVar, cast

from theus.model.declarations import lookup_key, signed
from theus.resolve.memo import Memo
from theus.resolve.repository import Repository

T = TypeVar("T")


class RecordingVfs:
    def __init__(self, repository: Repository, memo: Memo) -> None:
        self._repository, self._memo = repository, memo
        self._paths = repository.paths()
        self._by_suffix: dict[str, list[str]] = {}

    def is_file(self, path: str) -> bool:
        self._memo.lookups.append(lookup_key("", "file", path))
        return path in self._paths

    def is_folder(self, path: str) -> bool:
        self._memo.lookups.append(lookup_key("", "folder", path))
        return path in self._folders

    def named(self, filename: str) -> Sequence[str]:
        self._memo.lookups.append(lookup_key("", "named", filename))
        return self._by_name.get(filename, ())

    def with_suffix(self, suffix: str) -> Sequence[str]:
        self._memo.lookups.append(lookup_key("", "suffix", suffix))
        if suffix not in self._by_suffix:
            self._by_suffix[suffix] = sorted(p for p in self._paths if p.endswith(f".{suffix}"))
        return self._by_suffix[suffix]

    def text(self, path: str) -> str | None:
        self._memo.lookups.append(text_key(path))
        return self._repository.text(path) if path in self._paths else None

    def has_namespace(self, namespace: str) -> bool:
        key = lookup_key("namespace", namespace)
        self._memo.lookups.append(key)
        return bool(self._repository.declaring(signed(key)))

    def cached(self, function: Callable[..., T], *arguments: Hashable) -> T:
        return cast(T, self._memo.recall(function, self, *arguments))

    @cached_property
    def _folders(self) -> set[str]:
        return folders_of(self._paths)

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        by_name: dict[str, list[str]] = {}
        for path in sorted(self._paths):
            by_name.setdefault(path.rpartition("/")[2], []).append(path)
        return by_name


def text_key(path: str) -> int:
    return lookup_key("", "text", path)


def folders_of(paths: Collection[str]) -> set[str]:
    folders = {""}
    for folder in {path.rpartition("/")[0] for path in paths}:
        while folder not in folders:
            folders.add(folder)
            folder = folder.rpartition("/")[0]
    return folders


def listing_keys(old_paths: Collection[str], new_paths: Collection[str]) -> set[int]:
    """The questions whose answers change when files come and go."""
    changed = set(old_paths).symmetric_difference(new_paths)
    if not changed:
        return set()
    keys = {lookup_key("", "folder", f) for f in folders_of(old_paths) ^ folders_of(new_paths)}
    for path in changed:
        keys.add(lookup_key("", "file", path))
        keys.add(lookup_key("", "suffix", path.rpartition(".")[2]))
        keys.add(lookup_key("", "named", path.rpartition("/")[2]))
    return keys
