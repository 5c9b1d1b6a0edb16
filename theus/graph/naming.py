"""Turn a NAME as people type it into the node that it means.

Invariant: a name that fits several nodes is never settled by picking one.
"""

import os
import posixpath
import re
from difflib import get_close_matches

from theus.config.limits import MAX_NAME, check_length
from theus.errors import TheusError
from theus.graph.entity_names import by_scoped_label, by_short_id, routes_named
from theus.graph.spans import nodes_around, nodes_beside
from theus.model.graph import KINDS, Node
from theus.model.ids import file_id, folder_id, memory_id, symbol_prefix
from theus.model.paths import from_disk, shown, to_disk
from theus.store.files import FileTable
from theus.store.lookup import key_parts, name_parts, named, paths_from
from theus.store.postings.index import SearchIndex
from theus.store.reader import Reader
from theus.text.vectors import embed

# Editors and compilers add a column, and web pages write `#L12`.
_PATH_AND_LINE = re.compile(r"(.+?)(?::|#L)(\d{1,9})(?:[:-]L?\d+|-)?:?")
_LINE_RANGE = re.compile(r".+(?::|#L)(\d{1,9})-(?:L?(\d{1,9}))?:?")
_MOST_LISTED = 20
_MOST_SUGGESTED = 3
_NEIGHBOURS = 200


class AmbiguousNameError(TheusError):
    def __init__(self, name: str, nodes: list[Node], command: str) -> None:
        self.name, self.candidates = name, nodes
        names = [spelling_of(node) for node in nodes[:_MOST_LISTED]]
        width = max(map(len, names))
        rows = [
            f"  {each:{width}}  {_where(node)}".rstrip()
            for each, node in zip(names, nodes, strict=False)
        ]
        if len(nodes) > len(rows):
            rows.append(f"  and {len(nodes) - len(rows)} more")
        what = "symbols" if all(node.type == "symbol" for node in nodes) else "nodes"
        example = f"{command} {_as_argument(names[0])}".lstrip()
        head = f'"{name}" matches {len(nodes)} {what}, so theus cannot tell which you mean.'
        super().__init__("\n".join([head, *rows, f"Pick one, for example: {example}"]))


class UnknownNameError(TheusError):
    def __init__(self, name: str, suggestions: list[str], skipped: str = "") -> None:
        """`skipped` says why the file of that name was left out."""
        self.name, self.suggestions = name, suggestions
        way_out = "Search for it with `theus query`."
        if skipped:
            way_out = f"That file is skipped ({skipped}), so read it directly."
        elif suggestions:
            way_out = f"Did you mean {' or '.join(suggestions)}?"
        super().__init__(f'Nothing in the index is called "{name}". {way_out}')


def find(
    reader: Reader,
    name: str,
    *,
    root: str | None = None,
    cwd: str | None = None,
    command: str = "",
    index: SearchIndex | None = None,
) -> Node:
    """The one node that `name` means. `command` begins the example that an error gives."""
    index = index or SearchIndex(reader.connection, reader.hidden_blocks)
    found = candidates(reader, name, root=root, cwd=cwd, index=index)
    if len(found) > 1:
        raise AmbiguousNameError(name, likeliest_first(reader, found, index), command)
    if not found:
        check_length(name, MAX_NAME, "NAME", "To search for a text, use `theus query`.")
        raise UnknownNameError(name, _close_spellings(reader, index, name))
    return found[0]


def candidates(
    reader: Reader,
    name: str,
    *,
    root: str | None = None,
    cwd: str | None = None,
    index: SearchIndex | None = None,
) -> list[Node]:
    """All that `name` may mean, by id.

    Given the `root`, a path may be absolute or start from `cwd`, by default the current folder.
    """
    name = from_disk(name.strip())
    if not name:
        return []
    if node := reader.node(name):
        return [node]
    if len(name) > MAX_NAME:
        return []
    index = index or SearchIndex(reader.connection, reader.hidden_blocks)

    def files(path: str) -> list[Node]:
        if file := _file_at(reader, path, root, cwd):
            return [file]
        return [n for n in named(reader, index, path.replace("\\", "/")) if n.type == "file"]

    if file := _file_at(reader, name, root, cwd):
        return [file]
    if found := by_short_id(reader, name):
        return found
    if "::" in name:
        path, _, key = name.partition("::")
        if found := [node for file in files(path) for node in _members(reader, file, key)]:
            return found
    if (spot := _PATH_AND_LINE.fullmatch(name)) and (found := files(spot[1])):
        around = [_at_line(reader, file, int(spot[2])) for file in found]
        # Lines are named outright, however many symbols share the first.
        return [node for nodes in around for node in nodes[: 1 if line_range(name) else None]]
    if found := routes_named(reader, name) or by_scoped_label(reader, name):
        return found
    for spelling in dict.fromkeys((name, name.removesuffix("()"), name.replace("\\", "/"))):
        if found := named(reader, index, spelling):
            return found
    return [note] if (note := reader.node(memory_id(name))) else []


def line_range(name: str) -> range | None:
    """The lines that `path:A-B` names. Without B, they run to the end."""
    if not (found := _LINE_RANGE.fullmatch(name.strip())):
        return None
    first, last = sorted(map(int, found.groups("999999999")))
    return range(first, last + 1)


