"""Parse a text, and run its language's query over the tree in one pass."""

from functools import cache
from itertools import chain
from operator import itemgetter
from pathlib import Path
from typing import Any, NamedTuple, cast

from tree_sitter import Language, Node, Parser, Query, QueryCursor

from theus.languages.syntax import Syntax

Captures = dict[str, list[Node]]
Settings = dict[str, str | None]
# `captures.get(name, ABSENT)[0]` is `captured` without a call, for the busiest loops.
ABSENT = (None,)

# Each pattern has exactly one of these, which says what its match is.
_MAIN_CAPTURES = frozenset(
    {"definition", "local", "alias", "assign", "field", "function", "scope", "namespace"}
    | {"extension", "base", "type_parameter", "return", "call", "use", "reference"}
    | {"annotation", "comment", "import", "export", "env", "ignore", "hook", "expand"}
    | {"flow", "operand"}
)
# Far deeper trees make the query cursor drop matches, and then hang.
MAX_TREE_DEPTH = 4000


class Pattern(NamedTuple):
    """The matches of one pattern. `capture` is its main capture's full name."""

    capture: str
    settings: Settings
    matches: list[Captures]


class Parsed(NamedTuple):
    root: Node
    # By the first word of the main capture, in the query's order.
    patterns: dict[str, list[Pattern]]

    def each(self, main: str) -> list[tuple[Node, Captures, Pattern]]:
        return [
            (captures[pattern.capture][0], captures, pattern)
            for pattern in self.patterns.get(main, ())
            for captures in pattern.matches
        ]

    def nodes(self, main: str) -> list[Node]:
        found: list[Node] = []
        for pattern in self.patterns.get(main, ()):
            found += chain.from_iterable(map(itemgetter(pattern.capture), pattern.matches))
        return found


def captured(captures: Captures, name: str) -> Node | None:
    nodes = captures.get(name)
    return nodes[0] if nodes else None


def parse(syntax: Syntax, source: bytes) -> Parsed:
    parsed = Parsed(_parser(syntax).parse(source).root_node, {})
    _run(query_of(syntax, syntax.queries), parsed)
    for file, words in syntax.rare.items():
        if found := [word for word in words if word in source]:
            stretch = min(map(source.find, found)), max(map(source.rfind, found)) + 1
            _run(query_of(syntax, (file,)), parsed, stretch)
    if syntax.expand:
        for match in chain.from_iterable(map(syntax.expand, parsed.nodes("expand"))):
            parts = {name: nodes for name, nodes in match.captures.items() if nodes}
            captures = {match.capture: [match.node], **parts}
            made = Pattern(match.capture, dict(match.settings), [captures])
            parsed.patterns.setdefault(match.capture.partition(".")[0], []).append(made)
    return parsed


def _run(query: Query, parsed: Parsed, stretch: tuple[int, int] | None = None) -> None:
    cursor = QueryCursor(query)
    cursor.set_max_start_depth(MAX_TREE_DEPTH)
    if stretch:
        cursor.set_byte_range(*stretch)
    by_pattern: list[list[Captures]] = [[] for _ in range(query.pattern_count)]
    for index, captures in cursor.matches(parsed.root):
        if captures:
            by_pattern[index].append(captures)
    for index, matches in enumerate(by_pattern):
        if matches:
            capture = next(n for n in matches[0] if n.partition(".")[0] in _MAIN_CAPTURES)
            found = Pattern(capture, query.pattern_settings(index), matches)
            parsed.patterns.setdefault(capture.partition(".")[0], []).append(found)


def is_too_deep(root: Node) -> bool:
    """Whether queries miss part of the tree. Only branches large enough for that are entered."""
    level = [root]
    for left in range(MAX_TREE_DEPTH, -1, -1):
        level = [c for node in level if node.descendant_count > left + 1 for c in node.children]
        if not level:
            return False
    return True


def first_error_line(root: Node) -> int:
    node = root
    while not node.is_error and (
        broken := next((child for child in node.children if child.has_error), None)
    ):
        node = broken
    return node.start_point[0] + 1


@cache
def _language(syntax: Syntax) -> Language:
    if not isinstance(syntax.grammar, str):
        return cast(Language, syntax.grammar())
    from tree_sitter_language_pack import get_language

    return get_language(cast(Any, syntax.grammar))


@cache
def _parser(syntax: Syntax) -> Parser:
    return Parser(_language(syntax))


@cache
def query_of(syntax: Syntax, files: tuple[Path, ...]) -> Query:
    return Query(_language(syntax), "\n".join(file.read_text(encoding="utf-8") for file in files))
