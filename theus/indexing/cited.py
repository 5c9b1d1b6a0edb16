"""Say what a name or a path in a document means, if it can mean only one thing.

Invariant: the answer depends only on the nodes that have one of the citation's `labels_of`.
"""

import posixpath
import re
import sqlite3
from collections import defaultdict
from functools import cache, lru_cache

from theus.model.graph import EXACT, INFERRED
from theus.model.ids import file_id, symbol_id
from theus.store.labels import Bearer, bearers
from theus.store.lookup import key_parts, name_parts
from theus.store.reader import Reader
from theus.text.documents import node_key, stem_of
from theus.text.roles import Role

_IGNORED = ("section", "notes", "package", "model")
# No plain word is written so.
_DISTINCTIVE = re.compile(r"[^\W_]_+[^\W_]|[a-z\d][A-Z]|[A-Z]{2}[a-z]|\(\)| /")
_MOST_RIVALS = 400
# Roles that a file's path decides, so that no edit changes them.
_ASIDE = int(Role.TEST | Role.EXAMPLE | Role.VENDORED | Role.DOC)


@lru_cache(maxsize=1 << 14)
def labels_of(cited: str) -> tuple[str, ...]:
    name = cited.removesuffix("()")
    return name, *name_parts(name)[-1:], stem_of(name.rpartition("/")[2].partition("::")[0])


class Meanings:
    def __init__(self, connection: sqlite3.Connection, wanted: set[str]) -> None:
        self._bearers = bearers(connection, wanted, _IGNORED)
        self._nodes_of = cache(Reader(connection).nodes_of)
        self._by_name, self._by_ending = cache(self._named), cache(self._endings)
        self._keyed = cache(self._with_keys)

    def of(self, cited: str, folder: str) -> list[tuple[str, str]]:
        """Ids, each with a confidence. `folder` is the document's."""
        path, _, member = cited.removesuffix("()").partition("::")
        if not ("." in path or "/" in path) or not (file := self._file(path, folder)):
            return self._by_name(cited)
        parts = name_parts(member)
        for symbol in self._rivals("symbol", parts[-1]) if parts else ():
            if symbol.path == file.path and self._key(symbol, parts[-1]) == parts:
                return [(self._id(symbol, parts[-1]), EXACT)]
        return [(self._id(file), EXACT)]

    def _file(self, path: str, folder: str) -> Bearer | None:
        if ("file", stem := stem_of(path.rpartition("/")[2])) not in self._bearers:
            return None
        endings = self._by_ending(stem)
        for base in (folder, ""):
            wanted = posixpath.normpath(posixpath.join(base, path)).lstrip("/")
            if exact := endings.get(f"/{wanted}"):
                return exact[0]
        # Tests keep sample projects, whose files have the names that a guide gives its examples.
        takes_tests = "/" in path or "test" in path
        ending = [file for file in endings.get(path, ()) if takes_tests or file.kind != "test"]
        return ending[0] if len(ending) == 1 and not path.startswith("/") else None

    def _endings(self, stem: str) -> dict[str, list[Bearer]]:
        """The files of that stem, by what follows each slash, and by a slash and the whole path."""
        endings = defaultdict(list)
        for file in self._bearers["file", stem]:
            endings[ending := f"/{file.path}"].append(file)
            ending = ending[1:]
            while ending := ending.partition("/")[2]:
                endings[ending].append(file)
        return endings

    def _named(self, cited: str) -> list[tuple[str, str]]:
        name = cited.removesuffix("()")
        parts, is_distinctive = name_parts(name), bool(_DISTINCTIVE.search(cited))
        found = [self._id(each) for each in self._only("entity", name, is_distinctive)]
        if len(parts) > 1 and "/" not in name and " " not in name:
            found += self._qualified(parts)
        else:
            for symbol in self._only("symbol", name, is_distinctive):
                # A member or a variable is named by a plain word only by chance.
                if is_distinctive or (
                    symbol.kind != "variable" and len(self._key(symbol, name)) == 1
                ):
                    found.append(self._id(symbol, name))
            files = self._only("file", name, False) if not found else ()
            found += (self._id(each) for each in files if f"/{each.path}".endswith(f"/{name}"))
        return [(identity, INFERRED) for identity in found]

    def _qualified(self, parts: list[str]) -> list[str]:
        keyed = self._keyed(label := parts[-1])
        # A key is the label alone, or else it shares the name before that.
        near = (*keyed.get("", ()), *keyed.get(parts[-2], ()))
        rivals = [symbol for symbol, key in near if _is_under(symbol, key, parts)]
        rivals = rivals or [file for file in self._rivals("file", label) if _is_module(file, parts)]
        return [self._id(rivals[0], label)] if len(rivals) == 1 else []

    def _only(self, type_: str, label: str, is_distinctive: bool) -> list[Bearer]:
        """Main code hides its namesakes in tests and examples, which need a name of their own."""
        if not (every := self._rivals(type_, label)):
            return []
        main = [each for each in every if type_ != "symbol" or not each.role & _ASIDE]
        rivals = main or (every if is_distinctive else [])
        return rivals if len(rivals) == 1 else []

    def _rivals(self, type_: str, label: str) -> list[Bearer]:
        every = self._bearers.get((type_, label), [])
        return every if len(every) <= _MOST_RIVALS else []

    def _id(self, node: Bearer, label: str = "") -> str:
        """That of a file or a top-level symbol follows from its path, so no node is decoded."""
        path = node.path or ""
        usual = symbol_id(path, label) if node.position else file_id(path)
        return (
            usual if node_key(usual) == node.key else self._nodes_of(node.block)[node.position].id
        )

    def _with_keys(self, label: str) -> dict[str, list[tuple[Bearer, list[str]]]]:
        """The symbols with a label and their keys, by their owners' names."""
        keyed = defaultdict(list)
        for symbol in self._rivals("symbol", label):
            key = self._key(symbol, label)
            keyed[key[-2] if len(key) > 1 else ""].append((symbol, key))
        return keyed

    def _key(self, symbol: Bearer, label: str) -> list[str]:
        return key_parts(self._id(symbol, label))


def _is_under(symbol: Bearer, key: list[str], parts: list[str]) -> bool:
    """Its own key must be spelled whole, but a package may pass on what its modules define."""
    if len(parts) <= len(key):
        return key[-len(parts) :] == parts
    if parts[-len(key) :] != key:
        return False
    folders = iter(stem_of(symbol.path or "").split("/"))
    return all(part in folders for part in parts[: -len(key)])


def _is_module(file: Bearer, parts: list[str]) -> bool:
    return file.kind != "doc" and stem_of(file.path or "").split("/")[-len(parts) :] == parts
