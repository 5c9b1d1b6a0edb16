"""Keep the shell's queries as a session.

Invariant: recording follows the answer and never fails a line. The shell ends only a session that
is all its own, so it cuts no other conversation short. No note's text is copied into a turn.
"""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from theus.cli import streams
from theus.errors import TheusError
from theus.memory.sessions.records import Recorded, Turn
from theus.memory.sessions.spoken_secrets import masked
from theus.model.graph import Node
from theus.render.cards import name_of

if TYPE_CHECKING:
    from theus.api import Project

_RESULTS_NAMED = 3


class Recorder:
    """`project` does not refresh: the query that is recorded has just done that."""

    def __init__(self, project: "Project") -> None:
        self._project = project
        # How many turns this shell has added to each session.
        self._added: dict[str, int] = {}
        self._told: set[str] = set()

    def add_query(self, params: Mapping[str, Any]) -> None:
        """`params` are those that `theus query` ran with."""
        if not (text := streams.read_text(params["words"])):
            return
        with self._told_if_failing("The session is not being recorded"):
            turns = [Turn("user", masked(text)), Turn("assistant", self._found(text, params))]
            recorded = self._project.add_turns(turns, program="shell")
            if session := recorded.session:
                self._added[session.id] = self._added.get(session.id, 0) + recorded.added
            self._report(recorded)

    def finish(self) -> None:
        if not self._added:
            return
        with self._told_if_failing("The session was not ended"):
            live = self._project.history()
            if live is None or live.session not in self._added:
                return
            if len(live.earlier) + len(live.turns) > self._added[live.session]:
                streams.tell("The session has others' turns too. 'theus session end' ends it.")
            else:
                self._report(self._project.end_session(program="shell"))

    def _found(self, text: str, params: Mapping[str, Any]) -> str:
        filters = {key: params[key] for key in ("limit", "types", "paths", "languages")}
        hits = self._project.query(text, depth=0, **filters).results
        code = [_place(hit.node) for hit in hits if hit.node.is_code]
        return f"Found {', '.join(code[:_RESULTS_NAMED])}." if code else "Found no code."

    @contextmanager
    def _told_if_failing(self, what: str) -> Iterator[None]:
        try:
            yield
        except (TheusError, OSError) as error:
            self._tell_once(f"{what}: {error}")

    def _report(self, recorded: Recorded) -> None:
        for notice in recorded.notices:
            self._tell_once(notice)
        for note in recorded.notes:
            if note.kind == "summary":
                self._tell_once(f"Summarised a session in {note.file}")
            else:
                self._tell_once(f"Remembered: {note.text} (undo with 'theus forget {note.id}')")

    def _tell_once(self, message: str) -> None:
        if message not in self._told:
            self._told.add(message)
            streams.tell_all([message])


def _place(node: Node) -> str:
    if node.type == "symbol":
        return f"{name_of(node)} ({node.path}:{node.start_line})"
    return node.path or node.label if node.type == "file" else node.label
