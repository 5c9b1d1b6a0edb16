"""Present a query's Answer: as cards within a budget, or whole as JSON data."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import msgspec
from msgspec.structs import replace

from theus.model.graph import GUESS, Edge, Node
from theus.model.results import Answer, Hit, Line
from theus.render.base import Format
from theus.render.budget import Block, fit, note_block
from theus.render.cards import (
    NOTE_WIDTHS,
    Card,
    Links,
    clipped,
    name_of,
    note_cards,
    subject_name,
    verb_of,
)

_LINE_WIDTH = 200
_FIRST_LINES = 2
_NODES_PER_VERB = 3
_FIRST_NOTES, _MOST_NOTES = 2, 8


def render_answer(answer: Answer, style: Format, budget: int, *, explain: bool = False) -> str:
    nodes = {node.id: node for node in answer.subgraph.nodes}
    nodes |= {hit.node.id: hit.node for hit in answer.results}
    ranks = {hit.node.id: rank for rank, hit in enumerate(answer.results)}
    edges = [edge for edge in answer.subgraph.edges if _is_useful(edge, nodes)]
    links = _links_by_node(edges, nodes, ranks)
    results = []
    shown_above: set[str] = set()
    for hit in answer.results:
        why = _why(hit, nodes) if explain else ""
        if hit.node.type != "memory":
            # A note on a class or a folder comes with every hit inside it.
            hit = replace(hit, notes=[note for note in hit.notes if note.id not in shown_above])
            cards = _cards(hit, links[hit.node.id], why)
            results.append(Block("result", list(dict.fromkeys(map(style.card, cards)))))
            shown_above |= {note.id for note in hit.notes[:_FIRST_NOTES]}
        elif explain or hit.node.id not in shown_above:
            results.append(note_block(hit.node, style, _subjects(hit.node, answer), why))
    further = dict.fromkeys(
        style.link(nodes[edge.source], verb_of(edge), nodes[edge.target])
        for edge in edges
        if edge.source not in ranks and edge.target not in ranks
    )
    return fit([results, [Block("link", [line]) for line in further]], budget, style)


def answer_data(answer: Answer, *, explain: bool = False) -> dict[str, Any]:
    results = []
    for hit in answer.results:
        result = msgspec.to_builtins(hit.node) | {"score": hit.score, "lines": hit.lines}
        result["notes"] = hit.notes
        results.append(result | {"parts": hit.parts, "via": hit.via} if explain else result)
    return msgspec.structs.asdict(answer) | {"results": results}


def _is_useful(edge: Edge, nodes: dict[str, Node]) -> bool:
    if edge.confidence == GUESS or edge.source == edge.target:
        return False
    # A note stands beside its subject, and names its own subjects.
    if "memory" in (nodes[edge.source].type, nodes[edge.target].type):
        return False
    # A symbol's place and qualified name already say what holds it.
    return edge.type not in ("defines", "contains") or nodes[edge.target].type != "symbol"


def _subjects(note: Node, answer: Answer) -> list[str]:
    return [subject_name(edge.target) for edge in answer.subgraph.edges if edge.source == note.id]


def _links_by_node(
    edges: list[Edge], nodes: dict[str, Node], ranks: dict[str, int]
) -> dict[str, list[Links]]:
    ends: dict[tuple[str, str], dict[str, Node]] = defaultdict(dict)
    for edge in edges:
        ends[edge.source, verb_of(edge)][edge.target] = nodes[edge.target]
    for edge in edges:
        ends[edge.target, verb_of(edge, backward=True)][edge.source] = nodes[edge.source]
    links: dict[str, list[Links]] = defaultdict(list)
    for (subject, verb), others in ends.items():
        news = [node for node in others.values() if not _repeats(nodes[subject], verb, node, ends)]
        if best := sorted(news, key=lambda node: ranks.get(node.id, len(ranks))):
            more = max(0, len(best) - _NODES_PER_VERB)
            links[subject].append(Links(verb, best[:_NODES_PER_VERB], more))
    return links


def _repeats(
    subject: Node, verb: str, other: Node, ends: dict[tuple[str, str], dict[str, Node]]
) -> bool:
    """Whether the card says as much by its own title, or by another link."""

    def linked(by: str) -> dict[str, Node]:
        return ends.get((subject.id, by), {})

    if verb == "defined by":
        is_its_place = other.type == "file" and other.path == subject.path
        return other.id in linked("calls") or (is_its_place and len(linked(verb)) == 1)
    if verb == "called by":
        return other.id in linked("defines")
    if other.kind != "model":
        return False
    # A model has the name and the place of its class.
    classes = linked("defined by").values() if verb == "used by" else [subject]
    return any((each.label, each.path) == (other.label, other.path) for each in classes)


def _cards(hit: Hit, links: list[Links], why: str) -> Iterator[Card]:
    """The hit in ever more detail."""
    node = hit.node
    is_plain = node.kind == "section" or node.signature == f"{node.kind} {node.label}"
    signature = "" if is_plain else _one_line(node.signature)
    lines = [
        Line(line.number, clipped(line.text, _LINE_WIDTH))
        for line in hit.lines
        if not signature.startswith(_one_line(line.text).rstrip(":{; "))
    ]
    if lines and lines[0].number == node.start_line and signature in _one_line(lines[0].text):
        signature = ""
    doc = "" if lines else _one_line(node.doc.partition("\n\n")[0])
    yield Card(node, why=why)
    short, medium, long = (
        note_cards(hit.notes, most, width)
        for most, width in zip((_FIRST_NOTES, _FIRST_NOTES, _MOST_NOTES), NOTE_WIDTHS, strict=True)
    )
    yield Card(node, signature, doc, lines[:_FIRST_LINES], (), why, *short)
    yield Card(node, signature, doc, lines, (), why, *medium)
    yield Card(node, signature, doc, lines, links, why, *long)


def _one_line(text: str) -> str:
    return clipped(" ".join(text.split()), _LINE_WIDTH)


def _why(hit: Hit, nodes: dict[str, Node]) -> str:
    parts = ", ".join(f"{name} {value:.3g}" for name, value in hit.parts.items())
    why = f"score {hit.score:.3g}" + (f" ({parts})" if parts else "")
    if edge := hit.via:
        backward = edge.target == hit.node.id
        other = edge.source if backward else edge.target
        name = name_of(nodes[other]) if other in nodes else other
        why += f", via: {verb_of(edge, backward=backward)} {name}"
    return why
