"""Answer `usages`: the lines to look at before a name is changed or removed.

Invariant: a line that has the word is left out only if every occurrence on it is known to mean a
namesake.
"""

import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cache

from theus.errors import TheusError
from theus.graph.columns import fields_of, indirect_users, names_of
from theus.graph.hierarchy import SymbolHierarchy
from theus.graph.naming import candidates, folder_named
from theus.graph.spans import Spans
from theus.graph.walking import Walker
from theus.model.graph import GUESS, Node
from theus.model.walks import DEFINITION, POSSIBLE, REFERENCE, Usage, Usages
from theus.navigation.occurrences import occurrences_of
from theus.search.filters import is_under
from theus.source.scanning import pattern_of
from theus.store.unresolved import unresolved_by_block
from theus.text.terminal import listed
from theus.workspace import OpenIndex

_LONGEST_TEXT = 1000
# How many lines may stand above a definition's name, and how they begin.
_LONGEST_HEAD, _MARKS = 200, ("@", "#[", "[", "//", "/*", "*")


def usages_of(index: OpenIndex, name: str, globs: Sequence[str], *, literal: bool) -> Usages:
    if not name.strip() or "\n" in name or len(name) > _LONGEST_TEXT:
        raise TheusError(f"Give one line of text, of at most {_LONGEST_TEXT:,} characters.")
    reader, notices = index.visible(False), []
    subjects = [] if literal else candidates(reader, name, root=index.root)
    subjects = subjects or ([] if literal else folder_named(reader, name, index.root)[:1])
    subjects = [node for node in subjects if node.is_code]
    word = name if literal else _word_of(subjects[0]) if subjects else name.strip()
    if not literal and not subjects:
        notices.append(f'Nothing in the index is called "{word}", so it was sought as a word.')
    elif len({node.id.partition("~")[0] for node in subjects}) > 1:
        notices.append(f"{name} names {len(subjects)} things, and all count. Qualify it for one.")
    lines, namesakes, skipped = _Finder(index, subjects, word, literal).find(globs)
    if subjects and subjects[0].kind == "column":
        lines, skipped = _with_other_names(index, subjects[0], globs, lines, skipped)
    if skipped:
        notices.append(f"Not indexed, and may have it too: {listed(skipped)}.")
    return Usages(word, subjects, lines, namesakes, skipped, notices)


def _with_other_names(
    index: OpenIndex, column: Node, globs: Sequence[str], lines: list[Usage], skipped: list[str]
) -> tuple[list[Usage], list[str]]:
    """A column goes by its field's name too, and by the letter case that it is declared in."""
    own, *others = names_of(column)
    declaration = (index.text_of(column.path or "") or "").split("\n")[
        (column.start_line or 1) - 1 :
    ]
    others += re.findall(rf"(?i)\b{re.escape(own)}\b", "".join(declaration[:1]))
    found = {(usage.path, usage.line): usage for usage in lines}
    for word in sorted(set(others) - {own}):
        more, _, unread = _Finder(index, [column], word, False).find(globs)
        found = {(usage.path, usage.line): usage for usage in more} | found
        skipped = sorted({*skipped, *unread})
    return [found[place] for place in sorted(found)], skipped


def possible_users(index: OpenIndex, subjects: list[Node]) -> tuple[str, ...]:
    """The files with lines that may mean the subjects, those with the most first."""
    lines, _, skipped = _Finder(index, subjects, _word_of(subjects[0]), False).find(())
    counts = Counter(usage.path for usage in lines if usage.certainty == POSSIBLE)
    return (*(path for path, _ in counts.most_common()), *skipped)


def _word_of(node: Node) -> str:
    if node.type == "file":
        return posixpath.splitext(posixpath.basename((node.path or "").rstrip("/")))[0]
    if node.kind == "column":
        return names_of(node)[0]
    return node.label.rpartition(" ")[2] if node.kind == "route" else node.label


