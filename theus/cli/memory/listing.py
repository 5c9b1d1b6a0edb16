"""Print notes for a person: one a line, or one in full."""

from collections.abc import Iterator

from theus.cli import streams
from theus.model.results import AnchorState
from theus.notes.render import memories_data
from theus.notes.results import Memories, Memory
from theus.render.cards import clipped, marks_of, subject_name

_TEXT_WIDTH = 72


def write_list(memories: Memories, format_name: str, *, subjects: bool = False) -> None:
    """With `subjects`, each note is followed by what became of its subjects."""
    streams.tell_all(memories.notices)
    if format_name == "json":
        streams.write_json(memories_data(memories))
        return
    rows = streams.columns([_row(memory) for memory in memories.results])
    for row, memory in zip(rows, memories.results, strict=True):
        anchors = memory.anchors if subjects else ()
        streams.write_lines([row, *(f"  {_fate(anchor)}" for anchor in anchors)])


def in_full(memory: Memory) -> Iterator[str]:
    note, node = memory.note, memory.node
    fields = [
        ("Id", note.id),
        ("Kind", f"{note.scope} {note.kind}, {'private' if note.private else 'shared'}"),
        ("State", ", ".join([node.state or "", *(["pinned"] if note.pinned else [])])),
        *(("About", _fate(anchor)) for anchor in memory.anchors),
        ("Source", "" if note.private else marks_of(node)[0]),
        ("File", f"{note.file}:{note.start_line}"),
        ("Written", note.time),
        ("Author", note.author),
        ("Commit", note.commit),
        ("Program", note.program),
    ]
    yield from streams.columns([field for field in fields if field[1]])
    yield ""
    yield from (node.text or "").split("\n")


def _row(memory: Memory) -> tuple[str, ...]:
    note, text = memory.note, " ".join((memory.node.text or "").split())
    return (
        note.id,
        note.scope,
        note.time[:10],
        (memory.node.state or "") if memory.anchors else "",
        "pinned" if note.pinned else "",
        clipped(text, _TEXT_WIDTH),
    )


def _fate(anchor: AnchorState) -> str:
    has_moved = anchor.current not in (None, anchor.subject)
    now = f", now {subject_name(anchor.current or '')}" if has_moved else ""
    return f"{subject_name(anchor.subject)} ({anchor.state}{now})"
