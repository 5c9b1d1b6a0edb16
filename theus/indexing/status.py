"""What is indexed, and whether it is fresh.

Invariant: this only looks. It builds, repairs and locks nothing.
"""

from contextlib import closing

from msgspec.structs import replace

from theus.indexing.refresh import Refresh, as_shown
from theus.model.paths import shown
from theus.model.results import Status
from theus.source.walk import ignored
from theus.store.cache import open_verified
from theus.store.faults import DamagedStoreError, explained
from theus.store.files import FileTable
from theus.store.reader import graph_size


def status_of(root: str, *, with_ignored: bool) -> Status:
    refresh = Refresh(root)
    try:
        with explained(refresh.folder):
            status = _of_index(refresh)
    except DamagedStoreError as damage:
        refresh.notices.append(f"The index is damaged ({damage.cause}). `theus index` rebuilds it.")
        status = None
    status = status or _without_index(refresh)
    if with_ignored:
        return replace(status, skipped=as_shown(status.skipped + ignored(root)))
    return status


def _of_index(refresh: Refresh) -> Status | None:
    if (opened := open_verified(refresh.folder)) is None:
        return None
    manifest, connection = opened
    with closing(connection):
        outdated = manifest.fingerprint != refresh.fingerprint
        if outdated:
            refresh.notices.append("Theus or its settings changed, so the index will be rebuilt.")
        changed = sorted(
            {*refresh.changes(connection).paths, *refresh.note_changes(connection).places}
        )
        files, nodes, edges = graph_size(connection)
        return Status(
            root=refresh.root,
            store=refresh.folder,
            stale=outdated or bool(changed),
            files=files,
            nodes=nodes,
            edges=edges,
            skipped=refresh.problems(connection)[0],
            indexed=True,
            changed=list(map(shown, changed)),
            languages=FileTable(connection).languages(),
            notices=refresh.notices,
        )


def _without_index(refresh: Refresh) -> Status:
    return Status(
        root=refresh.root,
        store=refresh.folder,
        stale=True,
        files=0,
        nodes=0,
        edges=0,
        skipped=as_shown(refresh.tree.listing.skipped),
        indexed=False,
        changed=list(map(shown, refresh.tree.everything().paths)),
        languages={},
        notices=refresh.notices,
    )
