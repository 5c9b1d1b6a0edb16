"""Write notes, and tie them to the code that they are about."""

from collections.abc import Sequence

from msgspec import Struct

from theus.indexing.snapshot import IndexSnapshot
from theus.memory.notes import Anchor, Note, Scope
from theus.model.graph import Node
from theus.model.results import AnchorState
from theus.project.arguments import check_scope, several
from theus.project.recalling import Recalling
from theus.render.cards import name_of, subject_name
from theus.render.notes import Memories, Memory


class Remembered(Struct, frozen=True):
    """The note as it was saved."""

    note: Note
    notices: list[str]


class Remembering(Recalling):
    def remember(
        self,
        text: str,
        *,
        about: Sequence[str] = (),
        scope: Scope | None = None,
        pinned: bool | None = None,
        replaces: str | None = None,
        program: str = "theus-python",
    ) -> Remembered:
        """Add a note about each NAME in `about`, and each unambiguous name in backticks.

        Only those need the index. Unless told otherwise, a note that `replaces` another takes
        its scope, pin and subjects, and any other is an unpinned `project` note.
        """
        from theus.memory.draft import new_note_text

        check_scope(scope)
        text, about, library = new_note_text(text), several(about), self._library()
        old = None if replaces is None else self._known_note(replaces)
        scope = scope or (old.scope if old and old.writable else "project")
        inherited = self.note(old.id).anchors if old and old.anchors and not about else ()
        # A global note is read in every project, where the same name means other code.
        quoting = text if "`" in text and scope != "global" else ""
        anchors: list[Anchor] = []
        notices: list[str] = []
        if about or inherited or quoting:
            command = "theus remember TEXT --about"
            (anchors, unsettled), notices = self._ask(
                lambda held: self._anchors(held, command, about, inherited, quoting)
            )
            notices += unsettled
        note = library.add(
            text,
            scope=scope,
            pinned=bool(old and old.pinned) if pinned is None else pinned,
            anchors=anchors,
            program=program,
            replaces=old.id if old else None,
        )
        return Remembered(note, list(dict.fromkeys(notices + library.notices)))

    def confirm(self, *note_ids: str, about: Sequence[str] = ()) -> Memories:
        """Anchor notes to their code as it now is, or with `about` to other code."""
        about = several(about)
        with self._reading():
            memories = [self.note(note_id) for note_id in note_ids]
            planned, notices = self._ask(
                lambda held: [self._anchors_anew(held, each, about) for each in memories]
            )
        library = self._library()
        for memory, (anchors, unsettled) in zip(memories, planned, strict=True):
            if anchors or memory.anchors:
                library.update(memory.note.id, anchors=anchors)
            notices += unsettled
        confirmed = {memory.note.id for memory in memories}
        after = self._memories(lambda note: note.id in confirmed)
        return Memories(after.results, list(dict.fromkeys(notices + after.notices)))

    def _anchors_anew(
        self, held: IndexSnapshot, memory: Memory, about: Sequence[str]
    ) -> tuple[list[Anchor], list[str]]:
        command, note = "theus memory confirm ID --about", memory.note
        if about:
            return self._anchors(held, command, about, ())
        # A note typed by hand has only its backticks to go by.
        is_loose = note.writable and note.scope != "global" and not memory.anchors
        return self._anchors(held, command, (), memory.anchors, note.text if is_loose else "")

    def _anchors(
        self,
        held: IndexSnapshot,
        command: str,
        names: Sequence[str],
        former: Sequence[AnchorState],
        quoting: str = "",
    ) -> tuple[list[Anchor], list[str]]:
        """One for each subject, and a notice for each that could not be settled."""
        from theus.graph.naming import find
        from theus.notes.anchoring import anchor_in

        reader, index = held.reader, self._searcher_of(held).index
        subjects = [find(reader, n, root=self.root, command=command, index=index) for n in names]
        notices = []
        for anchor in former:
            if node := reader.node(anchor.current or ""):
                subjects.append(node)
            else:
                notices.append(
                    f"{subject_name(anchor.subject)} is gone, so the note is no longer tied to it. "
                    "To tie it to other code: theus memory confirm ID --about NAME"
                )
        for name, found in self._quoted(held, quoting).items():
            if len(found) == 1:
                subjects += found
            elif found and not set(found) & set(subjects):
                notices.append(
                    f"`{name}` has {len(found)} meanings, so it ties the note to none. "
                    f"Qualify such a name, as in `{_qualified(found[0])}`, or give it to --about."
                )
        unique = dict.fromkeys(subjects)
        return [anchor_in(reader, node, held.text_of, index) for node in unique], notices

    def _quoted(self, held: IndexSnapshot, text: str) -> dict[str, list[Node]]:
        """What each name in backticks may mean."""
        from theus.indexing.note_blocks import quoted_names
        from theus.store.lookup import named

        names = quoted_names(text)
        index = self._searcher_of(held).index
        return {name: named(held.reader, index, name.strip().removesuffix("()")) for name in names}


def _qualified(node: Node) -> str:
    """A spelling with the file's name in it, which backticks take."""
    if node.type != "symbol":
        return node.path or node.label
    stem = (node.path or "").rpartition("/")[2].partition(".")[0]
    return f"{stem}.{name_of(node)}"
