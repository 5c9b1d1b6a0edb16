"""The public Python API. Each method checks its arguments and hands over to a feature's package.

Every command imports this file, so a method imports its feature when it is called.
"""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, get_args

from theus.config.folders import find_root
from theus.errors import TheusError
from theus.indexing.refresh import Progress, Refresh
from theus.indexing.status import status_of
from theus.memory.notes import NoteFile, Scope
from theus.notes import sessions
from theus.workspace import Workspace

if TYPE_CHECKING:
    import networkx

    from theus.config.settings import MemorySettings
    from theus.context.contents import Package
    from theus.context.material import Material
    from theus.export.formats import Export
    from theus.memory.jsonl import Imported
    from theus.memory.projects import KnownProject
    from theus.memory.sessions.records import History, Recorded, SessionList, Transcript, Turn
    from theus.memory.snapshots import Snapshot
    from theus.model.checks import Findings
    from theus.model.history import Origins
    from theus.model.impact import Impact, Selection
    from theus.model.results import Answer, IndexReport, Status
    from theus.model.setup import Setup
    from theus.model.walks import Calls, Chain, Profile, Usages
    from theus.notes.results import Forgotten, Memories, Memory, Remembered
    from theus.repomap.atlas import Atlas
    from theus.repomap.maps import Map


