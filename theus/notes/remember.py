"""Write notes, and tie them to the code that they are about."""

from collections.abc import Sequence

from theus.memory.draft import new_note_text
from theus.memory.notes import Anchor, Note, Scope
from theus.model.graph import Node
from theus.model.ids import is_folder
from theus.model.results import AnchorState
from theus.notes.recall import known_notes, memories, memories_of, memory_of
from theus.notes.results import Memories, Memory, Remembered
from theus.render.cards import name_of, subject_name
from theus.text.terms import stem, words
from theus.workspace import OpenIndex, Workspace

# The share of their words that two notes have in common.
_NEAR_TWIN = 0.6


def remember(
    workspace: Workspace,
    text: str,
    about: Sequence[str],
    scope: Scope | None,
    pinned: bool | None,
    rule: bool | None,
    replaces: str | None,
    program: str,
) -> Remembered:
    text, store = new_note_text(text), workspace.note_store()
    old = None if replaces is None else known_notes(workspace, [replaces])[0]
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
    note, before = store.add_once(
        text,
        scope=scope,
        pinned=old.pinned if old and pinned is None else pinned,
        rule=bool(old and old.is_rule) if rule is None else rule,
        anchors=anchors,
        program=program,
        replaces=old.id if old else None,
    )
    if any(each.id == note.id for each in before):
        notices.append(f"The note {note.id} says this already, so none was added.")
    elif old is None and (twin := _near_twin(text, before)):
        notices.append(
            f"The note {twin.id} says nearly the same. To supersede it, run `theus forget "
            f"{twin.id}`, or remember this again with --replaces {twin.id}."
        )
    if not note.private and _has_secret(note):
        notices.append(f"{note.place} seems to hold a secret. Answers mask it, but git will not.")
    return Remembered(note, list(dict.fromkeys(notices + store.notices)))


def _has_secret(note: Note) -> bool:
    # A private note does without numpy.
    from theus.text.secrets import mask_secrets

    return mask_secrets(note.text, note.place) != note.text


def _near_twin(text: str, notes: Sequence[Note]) -> Note | None:
    def likeness(note: Note) -> float:
        others = set(map(stem, words(note.text)))
        return len(own & others) / (len(own | others) or 1)

    own = set(map(stem, words(text)))
    best = max((note for note in notes if note.kind == "note"), key=likeness, default=None)
    return best if best and likeness(best) >= _NEAR_TWIN else None


def confirm(workspace: Workspace, note_ids: Sequence[str], about: Sequence[str]) -> Memories:
    with workspace.reading():
        chosen = memories_of(workspace, note_ids)
        planned, notices = workspace.ask(
            lambda index: [_anchors_anew(index, each, about) for each in chosen]
        )
    new = {}
    for memory, (anchors, unsettled) in zip(chosen, planned, strict=True):
        if anchors or memory.anchors:
            new[memory.note.id] = anchors
        notices += unsettled
    if new:
        workspace.note_store().reanchor(new)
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
    from theus.graph.naming import find, folder_named
    from theus.notes.anchoring import anchor_in

    reader, terms = index.reader, index.searcher.index
    subjects = [
        next(iter(folder_named(reader, name, index.root)), None)
        or find(reader, name, root=index.root, command=command, index=terms)
        for name in names
    ]
    notices = []
    for anchor in former:
        if anchor.current and is_folder(anchor.current):
            subjects += folder_named(
                reader, f"{index.root}/{subject_name(anchor.current)}", index.root
            )[:1]
        elif node := reader.node(anchor.current or ""):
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
