"""The whole graph as a map needs it: what is main code, and what depends on what.

Invariant: guesses are left out, and nothing depends on the history of updates.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping

from theus.languages.registry import languages
from theus.model.declarations import VARIABLE_KINDS
from theus.model.graph import GUESS, Node
from theus.store import scans
from theus.store.postings.index import SearchIndex
from theus.store.reader import Reader
from theus.text.roles import Role

MAIN, TESTS, EXAMPLES, DOCS = "main", "tests", "examples", "docs"
_ROLES = (
    (Role.VENDORED, "vendored"),
    (Role.EXAMPLE, EXAMPLES),
    (Role.TEST, TESTS),
    (Role.GENERATED, "generated"),
    (Role.TRANSLATION, "translations"),
    (Role.DOC, DOCS),
    (Role.CONFIG, "config"),
)


class RepoGraph:
    def __init__(self, reader: Reader, index: SearchIndex) -> None:
        bits = dict(zip((path for path, _ in index.places), index.roles.tolist(), strict=True))
        self.files = {node.path or "": node for node in scans.nodes_of_type(reader, "file")}
        self.roles = _roles(self.files, bits)
        self.nodes = {node.id: node for node in self.files.values()}
        for node_type in ("symbol", "entity"):
            self.nodes.update((node.id, node) for node in scans.nodes_of_type(reader, node_type))
        self.parents: dict[str, str] = {}
        # The nodes that refer to each node, and the files that import each file.
        self.users: defaultdict[str, list[Node]] = defaultdict(list)
        # Each entity that the repository declares, with what declares it.
        self.declared: list[tuple[Node, Node]] = []
        # What each entity calls.
        self.runs: defaultdict[str, list[Node]] = defaultdict(list)
        # The lines of each symbol's members that are written outside it.
        self.lines_apart: Counter[str] = Counter()
        self._read_edges(reader)
        self._inline_tests = self._find_inline_tests()

    def role(self, node: Node) -> str:
        return TESTS if node.id in self._inline_tests else self.roles.get(node.path or "", "")

    def owners(self, node_id: str) -> Iterator[str]:
        """The symbols around a symbol, innermost first."""
        seen = {node_id}
        while (node_id := self.parents.get(node_id, node_id)) not in seen:
            seen.add(node_id)
            yield node_id

    def _read_edges(self, reader: Reader) -> None:
        nodes = self.nodes
        for link in scans.links(reader):
            source = nodes.get(link.source)
            if source is None or link.confidence == GUESS or link.target not in nodes:
                continue
            if link.type == "contains":
                self.parents[link.target] = link.source
                if not encloses(source, member := nodes[link.target]):
                    self.lines_apart[link.source] += lines_of(member)
            elif link.type != "defines":
                self.users[link.target].append(source)
                if source.type == "entity" and _runs(source, link, nodes[link.target]):
                    self.runs[source.id].append(nodes[link.target])
            elif nodes[link.target].type == "entity":
                self.declared.append((nodes[link.target], source))

    def _find_inline_tests(self) -> set[str]:
        """Modules of tests inside main files, and all that they hold."""
        found = {
            node.id
            for node in self.nodes.values()
            if node.kind == "module" and node.label in ("test", "tests")
        }
        if not found:
            return found
        return found | {each for each in self.parents if not found.isdisjoint(self.owners(each))}


def lines_of(node: Node) -> int:
    return (node.end_line or 0) - (node.start_line or 1) + 1


def encloses(outer: Node, inner: Node) -> bool:
    line = inner.start_line or 0
    return outer.path == inner.path and (outer.start_line or 0) <= line <= (outer.end_line or 0)


def _roles(files: Mapping[str, Node], bits: Mapping[str | None, int]) -> dict[str, str]:
    kinds = Counter((path.partition("/")[0], node.kind) for path, node in files.items())
    parsed = {language.name for language in languages() if language.syntax}
    roles = {}
    for path, node in files.items():
        own, top = bits.get(path, 0), path.partition("/")[0]
        # A folder named for docs that is mostly code is a package that makes docs.
        is_package = top != "website" and kinds[top, "source"] > max(kinds[top, "doc"], 2)
        if node.kind == "source" and is_package:
            own &= ~Role.DOC.value
        otherwise = MAIN if node.language in parsed else "other"
        roles[path] = next((name for role, name in _ROLES if own & role.value), otherwise)
    return roles


def _runs(entity: Node, link: scans.Link, target: Node) -> bool:
    is_code = target.type != "entity" and target.kind not in VARIABLE_KINDS
    return link.kind == "call" or (entity.kind in ("route", "command") and is_code)
