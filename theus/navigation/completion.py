"""Finish a name that is half typed.

Invariant: nothing here builds, refreshes or locks the index, so a key press never waits for it.
"""

from collections.abc import Iterator
from contextlib import closing

from theus.config.folders import store_folder
from theus.errors import TheusError
from theus.model.graph import KINDS
from theus.model.ids import file_id, symbol_prefix
from theus.model.paths import from_disk, shown
from theus.store.cache import open_snapshot
from theus.store.faults import explained
from theus.store.reader import Reader

_MOST_OWNERS = 200


def names_from(root: str, prefix: str, *, only_paths: bool) -> list[str]:
    prefix, folder = shown(from_disk(prefix)), store_folder(root)
    try:
        with explained(folder):
            if (opened := open_snapshot(folder)) is None:
                return []
            with closing(opened[1]) as connection:
                found = set((_paths if only_paths else _names)(Reader(connection), prefix))
    except TheusError:
        # The next question repairs the index, or says what is wrong with it.
        return []
    fitting = [name for name in found if name.startswith(prefix)]
    fitting = fitting or [name for name in found if name.lower().startswith(prefix.lower())]
    return sorted(fitting)


def _names(reader: Reader, prefix: str) -> Iterator[str]:
    from theus.store.lookup import labels_from

    yield from labels_from(reader, prefix)
    yield from _paths(reader, prefix)
    yield from _entities(reader, prefix)
    path, mark, _ = prefix.partition("::")
    if mark and (block := reader.block_of(file_id(path))):
        symbols = (node for node in reader.nodes_of(block)[1:] if node.kind != "section")
        keys = (node.id.removeprefix(symbol_prefix(path)).replace("%25", "%") for node in symbols)
        yield from (f"{path}::{key}" for key in keys)
    for separator in (".", "::"):
        if owner := prefix.rpartition(separator)[0]:
            yield from (owner + separator + label for label in _members(reader, owner))


def _paths(reader: Reader, prefix: str) -> Iterator[str]:
    from theus.store.lookup import paths_from

    for path in paths_from(reader, prefix):
        yield shown(path[: path.find("/", len(prefix)) + 1 or None])


def _entities(reader: Reader, prefix: str) -> Iterator[str]:
    from theus.graph.entity_names import entities_of, path_of

    kind, colon, _ = prefix.partition(":")
    if colon and kind in KINDS["entity"]:
        yield from (node.id.removeprefix("entity:") for node in entities_of(reader, kind))
    elif prefix.startswith("/"):
        yield from map(path_of, entities_of(reader, "route"))


def _members(reader: Reader, owner: str) -> Iterator[str]:
    """The labels right inside each symbol that is called `owner`."""
    from theus.store.lookup import named
    from theus.store.postings.index import SearchIndex

    for node in named(reader, SearchIndex(reader.connection), owner)[:_MOST_OWNERS]:
        for member in reader.nodes_of(reader.block_of(node.id) or 0):
            if member.id == f"{node.id}.{member.label}":
                yield member.label
