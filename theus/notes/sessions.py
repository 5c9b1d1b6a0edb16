"""Read the project's sessions, and summarise one that has lapsed so that a question finds it.

Invariant: closing a session never costs an answer, and takes no lock unless there is something to
write. Every query comes through here, so what is heavy is imported where it is used.
"""

import os
from typing import TYPE_CHECKING

from theus.errors import TheusError
from theus.memory.places import main_root, notes_folder
from theus.memory.sessions.records import History, SessionList, Transcript
from theus.workspace import Workspace

if TYPE_CHECKING:
    from theus.memory.sessions.folder import SessionFolder
    from theus.memory.sessions.keeper import Keeper


def close_lapsed(workspace: Workspace, private: bool) -> list[str]:
    """If the last session has lapsed, save its facts and its summary. Returns notices.

    An answer that is not `private` shows neither, and must name no private file.
    """
    folder = os.path.join(notes_folder(main_root(workspace.root)), "sessions")
    if not private or not workspace.refresh or workspace.open_index or not os.path.isdir(folder):
        return []
    try:
        stored = _folder(workspace).newest_open()
    except OSError as error:
        return [f"Cannot read the session in {error.filename}: {error.strerror}."]
    if stored is None or stored.is_live(workspace.settings().session.resume_hours):
        return []
    return _close(workspace, stored.id, waits=False)


def keeper(workspace: Workspace, program: str, *, waits: bool = True) -> "Keeper":
    from theus.memory.sessions.keeper import Keeper

    return Keeper(workspace.note_store(), workspace.settings().session, program, waits=waits)


def live_history(workspace: Workspace) -> History | None:
    stored = _folder(workspace).newest_open()
    if stored is None or not stored.is_live(workspace.settings().session.resume_hours):
        return None
    meta, turns = stored.meta, stored.turns
    earlier, recent = turns[: meta.condensed], turns[meta.condensed :]
    return History(stored.id, meta.topic, meta.summary, earlier, recent, stored.notices)


def all_sessions(workspace: Workspace) -> SessionList:
    ids = _folder(workspace).ids()
    transcripts = _transcripts(workspace, ids[::-1], "".join(ids[-1:]))
    notices = [notice for each in transcripts for notice in each.notices]
    return SessionList([each.session for each in transcripts], notices)


def transcript_named(workspace: Workspace, session_id: str | None) -> Transcript:
    ids = _folder(workspace).ids()
    if not ids:
        raise TheusError("There is no session yet. Begin one with `theus session add`.")
    wanted = session_id or ids[-1]
    found = [each for each in ids if each.startswith(wanted) or each.endswith(wanted)]
    found = [wanted] if wanted in ids else found
    if len(found) != 1:
        which = f"{len(found)} sessions match" if found else "No session has the id"
        raise TheusError(f"{which} {wanted!r}. `theus session list` shows the ids.")
    return _transcripts(workspace, found, ids[-1])[0]


def _transcripts(workspace: Workspace, ids: list[str], newest: str) -> list[Transcript]:
    folder, hours = _folder(workspace), workspace.settings().session.resume_hours
    transcripts = []
    for session_id in ids:
        stored = folder.load(session_id)
        notices, is_live = stored.notices, session_id == newest and stored.is_live(hours)
        is_unsettled = stored.is_rebuilt or stored.meta.provisional
        if workspace.refresh and (is_unsettled or (stored.is_open and not is_live)):
            notices = list(dict.fromkeys(notices + _close(workspace, session_id)))
            stored = folder.load(session_id)
        transcripts.append(Transcript(stored.described(live=is_live), stored.turns, notices))
    return transcripts


def _close(workspace: Workspace, session_id: str, *, waits: bool = True) -> list[str]:
    try:
        return keeper(workspace, "theus", waits=waits).settle([session_id]).notices
    except TheusError as error:
        return [f"A lapsed session is not summarised yet. {error}"]


def _folder(workspace: Workspace) -> "SessionFolder":
    from theus.memory.sessions.folder import SessionFolder

    return SessionFolder(notes_folder(main_root(workspace.root)))
