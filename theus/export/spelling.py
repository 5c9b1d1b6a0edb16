"""How ids and names are spelled in the formats that cannot hold every character."""

from urllib.parse import quote

from theus.model.graph import Edge, Node
from theus.render.cards import name_of, place_of
from theus.text.terminal import printable, printable_line

NARROW_IT = "Give a NAME or --query, or narrow it with --path, --type or --depth."

_LONGEST_LINE = 80


def portable_id(node_id: str) -> str:
    """The id with each unsafe character percent-escaped. Ids escape `%`, so none collide."""
    if node_id.isascii() and node_id.isprintable():
        return node_id
    return "".join(c if c not in "\t\n" and printable(c) == c else quote(c) for c in node_id)


def caption(node: Node) -> list[str]:
    """The lines that a picture shows for a node: its name, then where or what it is."""
    if node.type == "file":
        lines = [node.path or node.label]
    else:
        lines = [name_of(node), place_of(node) if node.type == "symbol" else node.kind]
    return [_shortened(printable_line(line)) for line in lines]


def edge_caption(edge: Edge) -> str:
    return edge.kind or edge.type


def _shortened(line: str) -> str:
    half = _LONGEST_LINE // 2
    return line if len(line) <= _LONGEST_LINE else f"{line[:half]}…{line[1 - half :]}"
