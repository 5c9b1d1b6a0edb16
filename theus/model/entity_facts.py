"""What one file says about entities, before the files are linked.

Invariant: a fact names what it is about by an index into its file's `refs`. The resolver turns
each `Ref` into a `Target` and leaves the facts as they are, so it knows no fact type.
"""

from msgspec import Struct

# How `status --skipped` starts to tell of one, and what answers count them by.
UNKNOWN_REQUEST = "a request's URL could not be worked out"


class Ref(Struct, frozen=True, array_like=True, omit_defaults=True):
    """Something that a fact is about. Index 0 of each file is the empty one."""

    expression: int = 0
    # The bytes of a value that is made on the spot. `expression` is then what is called.
    site: tuple[int, int] | None = None
    # With this, it is a parameter of the function that the rest stands for.
    parameter: int = -1
    # A file or folder, from the root.
    path: str | None = None
    # For code that has no symbol: the key of the symbol around it, and its first and last line.
    inline: tuple[str, int, int] | None = None
    # With `path`: a name that the file offers, in place of the file if it is there.
    exported: str = ""
    # It stands for the class of the expression's value.
    is_class: bool = False


class Reach(Struct, array_like=True, gc=False):
    """A reference that inline code makes."""

    target: str
    kind: str
    confidence: str
    lines: tuple[int, ...]


class Target(Struct, array_like=True, omit_defaults=True):
    # Its abstract location, spelled alike in every file, or "".
    location: str = ""
    # Its node's id, if it has one.
    node: str = ""
    # The short string that it is a constant for.
    literal: str | None = None
    # Locations whose value it holds.
    sources: tuple[str, ...] = ()
    # For inline code: the id of the node around it, its lines, and what it refers to.
    inline: tuple[str, int, int] | None = None
    reaches: tuple[Reach, ...] = ()
    # For a parameter: the same one of each method that its own overrides. For a class: its
    # ancestors.
    bases: tuple[str, ...] = ()


class EntityFacts(Struct, array_like=True):
    # An encoded list for each fact type, by the name of its class.
    by_type: dict[str, bytes]
    refs: list[Ref]


class ResolvedFacts(Struct, array_like=True):
    """A file's entity facts, with a target for each of their refs."""

    by_type: dict[str, bytes]
    targets: list[Target]
