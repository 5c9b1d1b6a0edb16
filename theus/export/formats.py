"""The formats of an export.

Invariant: the text depends on the graph alone, and is safe to print as it is.
"""

import re
from collections.abc import Callable
from typing import NamedTuple

from msgspec import Struct

from theus.errors import TheusError
from theus.export import dot, graphml, mermaid, node_link
from theus.model.results import Subgraph


class Export(Struct, frozen=True):
    """The whole document, and how many nodes and edges it holds."""

    text: str
    nodes: int
    edges: int
    notices: list[str]


class ExportFormat(NamedTuple):
    write: Callable[[Subgraph], str]
    suffixes: tuple[str, ...]
    # Why the format's own tools may not show this graph, given its text.
    warnings: Callable[[Subgraph, str], list[str]] = lambda graph, text: []


FORMATS = {
    "graphml": ExportFormat(graphml.write, (".graphml",)),
    "dot": ExportFormat(dot.write, (".dot", ".gv"), dot.warnings),
    "mermaid": ExportFormat(mermaid.write, (".mmd", ".mermaid"), mermaid.warnings),
    "json": ExportFormat(node_link.write, (".json",)),
}
# By which an export in any format is known again.
EXPORT_START = re.compile(
    rb'<\?xml .*<graph id="theus"|digraph theus \{|flowchart LR\n  n0[(\[{>]+"'
    rb'|\{"format":1,"directed":true,"multigraph":true,',
    re.DOTALL,
)


def format_named(name: str) -> ExportFormat:
    if name not in FORMATS:
        raise TheusError(f"There is no format {name!r}. Use one of: {', '.join(FORMATS)}.")
    return FORMATS[name]
