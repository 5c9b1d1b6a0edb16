"""Spend a budget on the code and notes that a task needs.

Invariant: the estimate of the output is within the budget, and no line or note is in it twice.
"""

from collections import defaultdict
from collections.abc import Iterator

from msgspec import Struct
from msgspec.structs import replace

from theus.context.candidates import SnippetCandidate, candidates_of, head_of
from theus.context.material import ANSWER, CHANGED, Material, Piece
from theus.model.graph import Node
from theus.render.base import Format
from theus.render.budget import Attempt, cut_words, settle, tallies
from theus.render.cards import NOTE_WIDTHS, FileSnippet, clipped, name_of
from theus.render.formats import FORMATS
from theus.text.tokens import estimate_tokens

# One more file is sure of a place for each so many tokens, up to a limit.
_TOKENS_A_FILE, _MOST_LEADING = 300, 8
# The most of the budget that one whole body, and all notes beside code, may take.
_BODY_SHARE, _NOTE_SHARE = 0.5, 0.35
# The search for something that still fits ends after this many misses in a row.
_MOST_MISSES = 60
_SHORT_LINE = 40
_ADVISORY = "Notes are advice from memory, and may be out of date."


class CodePart(Struct, frozen=True):
    """`blocks` are whole lines for `Format.document`. `cuts` say what is missing."""

    blocks: str
    cuts: list[str]


def render_context(material: Material, format_name: str, budget: int) -> str:
    return code_alone(material, FORMATS[format_name], budget)


def code_alone(material: Material, style: Format, budget: int) -> str:
    def attempt(room: int) -> Attempt:
        part = code_part(material, style, room)
        last_line = style.remark(cut_words(part.cuts)) if part.cuts else ""
        return Attempt(style.document([part.blocks]), last_line, not part.blocks)

    return settle(attempt, budget, estimate_tokens(style.document([])), slack=2)


def code_part(material: Material, style: Format, room: int) -> CodePart:
    """The files, then the notes, in at most `room` tokens."""
    draft = _Draft(material, style, room)
    wishes: list[tuple[float, SnippetCandidate | tuple[int, int]]] = [
        (candidate.worth, candidate) for candidate in _candidates(material, room)
    ]
    wishes += (
        (5 * each.weight / 4**level, (index, width))
        for index, each in enumerate(material.advice)
        for level, width in enumerate(NOTE_WIDTHS)
    )
    misses = 0
    for _, wish in sorted(wishes, key=lambda each: -each[0]):
        fits = (
            draft.add_lines(wish) if isinstance(wish, SnippetCandidate) else draft.add_note(*wish)
        )
        misses = 0 if fits else misses + 1
        if misses > _MOST_MISSES and draft.room < room // 20:
            break
    return CodePart(draft.text(), draft.cuts())


def _candidates(material: Material, room: int) -> Iterator[SnippetCandidate]:
    most = min(_MOST_LEADING, 1 + room // _TOKENS_A_FILE)
    led: set[str | None] = set()
    outlined = {piece.node.id: piece.weight for piece in material.pieces if piece.is_outlined}
    for piece in material.pieces:
        path = piece.node.path
        leads = piece.role in (ANSWER, CHANGED) and path not in led and len(led) < most
        led |= {path} if leads else set()
        owner = outlined.get(piece.owners[0].id, 0) if piece.owners else 0
        yield from candidates_of(
            piece, material.sources[path or ""], leads=leads, owner_weight=owner
        )
    for rank, node in enumerate(material.gone):
        piece = Piece(node, CHANGED, 1, remark=_deletion(node))
        yield SnippetCandidate(5 / (1 + rank / 10), piece, ())


def _deletion(node: Node) -> str:
    return f"deleted: {name_of(node)}"


class _Draft:
    """What is chosen so far. Each `add_` method says whether there was room."""

    def __init__(self, material: Material, style: Format, room: int) -> None:
        self._material, self._style = material, style
        self.room = self._whole = room
        self._notes: dict[int, str] = {}
        self._note_room = int(room * _NOTE_SHARE) if material.pieces else room
        self._costs: dict[str, int] = defaultdict(int)
        changed: dict[str | None, set[int]] = defaultdict(set)
        for piece in material.pieces:
            changed[piece.node.path].update(piece.focus if piece.role == CHANGED else ())
        self._snippets: dict[str, FileSnippet] = {}
        for node in (*(piece.node for piece in material.pieces), *material.gone):
            if (path := node.path or "") not in self._snippets:
                texts = material.sources.get(path, [])
                self._snippets[path] = FileSnippet(node, texts, frozenset(changed[path]))

    def add_lines(self, candidate: SnippetCandidate) -> bool:
        path, remark = candidate.piece.node.path or "", candidate.piece.remark
        old = self._snippets[path]
        fresh = {n for n in candidate.numbers if n not in old.numbers and old.texts[n - 1]}
        remarks = (remark,) if remark and remark not in old.remarks else ()
        if not fresh and not remarks:
            return True
        if len(fresh) > self.room:
            return False
        numbers = old.numbers | fresh
        # A gap of one short line costs about as much as that line.
        numbers |= {
            n + step
            for n in fresh
            for step in (-1, 1)
            if n + 2 * step in numbers and 0 < len(old.texts[n + step - 1].strip()) <= _SHORT_LINE
        }
        new = replace(old, numbers=numbers, remarks=old.remarks + remarks)
        cost = estimate_tokens(self._style.snippet(new))
        extra = cost - self._costs[path]
        if extra > self.room or (candidate.is_whole and extra > self._whole * _BODY_SHARE):
            return False
        self._snippets[path], self._costs[path] = new, cost
        self.room -= extra
        return True

    def add_note(self, index: int, width: int) -> bool:
        card = self._material.advice[index].note
        form = self._style.note(replace(card, text=clipped(card.text, width)))
        extra = estimate_tokens(form) - estimate_tokens(self._notes.get(index, ""))
        extra += 0 if self._notes else estimate_tokens(self._style.remark(_ADVISORY))
        if extra > min(self.room, self._note_room):
            return False
        self._notes[index] = form
        self.room, self._note_room = self.room - extra, self._note_room - extra
        return True

    def text(self) -> str:
        files = (self._style.snippet(s) for s in self._snippets.values() if s.numbers or s.remarks)
        notes = [self._notes[index] for index in sorted(self._notes)]
        return "".join([*files, self._style.remark(_ADVISORY) if notes else "", *notes])

    def cuts(self) -> list[str]:
        folded = missing = 0
        for piece in self._material.pieces:
            node, snippet = piece.node, self._snippets[piece.node.path or ""]
            last = min(node.end_line or len(snippet.texts), len(snippet.texts))
            own = {n for n in range(node.start_line or 1, last + 1) if snippet.texts[n - 1]}
            if own and snippet.numbers.isdisjoint(head_of(node, snippet.texts) or own):
                missing += 1
            elif piece.role in (ANSWER, CHANGED) and not own <= snippet.numbers:
                folded += 1
        missing += sum(
            _deletion(node) not in self._snippets[node.path or ""].remarks
            for node in self._material.gone
        )
        short = sum(
            self._notes.get(index) != self._style.note(each.note)
            for index, each in enumerate(self._material.advice)
        )
        counts = ((folded, "symbol", "folded"), (missing, "symbol", "left out"))
        return tallies([*counts, (short, "note", "cut")])
