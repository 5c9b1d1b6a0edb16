"""A Mermaid flowchart.

Invariant: repository text stands only inside quotes, and only in characters that mean nothing to
Mermaid, Markdown or HTML. Nodes are numbered, since a name such as `end` is a keyword.
"""

import re

from theus.export.spelling import NARROW_IT, caption, edge_caption
from theus.model.graph import GUESS, Node
from theus.model.results import Subgraph

# Mermaid's default `maxEdges` and `maxTextSize`, which a diagram cannot raise for itself.
_MOST_EDGES, _MOST_CHARACTERS = 500, 50_000
_SHAPES = {
    "file": ("[", "]"),
    "symbol": ("(", ")"),
    "entity": ("{{", "}}"),
    "memory": (">", "]"),
}
_MEANINGFUL = re.compile(
    r"""
    [^\w ./,():-]
    | :(?!\d+$)                   # an icon or a style, unless it is that of `path:line`
    | (?<![^\W_])_ | _(?![^\W_])  # emphasis, unless it is inside a word
    | ^[ \d-]                     # a list, or indented code
    | (?<=direction)[ ]           # `direction TB` is obeyed even inside quotes
    | (?<=www)\.                  # a link
    """,
    re.VERBOSE,
)
# Mermaid looks for formulas, icons, line breaks and its own marks after it has decoded the codes.
# So an invisible character stands inside each.
_INSIDE_A_SIGN = re.compile(r"(?<=\$)(?=\$)|(?<=:)(?=fa-)|(?<=\\)(?=n)|(?<=ﬂ)(?=°)|(?<=¶)(?=ß)")
_WORD_JOINER = "\u2060"


def write(graph: Subgraph) -> str:
    ids = {node.id: f"n{number}" for number, node in enumerate(graph.nodes)}
    lines = ["flowchart LR", *(f"  {ids[node.id]}{_box(node)}" for node in graph.nodes)]
    for edge in graph.edges:
        arrow = "-.->" if edge.confidence == GUESS else "-->"
        lines.append(f'  {ids[edge.source]} {arrow}|"{edge_caption(edge)}"| {ids[edge.target]}')
    return "\n".join(lines) + "\n"


def warnings(graph: Subgraph, text: str) -> list[str]:
    # As JavaScript counts them.
    length = len(text.encode("utf-16-le")) // 2
    if len(graph.edges) <= _MOST_EDGES and length <= _MOST_CHARACTERS:
        return []
    return [
        f"Mermaid will not draw this: it has {len(graph.edges):,} edges and {length:,} characters, "
        f"and Mermaid's default limits are {_MOST_EDGES} and {_MOST_CHARACTERS:,}. {NARROW_IT}"
    ]


def _box(node: Node) -> str:
    label = "<br/>".join(map(_escaped, caption(node)))
    opening, closing = _SHAPES[node.type]
    return f'{opening}"{label}"{closing}'


def _escaped(line: str) -> str:
    line = _INSIDE_A_SIGN.sub(_WORD_JOINER, line)
    return _MEANINGFUL.sub(lambda found: f"#{ord(found[0])};", line)
