"""Spend a budget on the code and notes that a task needs.

Invariant: the estimate of the output is within the budget, and no line or note is in it twice.
"""

from collections import defaultdict
from heapq import heappop, heappush

from msgspec import Struct
from msgspec.structs import replace

from theus.context.material import ANSWER, CHANGED, Material, Passage
from theus.render.base import Format
from theus.render.budget import Attempt, cut_words, settle, tallies
from theus.render.cards import NOTE_WIDTHS, FileSnippet, clipped
from theus.render.formats import FORMATS
from theus.text.tokens import estimate_tokens

# The most of the budget that notes beside code may take, and the weight from which they go first.
_NOTE_SHARE, _WANTED_NOTE = 0.35, 0.05
# In tokens: what a line, a gap and a file seem to cost before they are counted. Opening a file is
# made to look dearer than it is, since a package of few files reads better.
_LINE, _CHARACTER, _GAP, _FILE = 3.5, 0.25, 2, 60
# The search for something that still fits ends after this many misses in a row.
_MOST_MISSES = 40
# One more of the next places is named for each so many tokens, up to a limit.
_TOKENS_A_PLACE, _MOST_PLACES, _PLACE_COST = 900, 8, 22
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
    """The files, the notes and the next likely places, in at most `room` tokens."""
    notes = _Notes(material, style, int(room * _NOTE_SHARE) if material.passages else room)
    left = room - notes.add(room, _WANTED_NOTE)
    code = _Code(material, style)
    places = min(_MOST_PLACES, (room + _TOKENS_A_PLACE // 2) // _TOKENS_A_PLACE)
    left -= code.fill(left - places * _PLACE_COST)
    next_places = code.next_places(places, left)
    notes.add(left - estimate_tokens(next_places), 0)
    return CodePart(code.text() + notes.text() + next_places, code.cuts() + notes.cuts())


class _Code:
    """The passages that are chosen so far."""

    def __init__(self, material: Material, style: Format) -> None:
        self._material, self._style = material, style
        self._waiting: dict[str, dict[int, Passage]] = defaultdict(dict)
        # The passages that wait for a line of some file to be shown.
        self._followers: dict[str, set[int]] = defaultdict(set)
        for at, passage in enumerate(material.passages):
            self._waiting[passage.path][at] = passage
            if passage.after:
                self._followers[passage.after[0]].add(at)
        self._snippets: dict[str, FileSnippet] = {}
        self._costs: dict[str, int] = defaultdict(int)
        self._worths: dict[str, float] = defaultdict(float)

    def fill(self, room: int) -> int:
        """Add the passage that is worth most for each token, again and again. Returns the cost."""
        passages, left, misses = self._material.passages, room, 0
        queue: list[tuple[float, int]] = []
        offers = set(range(len(passages)))
        while misses < _MOST_MISSES:
            for at in offers:
                passage = passages[at]
                if at in self._waiting[passage.path] and self._is_ready(passage):
                    heappush(queue, (-passage.worth / self._price(passage), at))
            if not queue:
                break
            at, offers = heappop(queue)[1], set()
            passage, waiting = passages[at], self._waiting[passages[at].path]
            if at not in waiting:
                continue
            was = self._snippets.get(passage.path)
            if (cost := self._add(passage, left)) is None and not was and not self._snippets:
                cost = self._add_part(passage, left)
            if cost is None:
                misses += 1
                continue
            left, misses = left - cost, 0
            del waiting[at]
            # Showing a file, or a signature, makes all that stands under it cheaper.
            offers = {
                a
                for a, other in waiting.items()
                if not was or other.heads[-1:] == passage.heads[-1:]
            }
            offers |= self._followers[passage.path]
        return room - left

    def next_places(self, most: int, room: int) -> str:
        """The likeliest code that is not shown, each place as `show` takes it."""
        runs: dict[tuple[str, str], list[Passage]] = defaultdict(list)
        missing = [p for each in self._waiting.values() for p in each.values() if p.lines]
        missing = [each for each in missing if not each.after and not self._shows(each)]
        for passage in sorted(missing, key=lambda each: -each.worth):
            if len(runs) < most or (passage.path, passage.name) in runs:
                runs[passage.path, passage.name].append(passage)
        places = []
        for (path, name), (best, *others) in runs.items():
            near = [each for each in others if name and each.worth > best.worth / 4]
            lines = [number for each in (best, *near) for number in each.lines]
            places.append((f"{path}:{min(lines)}-{max(lines)}", name))
        while places and estimate_tokens(self._style.places(places)) > room:
            places.pop()
        return self._style.places(places) if places else ""

    def text(self) -> str:
        order = sorted(self._snippets, key=lambda path: -self._worths[path])
        return "".join(self._style.snippet(self._snippets[path]) for path in order)

    def cuts(self) -> list[str]:
        folded = missing = 0
        for piece in self._material.pieces:
            node, texts = piece.node, self._material.sources[piece.node.path or ""]
            last = min(node.end_line or len(texts), len(texts))
            own = {n for n in range(node.start_line or 1, last + 1) if texts[n - 1]}
            shown = self._shown(node.path or "")
            missing += bool(own) and own.isdisjoint(shown)
            is_whole = piece.role in (ANSWER, CHANGED) and not piece.is_outlined
            folded += is_whole and not own.isdisjoint(shown) and not own <= shown
        waiting = [passage for each in self._waiting.values() for passage in each.values()]
        edits = sum(each.is_edit for each in waiting)
        counts = [(folded, "symbol", "folded"), (missing, "symbol", "left out")]
        cuts = tallies([*counts, (edits, "edit", "left out")])
        others = sum(not each.after and not self._shows(each) for each in waiting)
        return cuts or tallies([(others, "passage", "left out")])

    def _shown(self, path: str) -> frozenset[int]:
        return self._snippets[path].numbers if path in self._snippets else frozenset()

    def _shows(self, passage: Passage) -> bool:
        return bool(passage.lines) and self._shown(passage.path).issuperset(passage.lines)

    def _is_ready(self, passage: Passage) -> bool:
        return not passage.after or passage.after[1] in self._shown(passage.after[0])

    def _price(self, passage: Passage) -> float:
        texts, shown = self._material.sources.get(passage.path, []), self._shown(passage.path)
        fresh = [texts[n - 1] for n in {*passage.heads, *passage.lines} - shown]
        fresh += (text for gone in passage.removed.values() for text in gone)
        size = sum(_LINE + _CHARACTER * len(text.lstrip()) for text in fresh)
        return size + _GAP + (0 if passage.path in self._snippets else _FILE)

    def _add(self, passage: Passage, room: int) -> int | None:
        """What it cost, or None if there was no room."""
        path, material = passage.path, self._material
        if len(set(passage.lines) - self._shown(path)) > room:
            return None
        old = self._snippets.get(path) or FileSnippet(
            passage.node, material.sources.get(path, []), material.added.get(path, frozenset())
        )
        new = replace(
            old,
            numbers=old.numbers.union(passage.heads, passage.lines),
            remarks=tuple(dict.fromkeys(filter(None, (*old.remarks, passage.remark)))),
            removed={**old.removed, **passage.removed},
        )
        cost = estimate_tokens(self._style.snippet(new)) - self._costs[path]
        if cost > room:
            return None
        self._snippets[path] = new
        self._costs[path] += cost
        self._worths[path] += passage.worth
        return cost

    def _add_part(self, passage: Passage, room: int) -> int | None:
        """In a very small budget, the start of the best passage says more than a lesser one."""
        sizes = range(len(passage.lines) - 1, 0, -1)
        costs = (self._add(replace(passage, lines=passage.lines[:size]), room) for size in sizes)
        return next((cost for cost in costs if cost is not None), None)


class _Notes:
    """The notes that are chosen so far, within `room`."""

    def __init__(self, material: Material, style: Format, room: int) -> None:
        self._advice, self._style, self._room = material.advice, style, room
        self._forms: dict[int, str] = {}

    def add(self, room: int, least: float) -> int:
        """Add and lengthen those that are wanted at `least` so much. Returns the cost."""
        room = left = min(room, self._room)
        wishes = [
            (each.weight / 4**level, at, width)
            for at, each in enumerate(self._advice)
            for level, width in enumerate(NOTE_WIDTHS)
        ]
        for weight, at, width in sorted(wishes, key=lambda wish: -wish[0]):
            if weight < least or left <= 0:
                break
            card, old = self._advice[at].note, self._forms.get(at, "")
            form = self._style.note(replace(card, text=clipped(card.text, width)))
            extra = estimate_tokens(form) - estimate_tokens(old)
            extra += 0 if self._forms else estimate_tokens(self._style.remark(_ADVISORY))
            if len(form) > len(old) and extra <= left:
                self._forms[at], left = form, left - extra
        self._room -= room - left
        return room - left

    def text(self) -> str:
        notes = [self._forms[at] for at in sorted(self._forms)]
        return "".join([self._style.remark(_ADVISORY), *notes]) if notes else ""

    def cuts(self) -> list[str]:
        whole = (self._style.note(each.note) for each in self._advice)
        return tallies(
            [(sum(self._forms.get(at) != form for at, form in enumerate(whole)), "note", "cut")]
        )
