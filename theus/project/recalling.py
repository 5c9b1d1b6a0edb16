"""Read notes, each with the state that the code has left it in."""

import os
from collections.abc import Callable

from theus.config.folders import config_dir
from theus.config.settings import MemorySettings, load_settings
from theus.errors import TheusError
from theus.graph.notes import needs_check, note_states
from theus.indexing.snapshot import IndexSnapshot
from theus.memory.notes import Note
from theus.model.ids import memory_id
from theus.project.arguments import at_least, check_scope
from theus.project.settling import Settling
from theus.render.notes import Memories, Memory
from theus.text.terminal import counted

# How many of the best pieces of code bring their notes along.
_SUBJECTS = 5


class Recalling(Settling):
    @property
    def memory_settings(self) -> MemorySettings:
        """The `[memory]` settings that apply to this project."""
        return load_settings(self.root).memory

    def notes(self, *, scope: str | None = None, private: bool = True) -> Memories:
        """Every note, pinned ones first and then the newest."""
        check_scope(scope)
        return self._memories(lambda note: scope in (None, note.scope), private=private)

    def note(self, note_id: str) -> Memory:
        """One note, by its own id or its node's, with the state of the code that it is about."""
        wanted = self._known_note(note_id).id
        if found := self._memories(lambda note: note.id == wanted).results:
            return found[0]
        raise TheusError(f"The note {wanted} is not in the index yet. Run `theus index`.")

    def recall(
        self,
        text: str = "",
        *,
        limit: int | None = None,
        scope: str | None = None,
        private: bool = True,
    ) -> Memories:
        """Pinned notes first, then those that bear most on `text`, or without it the newest."""
        limit = self.memory_settings.recall_limit if limit is None else limit
        at_least(1, limit=limit)
        settled = self._settle_lapsed(private=private)
        every = self.notes(scope=scope, private=private)
        chosen, notices = every.results, settled + every.notices
        if chosen and text.strip():
            # Other scopes' notes take places in the ranking too.
            most = len(chosen) if scope is None else len(self._library().notes())
            ranked, more = self._ask(lambda held: self._relevant(held, text, most, private))
            ranks = {node_id: rank for rank, node_id in enumerate(ranked)}
            chosen = sorted(
                (each for each in chosen if each.note.pinned or each.node.id in ranks),
                key=lambda each: (not each.note.pinned, ranks.get(each.node.id, len(ranks))),
            )
            notices = list(dict.fromkeys(notices + more))
        if len(chosen) > limit:
            notices.append(f"Showing {limit} of {len(chosen)} notes. Raise --limit for more.")
        return Memories(chosen[:limit], notices)

    def stale_notes(self, *, scope: str | None = None, private: bool = True) -> Memories:
        """The notes whose code has changed or is gone."""
        every = self.notes(scope=scope, private=private)
        stale = [each for each in every.results if needs_check(each.node)]
        return Memories(stale, every.notices)

    def _known_note(self, note_id: str) -> Note:
        """By its own id, or its node's."""
        notes = self._library().notes()
        by_id = {memory_id(note.id): note for note in notes} | {note.id: note for note in notes}
        if note_id not in by_id:
            raise TheusError(f"No note has the id {note_id!r}. `theus memory list` shows the ids.")
        return by_id[note_id]

    def _memories(self, is_wanted: Callable[[Note], bool], *, private: bool = True) -> Memories:
        library = self._library()
        notes = [n for n in library.notes() if is_wanted(n) and (private or not n.private)]
        # A notice can name a private file.
        problems = [each for each in library.notices if private or self._is_about_repository(each)]
        if not notes:
            return Memories([], problems)
        # Among notes typed by hand, which have no time, the user's own come first.
        notes.sort(key=lambda note: (note.pinned, note.time, note.writable), reverse=True)

        def judged(held: IndexSnapshot) -> list[Memory]:
            states = note_states(held.reader)
            nodes = ((note, held.reader.node(memory_id(note.id))) for note in notes)
            return [Memory(note, node, states[note.id].anchors) for note, node in nodes if node]

        memories, notices = self._ask(judged)
        if missing := len(notes) - len(memories):
            notices.append(f"Left out, as the index is behind: {counted(missing, 'note')}.")
        return Memories(memories, list(dict.fromkeys(notices + problems)))

    def _is_about_repository(self, notice: str) -> bool:
        return os.path.join(self.root, "") in notice and config_dir() not in notice

    def _relevant(self, held: IndexSnapshot, text: str, most: int, private: bool) -> list[str]:
        """The ids of notes that hold the words, then of those about code that does."""
        search = self._searcher_of(held).search
        by_words = search(text, limit=most, depth=0, types=["memory"], private=private).results
        subjects = search(text, limit=_SUBJECTS, depth=0, private=private).results
        nodes = [*(hit.node for hit in by_words), *(note for hit in subjects for note in hit.notes)]
        return list(dict.fromkeys(node.id for node in nodes))
