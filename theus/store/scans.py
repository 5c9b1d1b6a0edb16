"""Read the whole graph in bulk, for questions about all of it.

Invariant: the order is that of the ids, whatever updates came before. Only `all_edges` has notes.
"""

from collections.abc import Iterator

import msgspec
from msgspec import Struct

from theus.model.graph import Edge, Node
from theus.store import pieces
from theus.store.reader import Reader


class Link(Struct, gc=False):
    """An edge without its lines, which decodes quicker."""

    source: str
    target: str
    type: str
    kind: str | None = None
    confidence: str | None = None


_LINKS = msgspec.json.Decoder(list[Link])


def nodes_of_type(reader: Reader, node_type: str) -> Iterator[Node]:
    rows = reader.connection.execute(
        "SELECT lines FROM node_pieces WHERE grp > ? AND grp < ? ORDER BY grp",
        (f"{node_type}:", f"{node_type};"),
    )
    for (lines,) in rows:
        yield from (node for node in pieces.decode_nodes(pieces.unpack(lines)) if node.is_code)


def all_edges(reader: Reader) -> Iterator[Edge]:
    """Every edge, even those of private notes that `reader` hides."""
    rows = reader.connection.execute(
        "SELECT lines FROM edge_pieces JOIN edge_lines USING (id) WHERE live ORDER BY grp"
    )
    for (lines,) in rows:
        yield from pieces.decode_edges(pieces.unpack(lines))


def links(reader: Reader) -> Iterator[Link]:
    """Every edge that has no note at either end."""
    rows = reader.connection.execute(
        "SELECT lines FROM edge_pieces JOIN edge_lines USING (id)"
        " WHERE live AND instr(grp, 'memory:') != 1 ORDER BY grp"
    )
    for (lines,) in rows:
        found = _LINKS.decode(text := b"[%b]" % pieces.unpack(lines))
        if b'"target":"memory:' in text:
            found = [link for link in found if not link.target.startswith("memory:")]
        yield from found