class Project:
    """The repository at `root`, or the one around the current folder. Use one for each thread.

    A question first builds or refreshes the index, unless `refresh` is false.
    `progress(stage, done, total)` is called as indexing goes on. A name that fits nothing raises
    `UnknownNameError`, and one that fits several things, `AmbiguousNameError`.
    """

    def __init__(
        self,
        root: str | os.PathLike[str] | None = None,
        *,
        refresh: bool = True,
        progress: Progress | None = None,
    ) -> None:
        self.root = find_root(root)
        self._workspace = Workspace(self.root, refresh, progress)

    # The index

    def index(
        self,
        *,
        full: bool = False,
        jobs: int | None = None,
        from_store: str | os.PathLike[str] | None = None,
    ) -> IndexReport:
        """Build or update the index, and write `graph.json` and `embeddings.json`.

        `from_store` is another checkout, or its knowledge folder, for a first index to start from.
        """
        from theus.history.sync import syncing

        _at_least(1, jobs=jobs)
        if full and from_store is not None:
            raise TheusError("--full starts from nothing, and --from from another index. Give one.")
        refresh = Refresh(self.root, self._workspace.progress, jobs)
        with syncing(self.root, refresh.all_settings.history, anew=full):
            return refresh.index(full=full, from_store=from_store)

    def status(self, *, ignored: bool = False) -> Status:
        """How fresh the index is, and its counts. It only looks.

        With `ignored`, `skipped` also lists what ignore rules leave out.
        """
        return status_of(self.root, with_ignored=ignored)

    @contextmanager
    def snapshot(self, *, private: bool = True) -> Iterator[list[str]]:
        """Check freshness once. Each question inside the block sees the index as it is now.

        With `private`, a session that has lapsed is summarised first. Yields notices about that.
        """
        notices = sessions.close_lapsed(self._workspace, private)
        with self._workspace.reading():
            yield notices

    @staticmethod
    def projects() -> list[KnownProject]:
        """Every project that has an index or notes, by its root."""
        from theus.memory.projects import known_projects

        return known_projects()

    @staticmethod
    def free_projects(*, dry_run: bool = False) -> list[KnownProject]:
        """Delete the indexes of projects whose folder is gone, and list those. Notes stay."""
        from theus.memory.projects import free_vanished, vanished_projects

        return vanished_projects() if dry_run else free_vanished()

    @staticmethod
    def setup(
        clients: Sequence[str] = (),
        *,
        root: str | os.PathLike[str] | None = None,
        remove: bool = False,
        dry_run: bool = False,
    ) -> Setup:
        """Register the MCP server with `clients`, for all projects or for the one at `root`.

        With none, it only says which clients are there.
        """
        from theus.setup.registration import set_up

        folder = None if root is None else find_root(root)
        return set_up(_several(clients), folder, remove=remove, dry_run=dry_run)

    # Search and context

    def query(
        self,
        text: str,
        *,
        limit: int = 10,
        depth: int = 1,
        types: Sequence[str] = (),
        paths: Sequence[str] = (),
        languages: Sequence[str] = (),
        private: bool = True,
    ) -> Answer:
        """The nodes that best answer `text`, and the graph within `depth` edges of them.

        Empty `text` with a filter lists what passes it. Without `private`, the answer holds no
        private note and is safe to share.
        """
        closed = sessions.close_lapsed(self._workspace, private)
        answer = self._workspace.answer(
            lambda index: index.searcher.search(
                text,
                limit=limit,
                depth=depth,
                types=_several(types),
                paths=_several(paths),
                languages=_several(languages),
                private=private,
            )
        )
        answer.notices[:0] = closed
        return answer

    def context(
        self,
        text: str = "",
        *,
        budget: int = 4000,
        format: str = "text",
        diff: str | None = None,
        paths: Sequence[str] = (),
        private: bool = True,
        full: bool = False,
        session: bool = False,
    ) -> Package:
        """Standing text, notes, code and, with `session`, history for a task. It writes no note.

        JSON is never cut. Its `spent` is that of the text format.
        """
        from theus.context.packing import ContextRequest, package_for

        _at_least(1, budget=budget)
        request = ContextRequest(text.strip(), budget, diff, _several(paths), private)
        return package_for(self._workspace, request, format, full=full, session=session)

    def material(
        self,
        text: str = "",
        *,
        diff: str | None = None,
        paths: Sequence[str] = (),
        private: bool = True,
        budget: int = 4000,
    ) -> Material:
        """The code and notes that bear on `text`, and on all that differs from the revision `diff`.

        Nothing is cut: a large `budget` only widens the search. To write the result within a
        budget, pass it to `theus.context.package.render_context`.
        """
        from theus.context.packing import ContextRequest, material_for

        request = ContextRequest(text, budget, diff, _several(paths), private)
        return material_for(self._workspace, request)

    # Walks of the graph

    def show(
        self, name: str, *, depth: int = 1, guesses: bool = False, private: bool = True
    ) -> Profile:
        """A node's source, its neighbours by relation, its tests and its notes."""
        from theus.navigation.walks import show

        _at_least(1, depth=depth)
        return self._workspace.answer(lambda index: show(index, name, depth, guesses, private))

    def callers(
        self, name: str, *, depth: int = 1, guesses: bool = False, private: bool = True
    ) -> Calls:
        """What calls `name`, within `depth` calls, nearest first."""
        return self._calls(name, "callers", depth, guesses, private)

    def callees(
        self, name: str, *, depth: int = 1, guesses: bool = False, private: bool = True
    ) -> Calls:
        """What `name` calls, within `depth` calls, nearest first."""
        return self._calls(name, "callees", depth, guesses, private)

    def _calls(self, name: str, direction: str, depth: int, guesses: bool, private: bool) -> Calls:
        from theus.navigation.walks import calls

        _at_least(1, depth=depth)
        return self._workspace.answer(
            lambda index: calls(index, name, direction, depth, guesses, private)
        )

    def path(
        self,
        start: str,
        goal: str,
        *,
        depth: int | None = None,
        guesses: bool = False,
        private: bool = True,
    ) -> Chain:
        """The shortest chain of calls, else of any edges, of at most `depth` steps."""
        from theus.navigation.walks import chain

        _at_least(1, depth=depth)
        return self._workspace.answer(
            lambda index: chain(index, start, goal, depth, guesses, private)
        )

    def usages(self, name: str, *, literal: bool = False, paths: Sequence[str] = ()) -> Usages:
        """Every line to look at before `name` changes. With `literal`, those with that text."""
        from theus.navigation.usages import usages_of

        return self._workspace.answer(
            lambda index: usages_of(index, name, _several(paths), literal=literal)
        )

    def why(self, name: str, *, private: bool = True) -> Origins:
        """The commits that shaped `name`, the files that usually change with it, and its notes."""
        from theus.history.why import origins_of

        return self._workspace.answer(lambda index: origins_of(index, name, private))

    def names(self, prefix: str, limit: int = 50, *, only_paths: bool = False) -> list[str]:
        """The NAMEs that start with `prefix`, sorted: labels, `Owner.member`, paths, `path::name`.

        An entity also goes by `kind:label`, and a route by its path. A file's path is given up to
        its next `/`. Letter case is ignored only if nothing fits as typed.
        The index is read as it is; without one that can be read, there are no names.
        """
        from theus.navigation.completion import names_from

        _at_least(1, limit=limit)
        return names_from(self.root, prefix, only_paths=only_paths)[:limit]

    def impact(
        self,
        names: Sequence[str] = (),
        *,
        diff: str | None = None,
        depth: int | None = None,
        guesses: bool = False,
        private: bool = True,
    ) -> Impact:
        """What depends on `names`, and on what changed since or in `diff`, as git names it."""
        from theus.impact.analysis import impact_of
        from theus.impact.ranges import answer_after

        _at_least(0, depth=depth)
        return answer_after(
            self._workspace,
            diff,
            lambda index: impact_of(index, _several(names), diff, depth, guesses, private),
        )

    def tests_for(
        self,
        names: Sequence[str] = (),
        *,
        diff: str | None = None,
        depth: int | None = None,
        private: bool = True,
    ) -> Selection:
        """The tests that may run the changed code, best first, as their runners name them."""
        from theus.impact.analysis import tests_for
        from theus.impact.ranges import answer_after

        _at_least(0, depth=depth)
        return answer_after(
            self._workspace,
            diff,
            lambda index: tests_for(index, _several(names), diff, depth, private),
        )

    # The whole graph

    def map(
        self, text: str = "", *, paths: Sequence[str] = (), limit: int = 2000, private: bool = True
    ) -> Map:
        """The main parts, the entry points and the `limit` most important symbols.

        `text` ranks symbols by how near they are to its search hits. Without `private`, the map
        holds no private note and is safe to share.
        """
        from theus.repomap.maps import map_of

        _at_least(1, limit=limit)
        return self._workspace.answer(
            lambda index: map_of(index, text, _several(paths), limit, private)
        )

    def check(
        self, *, unused: bool = True, cycles: bool = True, diff: str | None = None
    ) -> Findings:
        """Code that nothing reaches, and import cycles. With `diff`, only those that are new."""
        from theus.checks.findings import CYCLES, UNUSED, check

        if not unused and not cycles:
            raise TheusError("There is nothing to check. Leave unused or cycles on.")
        return check(self._workspace, [UNUSED] * unused + [CYCLES] * cycles, diff)

    def atlas(self, *, private: bool = False) -> Atlas:
        """The whole graph with its main parts. `theus.view.page.page_of` makes the page of it."""
        from theus.repomap.atlas import atlas_of

        return self._workspace.answer(
            lambda index: atlas_of(index.visible(private), index.searcher.index, private=private)
        )

    def export(
        self,
        name: str | None = None,
        *,
        format: str = "json",
        query: str | None = None,
        limit: int = 10,
        depth: int = 1,
        types: Sequence[str] = (),
        paths: Sequence[str] = (),
        guesses: bool = False,
        private: bool = False,
    ) -> Export:
        """The graph as `graphml`, `dot`, `mermaid` or `json`. It writes no file.

        With a `name`, or the `limit` best results of a `query`, it is the part within `depth`
        edges of those. An export is made to be shared, so it has private notes only if asked.
        """
        from theus.export.formats import Export, format_named
        from theus.export.selection import ExportRequest, subgraph_of

        chosen = format_named(format)
        _at_least(0, depth=depth)
        request = ExportRequest(
            name, query, limit, depth, _several(types), _several(paths), guesses, private
        )
        graph, notices = subgraph_of(self._workspace, request)
        text = chosen.write(graph)
        notices += chosen.warnings(graph, text)
        return Export(text, len(graph.nodes), len(graph.edges), notices)

    def graph(
        self,
        name: str | None = None,
        *,
        query: str | None = None,
        limit: int = 10,
        depth: int = 1,
        types: Sequence[str] = (),
        paths: Sequence[str] = (),
        guesses: bool = False,
        private: bool = False,
    ) -> networkx.MultiDiGraph[str]:
        """What `export` would write, as a networkx graph with the fields of `graph.json`.

        Its `graph["notices"]` holds the notices.
        """
        from theus.export.node_link import to_networkx
        from theus.export.selection import ExportRequest, subgraph_of

        _at_least(0, depth=depth)
        request = ExportRequest(
            name, query, limit, depth, _several(types), _several(paths), guesses, private
        )
        subgraph, notices = subgraph_of(self._workspace, request)
        graph = to_networkx(subgraph)
        graph.graph["notices"] = notices
        return graph

    # Notes

    @property
    def memory_settings(self) -> MemorySettings:
        """The `[memory]` settings that apply to this project."""
        return self._workspace.settings().memory

    def remember(
        self,
        text: str,
        *,
        about: Sequence[str] = (),
        scope: Scope | None = None,
        pinned: bool | None = None,
        replaces: str | None = None,
        rule: bool | None = None,
        program: str = "theus-python",
    ) -> Remembered:
        """Add a note about each NAME in `about`, and each unambiguous name in backticks.

        Only those need the index. Unless told otherwise, a note that `replaces` another takes
        its scope, pin and subjects, and any other is an unpinned `project` note.
        A `rule` does not go stale when its code changes. A text that the scope has adds no note.
        """
        from theus.notes.remember import remember

        _check_scope(scope)
        return remember(
            self._workspace, text, _several(about), scope, pinned, rule, replaces, program
        )

    def confirm(self, *note_ids: str, about: Sequence[str] = ()) -> Memories:
        """Anchor notes to their code as it now is, or with `about` to other code."""
        from theus.notes.remember import confirm

        return confirm(self._workspace, note_ids, _several(about))

    def forget(self, *note_ids: str, purge: bool = False) -> Forgotten:
        """Remove notes from their files and the indexes; with `purge`, from every copy."""
        from theus.notes.forget import forget

        return forget(self._workspace, note_ids, purge)

    def prunable(self, *, changed: bool = False) -> Memories:
        """Old log entries, and notes whose every subject is gone or, with `changed`, has changed.

        Pinned notes stay, and so do global ones, whose subjects may be in another project.
        """
        from theus.notes.forget import prunable

        return prunable(self._workspace, changed)

    def recall(
        self,
        text: str = "",
        *,
        limit: int | None = None,
        scope: str | None = None,
        private: bool = True,
    ) -> Memories:
        """Pinned notes first, then those that bear most on `text`, or without it the newest.

        With `text`, the turns of ended sessions are searched too.
        """
        from theus.notes.recall import recall

        limit = self.memory_settings.recall_limit if limit is None else limit
        _at_least(1, limit=limit)
        closed = sessions.close_lapsed(self._workspace, private)
        _check_scope(scope)
        recalled = recall(self._workspace, text, limit, scope, private)
        recalled.notices[:0] = closed
        return recalled

    def notes(self, *, scope: str | None = None, private: bool = True) -> Memories:
        """Every note, pinned ones first and then the newest."""
        from theus.notes.recall import notes_in

        _check_scope(scope)
        return notes_in(self._workspace, scope, private)

    def note(self, note_id: str) -> Memory:
        """One note, by its own id or its node's, with the state of the code that it is about."""
        from theus.notes.recall import memory_of

        return memory_of(self._workspace, note_id)

    def stale_notes(self, *, scope: str | None = None, private: bool = True) -> Memories:
        """The notes whose code has changed or is gone."""
        from theus.notes.recall import stale_among

        return stale_among(self.notes(scope=scope, private=private))

    def note_ids(self, prefix: str = "") -> dict[str, str]:
        """The text of each note that can be changed, by its id, the newest first."""
        notes = sorted(self._workspace.note_store().notes(), key=lambda n: n.time, reverse=True)
        return {n.id: n.text for n in notes if n.writable and n.id.startswith(prefix)}

    @staticmethod
    def install_model(name: str | None = None) -> str:
        """Download a sentence model, and set `search.model` to its folder, which is returned.

        Nothing else in Theus opens a connection.
        """
        from theus.notes.model_install import install

        return install(name)

    # Whole note files. None of these needs an index.

    def note_files(self) -> dict[NoteFile, int | None]:
        """The files that may be edited, with how many notes each has, or None if it is missing."""
        store = self._workspace.note_store()
        counts = {file: len(store.read(file)) for file in store.files() if file.writable}
        return dict.fromkeys(store.standard_files()) | counts

    def file_of_note(self, note_id: str) -> NoteFile | None:
        """The file that holds a note, or None if no note has that id."""
        store = self._workspace.note_store()
        path = next((note.file for note in store.notes() if note.id == note_id), None)
        return next((file for file in store.files() if file.path == path), None)

    def ensure_note_file(self, file: NoteFile) -> bool:
        """Create `file` and its folder if they are missing, and say whether it was."""
        return self._workspace.note_store().ensure(file)

    def import_notes(self, data: bytes, *, scope: Scope = "project") -> Imported:
        """Apply JSON Lines to the notes of `scope`: every line, or none."""
        _check_scope(scope)
        return self._workspace.note_store().import_jsonl(data, scope)

    def export_notes(self, *, scope: Scope | None = None, private: bool = True) -> bytes:
        """Notes as JSON Lines. Without `private`, only those that are safe to share."""
        _check_scope(scope)
        return self._workspace.note_store().export_jsonl(scope, private=private)

    def note_snapshots(self) -> list[Snapshot]:
        """The copies taken before note files were rewritten, the newest first."""
        return self._workspace.note_store().snapshots()

    def restore_notes(self, snapshot_id: str | None = None) -> Snapshot:
        """Put a file back as that snapshot, else the newest, has it."""
        return self._workspace.note_store().restore(snapshot_id)

    def carry_notes(self, old_root: str) -> int:
        """Take over the private notes of a checkout that has moved here. Returns how many."""
        from theus.memory.projects import carry_notes

        return carry_notes(old_root, self.root)

    # Sessions

    def history(self) -> History | None:
        """The live session, if there is one. This writes nothing."""
        return sessions.live_history(self._workspace)

    def add_turns(
        self,
        turns: Sequence[Turn],
        *,
        topic: str | None = None,
        budget: int | None = None,
        program: str = "session",
        resent: bool = False,
    ) -> Recorded:
        """Add to the live session, or begin one.

        If history outgrows its share of a package of `budget` tokens, the user's facts are saved
        as notes and older turns are condensed. With `resent`, the list may start with turns that
        were added before, and those are passed over.
        """
        from theus.context.sharing import room_for_history

        _at_least(1, budget=budget)
        room = room_for_history(self._workspace, budget)
        keeper = sessions.keeper(self._workspace, program)
        return keeper.add(turns, room, topic=topic, resent=resent)

    def end_session(self, *, program: str = "session") -> Recorded:
        """Save the open session's facts and its summary. The next turn begins another."""
        return sessions.keeper(self._workspace, program).end()

    def sessions(self) -> SessionList:
        """Every session, the newest first. Those that have lapsed are summarised on the way."""
        return sessions.all_sessions(self._workspace)

    def session(self, session_id: str | None = None) -> Transcript:
        """Every turn of a session: by its id or either end of that, else the newest."""
        return sessions.transcript_named(self._workspace, session_id)


def _at_least(least: int, **numbers: int | None) -> None:
    for name, number in numbers.items():
        if number is not None and number < least:
            raise TheusError(f"{name} is {number}. Make it {least} or more.")


def _check_scope(scope: str | None) -> None:
    if scope is not None and scope not in get_args(Scope):
        raise TheusError(f"There is no scope {scope!r}. Use one of: {', '.join(get_args(Scope))}.")


def _several(values: Sequence[str]) -> Sequence[str]:
    """A lone string is a sequence too, but its letters are never what was meant."""
    return [values] if isinstance(values, str) and values else values
