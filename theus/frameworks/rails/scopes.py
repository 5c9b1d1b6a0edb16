"""What the blocks around a line of a routes file have settled."""

from typing import NamedTuple

from tree_sitter import Node

Options = dict[str, Node]


class Resource(NamedTuple):
    """Its three paths are whole."""

    controller: str
    collection: str
    member: str
    nested: str


class RouteScope(NamedTuple):
    # The ref of the file, or the engine, that the routes belong to.
    listing: int
    path: str = ""
    module: str = ""
    controller: str = ""
    # What `shallow` leaves of the path: that of namespaces and scopes, without resources.
    shallow_path: str = ""
    is_shallow: bool = False
    resource: Resource | None = None
    # Whether the line stands right in a resource's block, and so under its `nested` path.
    is_in_resource: bool = False
    # Options that `scope`, `defaults` and `with_options` hand to the lines in them.
    options: tuple[tuple[str, Node], ...] = ()
    # The values of loop variables.
    variables: tuple[tuple[str, str], ...] = ()


def under(outer: str, inner: str) -> str:
    """An optional part that starts with a slash brings its own."""
    inner = inner.strip("/")
    if not inner:
        return outer
    if inner.startswith("(") and not inner.startswith(("(/", "(.")) and inner.endswith(")"):
        inner = f"(/{inner[1:]}"
    return f"{outer}{inner}" if inner.startswith(("(/", "(.")) else f"{outer}/{inner}"


def inside(module: str, name: str) -> str:
    """A name that starts with a slash leaves the modules around it."""
    return name if name.startswith("/") else f"{module}/{name}" if module else name
