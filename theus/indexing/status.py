"""What is indexed, and whether it is fresh.

Invariant: this only looks. It builds, repairs and locks nothing.
"""

from contextlib import closing

from msgspec.structs import replace

from theus.indexing.freshness import Freshness, as_shown
from theus.model.paths import shown
from theus.model.results import Status
from theus.source.walk import ignored
from theus.store.cache import open_verified
from theus.store.faults import DamagedStoreError, explained
from theus.store.files import FileTable
from theus.store.reader import graph_size


def status_of(root: str, *, with_ignored: bool) -> Status:
    look = Freshness(root)
    try:
        with explained(look.folder):
            status = _of_index(look)
    except DamagedStoreError as damage:
        look.notices.append(f"The index is damaged ({damage.cause}). `theus index` rebuilds it.")
        status = None
    status = status or _without_index(look)
    if with_ignored:
        return replace(status, skipped=as_shown(status.skipped + ignored(root)))
    return status


def _of_index(look: Freshness) -> Status | None:
    if (opened := open_verified(look.folder)) is None:
        return None
    manifest, connection = opened
    with closing(connection):
        outdated = manifest.indexer_version != look.indexer_version
        if outdated:
            look.notices.append("Theus or its settings changed, so the index will be rebuilt.")
        changed = sorted({*look.changes(connection).paths, *look.note_changes(connection).places})
        files, nodes, edges = graph_size(connection)
        return Status(
            root=look.root,
            store=look.folder,
            stale=outdated or bool(changed),
            files=files,
            nodes=nodes,
            edges=edges,
            skipped=look.problems(connection)[0],
            indexed=True,
            changed=list(map(shown, changed)),
            languages=FileTable(connection).languages(),
            notices=look.notices,
        )


def _without_index(look: Freshness) -> Status:
    return Status(
        root=look.root,
        store=look.folder,
        stale=True,
        files=0,
        nodes=0,
        edges=0,
        skipped=as_shown(look.tree.listing.skipped),
        indexed=False,
        changed=list(map(shown, look.tree.everything().paths)),
        languages={},
        notices=look.notices,
    )
