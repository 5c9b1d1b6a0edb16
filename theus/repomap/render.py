"""Present a map: within a budget, or whole as JSON data.

Invariant: the estimate of the output is within the budget. It is additive over lines, so each
thing is paid for as it is chosen.
"""

from collections.abc import Sequence
from typing import Any

import msgspec
from msgspec.structs import replace

from theus.errors import TheusError
from theus.graph.entity_names import reading_order
from theus.model.graph import Node
from theus.model.ids import file_id
from theus.render.base import Format
from theus.render.budget import cut_words
from theus.render.cards import FolderCard, Row, clipped, name_of, note_cards
from theus.repomap.entries import EntryPoint, is_application
from theus.repomap.importance import RankedSymbol
from theus.repomap.maps import Map
from theus.repomap.parts import Part, summary
from theus.repomap.repo_graph import MAIN, encloses
from theus.text.terminal import counted
from theus.text.tokens import estimate_tokens

# Shares of the room. What one section leaves goes to the others.
_PARTS, _FOCUSED_PARTS, _SUPPORTING, _ENTRIES = 0.3, 0.12, 0.04, 0.11
_WITH_ROUTES = 0.25
# An application's parts, and its entry points.
_OF_APPLICATION = 0.2, 0.5
# One of the leading symbols has its doc for each so many tokens.
_TOKENS_A_DOC = 200
_SIGNATURE_WIDTH, _DOC_WIDTH, _NOTE_WIDTH, _MOST_NOTES = 140, 100, 200, 2
_MOST_MISFITS, _SHORT_PATH, _MOST_USES, _PURPOSE_WIDTH = 5, 24, 3, 110
_LEAST_SYMBOLS = 2000
# No symbol's line is cheaper than this.
_TOKENS_A_SYMBOL = 4