def folder_named(reader: Reader, name: str, root: str) -> list[Node]:
    """A node for the folder, then its files at any depth. Nothing if `name` is no folder's."""
    name = from_disk(name.strip()).replace("\\", "/")
    if not name or len(name) > MAX_NAME or "\0" in name:
        return []
    for path in (_from_root(to_disk(name), root), posixpath.normpath(name)):
        prefix = "" if path == "." else f"{path}/"
        paths = sorted(each for each in paths_from(reader, prefix) if each.startswith(prefix))
        if path and paths and (name.endswith("/") or not candidates(reader, name, root=root)):
            label = shown(f"{path}/")
            folder = Node(
                folder_id(shown(path)), "file", "folder", label, label, None, None, None, "", ""
            )
            return [folder, *filter(None, (reader.node(file_id(each)) for each in paths))]
    return []


def likeliest_first(
    reader: Reader, nodes: list[Node], index: SearchIndex | None = None
) -> list[Node]:
    """Main code before tests and built copies, and what is referred to before what is not."""
    index = index or SearchIndex(reader.connection, reader.hidden_blocks)
    roles = dict(zip((path for path, _ in index.places), index.roles.tolist(), strict=True))

    def is_aside(node: Node) -> bool:
        return node.type != "entity" and bool(roles.get(node.path))

    def is_unused(node: Node) -> bool:
        return all(edge.type in ("defines", "contains") for edge in reader.edges_to(node.id))

    nodes = sorted(nodes, key=is_aside)
    listed = sorted(nodes[:_MOST_LISTED], key=lambda node: (is_aside(node), is_unused(node)))
    return listed + nodes[_MOST_LISTED:]


def spelling_of(node: Node) -> str:
    """A NAME for this node."""
    if node.type == "file":
        return node.path or node.id
    plain = node.type in ("symbol", "entity") and "%" not in node.id
    return node.id.partition(":")[2] if plain else node.id


def _where(node: Node) -> str:
    if node.type == "symbol":
        return f"line {node.start_line}"
    return f"{node.path}:{node.start_line}" if node.type == "entity" and node.path else ""


def _file_at(reader: Reader, typed: str, root: str | None, cwd: str | None) -> Node | None:
    """As a shell would take the path, and failing that from the root."""
    for spelling in dict.fromkeys((typed, typed.replace("\\", "/"))):
        paths = [posixpath.normpath(spelling)]
        if root is not None and "\0" not in spelling:
            paths.insert(0, _from_root(os.path.join(cwd or os.curdir, spelling), root))
        for path in paths:
            row = FileTable(reader.connection).get_shown(path)
            if node := reader.node(file_id(row.path if row else path)):
                return node
    return None


def _from_root(path: str, root: str) -> str:
    try:
        return from_disk(os.path.relpath(os.path.realpath(path), root)).replace(os.sep, "/")
    except (OSError, ValueError):
        # The current folder is gone, or the path is on another drive.
        return ""


def _members(reader: Reader, file: Node, key: str) -> list[Node]:
    symbols, prefix = nodes_beside(reader, file)[1:], symbol_prefix(file.path or "")
    parts = name_parts(key.removesuffix("()"))
    found = [node for node in symbols if node.id == prefix + key.replace("%", "%25")]
    found = found or [node for node in symbols if key_parts(node.id) == parts]
    found = found or [
        node for node in symbols if parts and key_parts(node.id)[-len(parts) :] == parts
    ]
    return sorted(found, key=lambda node: node.id)


def _at_line(reader: Reader, file: Node, line: int) -> list[Node]:
    """The innermost symbol around the line, else the file."""
    around = nodes_around(nodes_beside(reader, file), line)
    if not around:
        return []
    span = around[-1].start_line, around[-1].end_line
    return [n for n in around[1:] if (n.start_line, n.end_line) == span] or around[-1:]


def _close_spellings(reader: Reader, index: SearchIndex, name: str) -> list[str]:
    name = shown(from_disk(name.strip()))
    if others := routes_named(reader, name.partition(" ")[2].strip()):
        return [route.label for route in others[:_MOST_SUGGESTED]]
    if spot := _PATH_AND_LINE.fullmatch(name):
        name = spot[1]
    kind, _, rest = name.partition(":")
    name = rest if kind in KINDS["entity"] and rest else name
    leaf = re.split(r"::|[/\\]", name)[-1]
    if not leaf or not index.size:
        return []
    suggestions: list[str] = []
    spellings = (name,) if " /" in f" {name}" else ()
    for typed in dict.fromkeys((*spellings, leaf, *name_parts(leaf)[-1:])):
        nearest = index.best(index.dot(embed([typed])[0]), _NEIGHBOURS)
        labels = {label.casefold(): label for label in map(index.label, reversed(nearest))}
        for close in get_close_matches(typed.casefold(), labels, _MOST_SUGGESTED, 0.75):
            if nodes := named(reader, index, labels[close]):
                suggestions.append(labels[close] if nodes[1:] else spelling_of(nodes[0]))
    return list(dict.fromkeys(suggestions))[:_MOST_SUGGESTED]


def _as_argument(name: str) -> str:
    import shlex

    return name if re.fullmatch(r"\w[\w./:~-]*", name) else shlex.quote(name)
