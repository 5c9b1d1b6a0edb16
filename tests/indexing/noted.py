"""Notes and a refreshed index, for tests below the command line."""

from contextlib import closing

from theus.graph.naming import find
from theus.graph.notes import note_states
from theus.indexing.refresh import Refresh
from theus.indexing.snapshot import IndexSnapshot
from theus.memory.note_store import NoteStore
from theus.notes.anchoring import anchor_in
from theus.search.engine import Searcher
from theus.search.note_search import NoteSearch


def refreshed(repo):
    return closing(IndexSnapshot(Refresh(str(repo.root.resolve()), jobs=1), may_write=True))


def remember(repo, text, *names, scope="project"):
    """Returns the note's id."""
    with refreshed(repo) as held:
        anchors = [anchor_in(held.reader, find(held.reader, name), held.text_of) for name in names]
    return NoteStore(repo.root).add(text, scope=scope, anchors=anchors, program="test").id


def fates(repo):
    """By note id, the state and current subject of its first anchor."""
    with refreshed(repo) as held:
        states = note_states(held.reader).items()
    return {key: (note.state, note.anchors[0].current) for key, note in states if note.anchors}


def search(repo, text, **options):
    with refreshed(repo) as held:
        return Searcher(held.reader, held.text_of, lambda: NoteSearch("", "", False, None)).search(
            text, **options
        )
