"""Find the code that still names something after its edges are gone or have changed.

Invariant: a name that is gone counts only in a file that could see it, where no edge explains it.
"""

import posixpath
import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Set
from functools import cache, cached_property

from theus.graph.hierarchy import SymbolHierarchy
from theus.graph.spans import Spans, nodes_around, nodes_beside
from theus.languages.registry import language_named
from theus.model.declarations import FUNCTION_KINDS
from theus.model.graph import GUESS, Node
from theus.model.ids import file_id
from theus.model.impact import Change
from theus.store.postings.index import SearchIndex
from theus.text.roles import Role, role_of
from theus.text.terms import term, words

_WORDY = Role.TRANSLATION | Role.DOC | Role.HISTORY
_WORD = re.compile(r"[\w$]+")
_COMMENT = re.compile(r"\s*(#|//|/\*|\* )")
# A file of such a name is imported by its folder's name.
_ENTRY_STEMS = ("__init__", "index", "mod")

Mention = tuple[Node, tuple[int, ...]]


class Mentions:
    """`lines` gives a file's lines by its path."""

    def __init__(self, hierarchy: SymbolHierarchy, lines: Callable[[str], list[str]]) -> None:
        self._hierarchy, self._lines = hierarchy, lines
        self._audience = cache(self._find_audience)

    def of_gone(self, gone: Node) -> Iterator[Mention]:
        """What names a symbol or file that no longer exists."""
        name = gone.label if gone.type == "symbol" else _module_name(gone.path or "")
        audience = self._audience(gone.path or "")
        for nodes in self._files_with(name):
            if nodes[0].path in audience:
                for node, lines in self._within(nodes, [name]):
                    if gone.type == "symbol":
                        lines = self._unexplained(node, lines, name)
                    if lines and (gone.type == "symbol" or node.type == "file"):
                        yield node, lines

    def of_imported(self, change: Change) -> Iterator[Mention]:
        """The symbols that use an edited import, and those that took it from that file."""
        reader, file = self._hierarchy.reader, change.node
        language = language_named(file.language or "")
        hands_on = language and language.syntax and language.syntax().scopes.exports_imports
        for each in (file, *(self._hierarchy.sources(file, "imports") if hands_on else ())):
            nodes = nodes_beside(reader, each)
            names = change.former_names + (change.names if each == file else ())
            yield from (found for found in self._within(nodes, names) if found[0].type == "symbol")

    def in_tests(self, name: str) -> Iterator[Mention]:
        """The symbols of tests that have the name in a string, such as a template or a URL."""
        quoted = re.compile(rf"""["'][^"']*\b{re.escape(name)}\b""")
        for nodes in self._files_with(name):
            for node, lines in self._within(nodes, [name]) if nodes[0].kind == "test" else ():
                text = self._lines(node.path or "")
                if node.type == "symbol" and any(quoted.search(text[n - 1]) for n in lines):
                    yield node, lines

    def in_strings(self, name: str) -> Iterator[Mention]:
        """The code with a string that may be that name, or code that has it: `"app.hooks.run"`."""
        word = re.escape(name)
        quoted = re.compile(rf"""["'](?:[\w.:]*[.:])?{word}["']|["'][^"']*\b{word}\(""")
        for nodes in self._files_with(name):
            text = self._lines(nodes[0].path or "")
            for node, lines in self._within(nodes, [name]):
                if found := tuple(n for n in lines if quoted.search(text[n - 1])):
                    yield node, found

    def files_naming(self, name: str, kinds: tuple[str, ...]) -> Iterator[Node]:
        """By path. Prose and translations are left out, since they hold words of every sort."""
        files = sorted((nodes[0] for nodes in self._files_with(name, kinds)), key=lambda n: n.id)
        files = [file for file in files if not role_of(file, generated=False) & _WORDY]
        return (file for file in files if self.has_any(file.path or "", {name}))

    def has_any(self, path: str, names: Set[str]) -> bool:
        return not names.isdisjoint(_WORD.findall("\n".join(self._lines(path))))

    def in_documents(self, name: str, pattern: re.Pattern[str]) -> Iterator[Mention]:
        """The sections with a line that fits `pattern`, in documents that have the name's words."""
        for nodes in sorted(self._files_with(name, ("doc",)), key=lambda nodes: nodes[0].id):
            found: dict[Node, list[int]] = defaultdict(list)
            for number, line in enumerate(self._lines(nodes[0].path or ""), start=1):
                if pattern.search(line):
                    found[(nodes_around(nodes, number) or nodes[:1])[-1]].append(number)
            yield from ((node, tuple(lines)) for node, lines in found.items())

    @cached_property
    def _index(self) -> SearchIndex:
        return SearchIndex(self._hierarchy.reader.connection, self._hierarchy.reader.hidden_blocks)

    def _files_with(
        self, name: str, kinds: tuple[str, ...] = ("source", "test")
    ) -> Iterator[list[Node]]:
        """The nodes of each file of these kinds that has all the name's words."""
        index = self._index
        holders = [
            set(index.block_of[index.matches(term(w)).documents].tolist()) for w in words(name)
        ]
        for block in set.intersection(*holders) if holders else range(len(index.firsts)):
            nodes = self._hierarchy.reader.nodes_of(index.address(int(index.firsts[block]))[0])
            if nodes and nodes[0].type == "file" and nodes[0].kind in kinds:
                yield nodes

    def _find_audience(self, path: str) -> set[str]:
        """The file's folder, the files that name it, and what imports those at any remove."""
        folder, hierarchy = posixpath.dirname(path), self._hierarchy
        heads = (head for head in hierarchy.reader.blocks().values() if head.startswith("file:"))
        beside = [head for head in heads if posixpath.dirname(head[len("file:") :]) == folder]
        files = list(filter(None, map(hierarchy.node, beside)))
        if not hierarchy.node(file_id(path)):
            files += (nodes[0] for nodes in self._files_with(_module_name(path)))
        seen = set(files)
        for file in files:
            fresh = [each for each in hierarchy.sources(file, "imports") if each not in seen]
            seen.update(fresh)
            files += fresh
        return {file.path or "" for file in files}

    def _within(self, nodes: list[Node], names: Collection[str]) -> Iterator[Mention]:
        if not nodes or not names:
            return
        pattern = re.compile(rf"(?<![\w$])({'|'.join(map(re.escape, names))})(?![\w$])")
        found: dict[Node, list[int]] = defaultdict(list)
        text = self._lines(nodes[0].path or "")
        likely = {n for name in names for n, line in enumerate(text, start=1) if name in line}
        spans = Spans(nodes)
        for number in sorted(likely):
            if pattern.search(text[number - 1]) and not _COMMENT.match(text[number - 1]):
                around = spans.around(number)
                functions = [n for n in around if n.kind in FUNCTION_KINDS]
                found[(functions or around)[-1]].append(number)
        yield from ((node, tuple(lines)) for node, lines in found.items())

    def _unexplained(self, node: Node, lines: tuple[int, ...], name: str) -> tuple[int, ...]:
        """Less the lines that define a namesake or are known to mean one."""
        if node.label == name:
            return ()
        explained: set[int] = set()
        for edge in self._hierarchy.edges_from(node.id):
            target = self._hierarchy.node(edge.target) if edge.confidence != GUESS else None
            if target and edge.type == "imports":
                if any(member.label == name for member in self._hierarchy.members(target)):
                    explained.update(range(min(edge.lines), max(edge.lines) + 1))
            elif target and target.label == name:
                explained.update(edge.lines)
        return tuple(line for line in lines if line not in explained)


def _module_name(path: str) -> str:
    folder, name = posixpath.split(path)
    stem = name.partition(".")[0] or name
    return posixpath.basename(folder) if stem in _ENTRY_STEMS and folder else stem