def symbols_for(budget: int) -> int:
    """How many symbols a map must be drawn from to fill a budget."""
    return max(_LEAST_SYMBOLS, budget // _TOKENS_A_SYMBOL)


def map_data(drawn: Map) -> dict[str, Any]:
    def data(node: Node, **more: object) -> dict[str, Any]:
        notes = {"notes": drawn.notes[node.id]} if drawn.notes.get(node.id) else {}
        return {**msgspec.to_builtins(node), **more, **notes}

    return {
        "query": drawn.query,
        "purpose": drawn.purpose,
        "parts": drawn.parts,
        "entry_points": [data(each.node, evidence=each.evidence) for each in drawn.entry_points],
        "symbols": drawn.symbols,
        "results": [
            data(each.node, score=each.score, dependents=each.dependents, role=each.role)
            for each in drawn.results
        ],
        "notices": drawn.notices,
    }


def render_map(drawn: Map, style: Format, budget: int) -> str:
    room = budget
    # The headings and the last line depend on what is cut, and that on the room left for them.
    while (excess := estimate_tokens(output := _render(drawn, style, room)) - budget) > 0:
        if room <= 0:
            raise TheusError(f"A budget of {budget} holds nothing. Raise it to 300 or more.")
        room = max(room - excess, room // 2)
    return output


def _render(drawn: Map, style: Format, room: int) -> str:
    purpose = style.sentence(clipped(drawn.purpose, 160)) if drawn.purpose else ""
    if estimate_tokens(purpose) > room // 6 or not drawn.parts:
        purpose = ""
    room -= estimate_tokens(purpose)
    main = [part for part in drawn.parts if part.role == MAIN]
    share = room * (_FOCUSED_PARTS if drawn.query else _PARTS)
    short = _short_names([part.path for part in main])
    main = [replace(part, depends_on=[short[path] for path in part.depends_on]) for part in main]
    main_rows = [style.folder(_card(part, brief=False)) for part in main]
    if len(_leading(main_rows, share)) < min(len(main), 2):
        main_rows = [style.folder(_card(part, brief=True)) for part in main]
    lists = [
        main_rows,
        [style.folder(_card(part, brief=True)) for part in drawn.parts[len(main) :]],
        [style.row(Row(each.node, [each.evidence])) for each in drawn.entry_points],
    ]
    has_routes = any(each.node.kind == "route" for each in drawn.entry_points)
    shares = share, room * _SUPPORTING, room * (_WITH_ROUTES if has_routes else _ENTRIES)
    if leads := is_application(drawn.entry_points) and not drawn.query:
        shares = room * _OF_APPLICATION[0], shares[1], room * _OF_APPLICATION[1]
    kept = [_leading(rows, most) for rows, most in zip(lists, shares, strict=True)]
    outline = _Outline(drawn, style, room - sum(map(_cost, kept)))
    room = outline.room
    for rows, chosen in zip(lists, kept, strict=True):
        chosen += (more := _leading(rows[len(chosen) :], room))
        room -= _cost(more)
    # Kinds take turns to get in, and then stand together.
    chosen_entries = sorted(zip(drawn.entry_points, kept[2], strict=False), key=_entry_order)
    parts, entries = kept[0] + kept[1], [row for _, row in chosen_entries]
    sections = (
        ("parts", "part", len(drawn.parts), parts),
        ("entry_points", "entry point", len(drawn.entry_points), entries),
        ("symbols", "symbol", drawn.symbols, outline.rows()),
    )
    ordered = (sections[1], sections[0], sections[2]) if leads else sections
    body = [style.listing(name, total, rows) for name, _, total, rows in ordered if rows]
    cuts = [
        counted(total - len(rows), noun) for _, noun, total, rows in sections if total > len(rows)
    ]
    last_line = style.remark(cut_words(cuts)) if cuts else ""
    gap = style.gap if cuts else ""
    return (style.document([purpose, *body]) + gap + last_line).lstrip("\n")


def _card(part: Part, *, brief: bool) -> FolderCard:
    card = FolderCard(part.path, "" if part.role == MAIN else part.role, part.files, part.lines)
    if brief:
        return card
    about = f"Has {', '.join(part.names)}." if part.names else ""
    if part.purpose:
        about = clipped(part.purpose + "." * part.purpose[-1].isalnum(), _PURPOSE_WIDTH)
    uses = part.depends_on
    return replace(card, about=about, uses=uses[:_MOST_USES], more_uses=len(uses[_MOST_USES:]))


def _entry_order(pair: tuple[EntryPoint, str]) -> tuple[object, ...]:
    node = pair[0].node
    return reading_order(node) if node.type == "entity" else ()


def _short_names(folders: Sequence[str]) -> dict[str, str]:
    """A long folder goes by the shortest end of its path that no other has."""
    names = {}
    for folder in folders:
        ends = (folder[at:] for at in range(len(folder) - 2, 0, -1) if folder[at] == "/")
        own = (end for end in ends if sum(f"/{other}".endswith(end) for other in folders) == 1)
        end = next(own, "") if len(folder) > _SHORT_PATH else ""
        names[folder] = f"…{end}" if end else folder
    return names


def _cost(rows: Sequence[str]) -> int:
    return sum(map(estimate_tokens, rows))


def _leading(rows: Sequence[str], room: float) -> list[str]:
    for count, row in enumerate(rows):
        if (room := room - estimate_tokens(row)) < 0:
            return list(rows[:count])
    return list(rows)


class _Outline:
    """The best symbols that fit in `room`, each under its owners and its file."""

    def __init__(self, drawn: Map, style: Format, room: int) -> None:
        self._drawn, self.room = drawn, room
        self._style = style
        self._files: dict[str, dict[Node, str]] = {}
        self._roles: dict[str, str] = {}
        documented, misfits = room // _TOKENS_A_DOC, 0
        for place, each in enumerate(drawn.results):
            misfits += not self._add(each, with_doc=place < documented)
            if misfits > _MOST_MISFITS:
                break
        for each in drawn.results:
            if each.node in self._files.get(each.node.path or "", ()):
                self._add(each, with_doc=True)

    def rows(self) -> list[str]:
        """One for each symbol. A file's whole text goes with its first."""
        rows: list[str] = []
        for path, chosen in self._files.items():
            order = sorted(chosen, key=lambda n: (n.start_line, -(n.end_line or 0), n.id))
            rows += [self._file(path, [chosen[node] for node in order]), *[""] * (len(order) - 1)]
        return rows

    def _add(self, ranked: RankedSymbol, *, with_doc: bool) -> bool:
        path = ranked.node.path or ""
        chosen = self._files.get(path, {})
        if not chosen:
            self._roles[path] = "" if ranked.role == MAIN else ranked.role
        chain = [ranked.node]
        while (owner := self._drawn.owners.get(chain[0].id)) and encloses(owner, chain[0]):
            if owner in chain:
                break
            chain.insert(0, owner)
        added = {
            node: self._symbol(node, depth, with_doc and node is ranked.node)
            for depth, node in enumerate(chain, start=1)
            if node not in chosen or (with_doc and node is ranked.node)
        }
        cost = _cost(list(added.values())) - _cost([chosen.get(node, "") for node in added])
        cost += 0 if chosen else estimate_tokens(self._file(path, []))
        if cost > self.room:
            return False
        self.room -= cost
        self._files.setdefault(path, {}).update(added)
        return True

    def _file(self, path: str, rows: list[str]) -> str:
        return self._style.outline(path, self._roles[path], [self._notes(file_id(path), 1), *rows])

    def _symbol(self, node: Node, depth: int, with_doc: bool) -> str:
        signature = clipped(node.signature or f"{node.kind} {node.label}", _SIGNATURE_WIDTH)
        owner = self._drawn.owners.get(node.id)
        # A member written apart from its owner would pass for a free function.
        is_apart = depth == 1 and name_of(node) != node.label
        if is_apart and not (owner and owner.label in signature.partition(node.label)[0]):
            signature = f"{name_of(node).removesuffix(node.label).rstrip('.')}: {signature}"
        doc = clipped(summary(node.doc), _DOC_WIDTH) if with_doc else ""
        return self._style.entry(node, depth, signature, doc) + self._notes(node.id, depth + 1)

    def _notes(self, node_id: str, depth: int) -> str:
        notes = self._drawn.notes.get(node_id, [])
        cards, more = note_cards(notes, _MOST_NOTES, _NOTE_WIDTH)
        if more:
            cards[-1] = replace(cards[-1], why=f"and {counted(more, 'more note')}")
        return "".join(self._style.note(card, depth) for card in cards)
