"""What is said about a node, before a format is chosen. Text in here is still untrusted."""

from collections.abc import Sequence

from msgspec import Struct

from theus.model.graph import Edge, Node
from theus.model.ids import symbol_prefix
from theus.model.results import Line

# An edge's kind or type, as read from its source and from its target.
_VERBS = {
    "call": ("calls", "called by"),
    "inherit": ("extends", "extended by"),
    "override": ("overrides", "overridden by"),
    "type": ("uses", "used by"),
    "use": ("uses", "used by"),
    "mention": ("mentions", "mentioned by"),
    "imports": ("imports", "imported by"),
    "defines": ("defines", "defined by"),
    "contains": ("contains", "in"),
    "derived-from": ("about", "noted in"),
}


class Links(Struct, frozen=True):
    """The nodes that a card's node stands in one relation to, and how many more there are."""

    verb: str
    nodes: Sequence[Node]
    more: int = 0


class Card(Struct, frozen=True):
    node: Node
    signature: str = ""
    doc: str = ""
    lines: Sequence[Line] = ()
    links: Sequence[Links] = ()
    # Why it is shown, such as the parts of its score.
    why: str = ""


def name_of(node: Node) -> str:
    """A symbol's qualified name, which commands take back; else the label."""
    if node.type != "symbol" or node.kind == "section" or node.path is None:
        return node.label
    return node.id.removeprefix(symbol_prefix(node.path)).replace("%25", "%")


def place_of(node: Node) -> str:
    """`path:line`, or "" for what no file declares."""
    if node.path is None:
        return ""
    return f"{node.path}:{node.start_line}" if node.start_line else node.path


def verb_of(edge: Edge, *, backward: bool = False) -> str:
    return _VERBS[edge.kind or edge.type][backward]


def clipped(text: str, width: int) -> str:
    return text if len(text) <= width else text[: width - 1] + "…"
