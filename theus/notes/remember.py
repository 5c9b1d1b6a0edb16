"""Write notes, and tie them to the code that they are about."""

from collections.abc import Sequence

from theus.memory.draft import new_note_text
from theus.memory.notes import Anchor, Scope
from theus.model.graph import Node
from theus.model.results import AnchorState
from theus.notes.recall import known_note, memories, memory_of
from theus.notes.results import Memories, Memory, Remembered
from theus.render.cards import name_of, subject_name
from theus.workspace import OpenIndex, Workspace


def remember(
    workspace: Workspace,
    text: str,
    about: Sequence[str],
    scope: Scope | None,
    pinned: bool | None,
    replaces: str | None,
    program: str,
) -> Remembered:
    text, store = new_note_text(text), workspace.note_store()
    old = None if replaces is None else known_note(workspace, replaces)
    scope = scope or (old.scope if old and old.writable else "project")
    inherited = memory_of(workspace, old.id).anchors if old and old.anchors and not about else ()
    # A global note is read in every project, where the same name means other code.
    quoting = text if "`" in text and scope != "global" else ""
    anchors: list[Anchor] = []
    notices: list[str] = []
    if about or inherited or quoting:
        command = "theus remember TEXT --about"
        (anchors, unsettled), notices = workspace.ask(
            lambda index: _anchors(index, command, about, inherited, quoting)
        )
        notices += unsettled
    note = store.add(
        text,
        scope=scope,
        pinned=bool(old and old.pinned) if pinned is None else pinned,
        anchors=anchors,
        program=program,
        replaces=old.id if old else None,
    )
    return Remembered(note, list(dict.fromkeys(notices + store.notices)))


def confirm(workspace: Workspace, note_ids: Sequence[str], about: Sequence[str]) -> Memories:
    with workspace.reading():
        chosen = [memory_of(workspace, note_id) for note_id in note_ids]
        planned, notices = workspace.ask(
            lambda index: [_anchors_anew(index, each, about) for each in chosen]
        )
    store = workspace.note_store()
    for memory, (anchors, unsettled) in zip(chosen, planned, strict=True):
        if anchors or memory.anchors:
            store.update(memory.note.id, anchors=anchors)
        notices += unsettled
    confirmed = {memory.note.id for memory in chosen}
    after = memories(workspace, lambda note: note.id in confirmed)
    return Memories(after.results, list(dict.fromkeys(notices + after.notices)))


def _anchors_anew(
    index: OpenIndex, memory: Memory, about: Sequence[str]
) -> tuple[list[Anchor], list[str]]:
    command, note = "theus memory confirm ID --about", memory.note
    if about:
        return _anchors(index, command, about, ())
    # A note typed by hand has only its backticks to go by.
    is_loose = note.writable and note.scope != "global" and not memory.anchors
    return _anchors(index, command, (), memory.anchors, note.text if is_loose else "")


def _anchors(
    index: OpenIndex,
    command: str,
    names: Sequence[str],
    former: Sequence[AnchorState],
    quoting: str = "",
) -> tuple[list[Anchor], list[str]]:
    """One for each subject, and a notice for each that could not be settled."""
    # A note with no subject does without numpy.
    from theus.graph.naming import find
    from theus.notes.anchoring import anchor_in

    reader, terms = index.reader, index.searcher.index
    subjects = [find(reader, n, root=index.root, command=command, index=terms) for n in names]
    notices = []
    for anchor in former:
        if node := reader.node(anchor.current or ""):
            subjects.append(node)
        else:
            notices.append(
                f"{subject_name(anchor.subject)} is gone, so the note is no longer tied to it. "
                "To tie it to other code: theus memory confirm ID --about NAME"
            )
    for name, found in _quoted(index, quoting).items():
        if len(found) == 1:
            subjects += found
        elif found and not set(found) & set(subjects):
            notices.append(
                f"`{name}` has {len(found)} meanings, so it ties the note to none. "
                f"Qualify such a name, as in `{_qualified(found[0])}`, or give it to --about."
            )
    unique = dict.fromkeys(subjects)
    return [anchor_in(reader, node, index.text_of, terms) for node in unique], notices


def _quoted(index: OpenIndex, text: str) -> dict[str, list[Node]]:
    """What each name in backticks may mean."""
    from theus.indexing.note_blocks import quoted_names
    from theus.store.lookup import named

    names = quoted_names(text)
    terms = index.searcher.index
    return {name: named(index.reader, terms, name.strip().removesuffix("()")) for name in names}


def _qualified(node: Node) -> str:
    """A spelling with the file's name in it, which backticks take."""
    if node.type != "symbol":
        return node.path or node.label
    stem = (node.path or "").rpartition("/")[2].partition(".")[0]
    return f"{stem}.{name_of(node)}"
