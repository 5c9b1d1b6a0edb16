"""What one file says, before any other file is looked at."""

from msgspec import Struct

from theus.model.graph import Edge, Node

# For each path or name that a document holds: its lines, by the key of their section.
Citations = dict[str, dict[str, list[int]]]


class Symbol(Struct, array_like=True, gc=False):
    """A definition that becomes a node. `key` is its qualified name, unique in the file."""

    key: str
    kind: str
    label: str
    # The index of the symbol that contains it, which comes earlier; -1 at the top level.
    parent: int
    start_line: int
    end_line: int
    signature: str
    doc: str


class FileFacts(Struct, array_like=True, gc=False):
    """The last three fields are for the resolver alone."""

    doc: str
    # In source order.
    symbols: list[Symbol]
    # Why the file was parsed only in part, or "".
    problem: str
    # What other files can see of this one. Bodies and line numbers leave it unchanged.
    declarations: bytes
    # What this file refers to.
    bodies: bytes
    # Hashes under which the resolver finds this file without knowing its path.
    declared: list[int]


class Resolution(Struct, array_like=True, gc=False):
    """One file's edges to other things: all but `defines` and `contains` of its own symbols."""

    edges: list[Edge]
    # The entities that the edges lead to. An id always stands for the same node.
    entities: list[Node]
    # The line of each call that could not be settled, by the name that it calls.
    unresolved: dict[str, list[int]]
    # Little-endian u64 hashes of each question asked about other files, misses too.
    lookups: bytes
    # The encoded `ResolvedFacts`, if the file has entity facts.
    resolved_facts: bytes
    # The work that it took, which depends on the files alone.
    steps: int
    # Why the file was resolved only in part, or "".
    problem: str
