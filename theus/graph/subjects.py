"""Turn a NAME into the nodes that a walk starts from.

Invariant: they are one thing to a reader: a node, the overloads of a name, a class and its
constructors, or a folder and its files. Anything else is ambiguous.
"""

from theus.graph.hierarchy import SymbolHierarchy, name_key
from theus.graph.naming import AmbiguousNameError, candidates, find, folder_named, likeliest_first
from theus.model.graph import Node

_NAMED_AFTER_CODE = ("table", "model", "command", "service")


def subjects_named(hierarchy: SymbolHierarchy, name: str, root: str, command: str) -> list[Node]:
    """In source order. `command` begins the example that an error gives."""
    if folder := folder_named(hierarchy.reader, name, root):
        return folder
    found = candidates(hierarchy.reader, name, root=root) or [
        find(hierarchy.reader, name, root=root)
    ]
    # An id, a line or a `~2` picks one overload; `path::name` is how an error spells them all.
    if "::" in name and "~" not in name.partition("::")[2] and found[0].id != name.strip():
        found = [each for node in found for each in hierarchy.overloads(node)]
    groups: dict[tuple[str, bool], list[Node]] = {}
    for node in sorted(set(found), key=lambda n: (n.path or "", n.start_line or 0, n.id)):
        if hierarchy.constructed(node) not in found:
            groups.setdefault(name_key(node), []).append(node)
    # A class with its constructors hides its model, as a lone symbol does.
    code = [group for group in groups.values() if group[0].kind not in _NAMED_AFTER_CODE]
    first, *others = code if len(code) == 1 else groups.values()
    if others:
        meanings = likeliest_first(hierarchy.reader, [group[0] for group in groups.values()])
        raise AmbiguousNameError(name, meanings, command)
    return first
