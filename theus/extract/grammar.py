"""Parse a text, and run its language's query over the tree in one pass."""

from functools import cache
from itertools import chain
from operator import itemgetter
from typing import Any, NamedTuple, cast

from tree_sitter import Language, Node, Parser, Query, QueryCursor

from theus.languages.syntax import Syntax

Captures = dict[str, list[Node]]
Settings = dict[str, str | None]

# Each pattern has exactly one of these, which says what its match is.
_MAIN_CAPTURES = frozenset(
    {"definition", "local", "alias", "assign", "field", "function", "scope", "namespace"}
    | {"extension", "base", "type_parameter", "return", "call", "use", "reference"}
    | {"annotation", "comment", "import", "export", "env", "ignore", "chain", "hook"}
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
    language, query = _compiled(syntax)
    root = Parser(language).parse(source).root_node
    cursor = QueryCursor(query)
    cursor.set_max_start_depth(MAX_TREE_DEPTH)
    by_pattern: list[list[Captures]] = [[] for _ in range(query.pattern_count)]
    for index, captures in cursor.matches(root):
        if captures:
            by_pattern[index].append(captures)
    patterns: dict[str, list[Pattern]] = {}
    for index, matches in enumerate(by_pattern):
        if matches:
            capture = next(n for n in matches[0] if n.partition(".")[0] in _MAIN_CAPTURES)
            found = Pattern(capture, query.pattern_settings(index), matches)
            patterns.setdefault(capture.partition(".")[0], []).append(found)
    return Parsed(root, patterns)


def first_error_line(root: Node) -> int:
    node = root
    while not node.is_error and (
        broken := next((child for child in node.children if child.has_error), None)
    ):
        node = broken
    return node.start_point[0] + 1


@cache
def _compiled(syntax: Syntax) -> tuple[Language, Query]:
    if isinstance(syntax.grammar, str):
        from tree_sitter_language_pack import get_language

        language = get_language(cast(Any, syntax.grammar))
    else:
        language = cast(Language, syntax.grammar())
    text = "\n".join(path.read_text(encoding="utf-8") for path in syntax.queries)
    return language, Query(language, text)