class _Finder:
    def __init__(self, index: OpenIndex, subjects: list[Node], word: str, literal: bool) -> None:
        self._index, self._word, self._literal = index, word, literal
        self._hierarchy = SymbolHierarchy(index.visible(False))
        self._pattern = pattern_of(word, whole_word=not literal)
        self._family = self._renamed_with(subjects)
        self._texts = cache(lambda path: (index.text_of(path) or "").split("\n"))

    def find(self, globs: Sequence[str]) -> tuple[list[Usage], int, list[str]]:
        reader = self._hierarchy.reader
        found, skipped = occurrences_of(
            self._index, self._word, globs, whole_word=not self._literal
        )
        references, open_calls = (
            self._references(),
            unresolved_by_block(reader.connection, self._word),
        )
        usages, namesakes = [], 0
        for block in found.keys() | references.keys():
            nodes = reader.nodes_of(block)
            path, spans = nodes[0].path or "", Spans(nodes)
            if globs and not any(is_under(path, glob) for glob in globs):
                continue
            counts, linked = found.get(block, {}), references.get(block, set())
            defined, explained = self._meanings(nodes, spans, counts)
            for line in counts.keys() | linked:
                certainty = (
                    DEFINITION if line in defined else REFERENCE if line in linked else POSSIBLE
                )
                is_open = line in open_calls.get(block, ())
                if certainty == POSSIBLE and explained[line] >= counts[line] and not is_open:
                    namesakes += 1
                    continue
                text = "".join(self._texts(path)[line - 1 : line]).strip()
                usages.append(Usage(path, line, text, certainty, spans.around(line)[-1]))
        return sorted(usages, key=lambda usage: (usage.path, usage.line)), namesakes, skipped

    def _renamed_with(self, subjects: list[Node]) -> dict[str, Node]:
        """A method keeps its name with those that it overrides and that override it."""
        hierarchy, found = self._hierarchy, list(subjects)
        found += (
            f for node in subjects if node.kind == "column" for f in fields_of(hierarchy, node)
        )
        family = {node.id: node for node in found}
        for node in found:
            related = [*hierarchy.targets(node, "override"), *hierarchy.sources(node, "override")]
            for other in (*related, *hierarchy.own_constructors(node)):
                if other.id not in family and other.label == node.label:
                    found.append(family.setdefault(other.id, other))
        return family

    def _references(self) -> dict[int, set[int]]:
        """The lines of the sure edges to the family, by block. Some lack the word."""
        hierarchy, lines = self._hierarchy, defaultdict[int, set[int]](set)
        for node in self._family.values():
            edges = hierarchy.edges_to(node.id)
            if node.kind == "column":
                steps = indirect_users(Walker(hierarchy.reader), node, self._texts)
                edges = [*edges, *(step.edge for step in steps)]
            for edge in edges:
                source = hierarchy.node(edge.source) if edge.lines else None
                file = source and hierarchy.file_of(source)
                if file and edge.confidence != GUESS:
                    lines[hierarchy.reader.block_of(file.id) or 0].update(edge.lines)
            if node.type == "symbol" and hierarchy.owner(node) is None:
                for block, line in self._imports_of(node):
                    lines[block].add(line)
        return lines

    def _imports_of(self, node: Node) -> Iterator[tuple[int, int]]:
        """The lines that import the node's file and name it."""
        hierarchy, file = self._hierarchy, self._hierarchy.file_of(node)
        for edge in hierarchy.edges_to(file.id) if file else ():
            if edge.type == "imports" and (importer := hierarchy.node(edge.source)):
                yield from (
                    (hierarchy.reader.block_of(importer.id) or 0, line)
                    for line in edge.lines
                    if self._pattern.search("".join(self._texts(importer.path)[line - 1 : line]))
                )

    def _meanings(
        self, nodes: list[Node], spans: Spans, counts: dict[int, int]
    ) -> tuple[set[int], Counter[int]]:
        """The lines that define the family, and how many namesakes each line is known to name."""
        defined, explained = set[int](), Counter[int]()
        if not self._family:
            return defined, explained
        for node in nodes[1:]:
            if node.label == self._word and (line := self._name_line(node, counts)):
                if node.id in self._family:
                    defined.add(line)
                elif node.kind != "section":
                    explained[line] += 1
        meant: set[int] = set()
        for source in {node for line in counts for node in spans.around(line)}:
            for edge in self._hierarchy.edges_from(source.id):
                is_sure = edge.kind != "mention" and edge.confidence not in (GUESS, None)
                target = self._word in edge.target and is_sure and self._hierarchy.node(edge.target)
                if target and target.label == self._word and target.type == "symbol":
                    meant.update(edge.lines)
        # One occurrence may lead to several namesakes, so a line's edges explain only one.
        explained.update(meant)
        return defined, explained

    def _name_line(self, node: Node, counts: dict[int, int]) -> int:
        """The first of its lines that has the word and is no decorator's."""
        span = range(node.start_line or 1, (node.end_line or 0) + 1)
        lines = [line for line in span[:_LONGEST_HEAD] if line in counts]
        if lines[1:]:
            texts = self._texts(node.path)
            lines = [n for n in lines if not "".join(texts[n - 1 : n]).lstrip().startswith(_MARKS)]
        return lines[0] if lines else 0
