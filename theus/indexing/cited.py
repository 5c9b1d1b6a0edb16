"""Say what a name or a path in a document means, if it can mean only one thing.

Invariant: the answer depends only on the nodes that have one of the citation's `labels_of`.
"""

import posixpath
import re
import sqlite3
from collections import defaultdict
from functools import cache

from theus.model.graph import EXACT, INFERRED, Node
from theus.store.lookup import key_parts, name_parts
from theus.store.postings.index import SearchIndex
from theus.store.reader import Reader
from theus.text.documents import KIND_CODES
from theus.text.roles import Role

_PAIRS = list(KIND_CODES)
_IGNORED = ("section", "notes", "package", "model")
# No plain word is written so.
_DISTINCTIVE = re.compile(r"[^\W_]_+[^\W_]|[a-z\d][A-Z]|[A-Z]{2}[a-z]|\(\)| /")
_MOST_RIVALS = 400
# Roles that a file's path decides, so that no edit changes them.
_ASIDE = int(Role.TEST | Role.EXAMPLE | Role.VENDORED | Role.DOC)


def labels_of(cited: str) -> set[str]:
    name = cited.removesuffix("()")
    return {name, *name_parts(name)[-1:], stem_of(name.rpartition("/")[2].partition("::")[0])}


def stem_of(label: str) -> str:
    """A file is found under its name without the suffix, as a module is."""
    return label.rpartition(".")[0] or label


class Meanings:
    def __init__(self, connection: sqlite3.Connection, wanted: set[str]) -> None:
        self._nodes_of, self._index = cache(Reader(connection).nodes_of), SearchIndex(connection)
        self._documents: dict[tuple[str, str], list[int]] = defaultdict(list)
        labels, kinds = self._index.labels(), self._index.kinds.tolist()
        for document, label in enumerate(labels):
            type_, kind = _PAIRS[kinds[document]]
            label = stem_of(label) if type_ == "file" else label
            if label in wanted and kind not in _IGNORED:
                self._documents[type_, label].append(document)
        self._by_name, self._nodes = cache(self._named), cache(self._find_nodes)
        self._keyed = cache(lambda label: [(n, key_parts(n)) for n in self._nodes("symbol", label)])

    def of(self, cited: str, folder: str) -> list[tuple[str, str]]:
        """Ids, each with a confidence. `folder` is the document's."""
        path, _, member = cited.removesuffix("()").partition("::")
        if ("." in path or "/" in path) and (file := self._file(path, folder)):
            inside = self._nodes("symbol", name_parts(member)[-1]) if name_parts(member) else ()
            own = [n for n in inside if n.path == file.path and key_parts(n) == name_parts(member)]
            return [((own or [file])[0].id, EXACT)]
        return self._by_name(cited)

    def _file(self, path: str, folder: str) -> Node | None:
        files = self._nodes("file", stem_of(path.rpartition("/")[2]), most=None)
        for base in (folder, ""):
            wanted = posixpath.normpath(posixpath.join(base, path)).lstrip("/")
            if exact := [file for file in files if file.path == wanted]:
                return exact[0]
        ending = [file for file in files if (file.path or "").endswith(f"/{path}")]
        # Tests keep sample projects, whose files have the names that a guide gives its examples.
        ending = [file for file in ending if file.kind != "test" or "/" in path or "test" in path]
        return ending[0] if len(ending) == 1 else None

    def _named(self, cited: str) -> list[tuple[str, str]]:
        name = cited.removesuffix("()")
        parts, is_distinctive = name_parts(name), bool(_DISTINCTIVE.search(cited))
        found = self._only("entity", name, is_distinctive)
        if len(parts) > 1 and "/" not in name and " " not in name:
            rivals = [n for n, key in self._keyed(parts[-1]) if _is_under(n, key, parts)]
            rivals = rivals or [n for n in self._nodes("file", parts[-1]) if _is_module(n, parts)]
            found += rivals if len(rivals) == 1 else ()
        else:
            symbols = self._only("symbol", name, is_distinctive)
            # A member or a variable is named by a plain word only by chance.
            found += (n for n in symbols if is_distinctive or _is_prominent(n))
            found = found or [n for n in self._only("file", name, False) if n.label == name]
        return [(node.id, INFERRED) for node in found]

    def _only(self, type_: str, label: str, is_distinctive: bool) -> list[Node]:
        """Main code hides its namesakes in tests and examples, which need a name of their own."""
        every = self._documents.get((type_, label), [])
        if len(every) > _MOST_RIVALS:
            return []
        roles, unit_of = self._index.roles, self._index.unit_of
        main = [each for each in every if type_ != "symbol" or not roles[unit_of[each]] & _ASIDE]
        rivals = main or (every if is_distinctive else [])
        return [self._node(rivals[0])] if len(rivals) == 1 else []

    def _find_nodes(self, type_: str, label: str, most: int | None = _MOST_RIVALS) -> list[Node]:
        documents = self._documents.get((type_, label), [])
        return [] if most and len(documents) > most else list(map(self._node, documents))

    def _node(self, document: int) -> Node:
        unit, position = self._index.address(document)
        return self._nodes_of(unit)[position]


def _is_prominent(symbol: Node) -> bool:
    return len(key_parts(symbol)) == 1 and symbol.kind != "variable"


def _is_under(symbol: Node, key: list[str], parts: list[str]) -> bool:
    """Its own key must be spelled whole, but a package may pass on what its modules define."""
    if len(parts) <= len(key):
        return key[-len(parts) :] == parts
    if parts[-len(key) :] != key:
        return False
    folders = iter(stem_of(symbol.path or "").split("/"))
    return all(part in folders for part in parts[: -len(key)])


def _is_module(file: Node, parts: list[str]) -> bool:
    return file.kind != "doc" and stem_of(file.path or "").split("/")[-len(parts) :] == parts
