"""Present a query's Answer: as cards within a budget, or whole as JSON data."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import msgspec

from theus.context.budget import Block, fit
from theus.context.cards import Card, Links, clipped, name_of, verb_of
from theus.context.formats import FORMATS
from theus.model.graph import GUESS, Edge, Node
from theus.model.results import Answer, Hit, Line

_LINE_WIDTH = 200
_FIRST_LINES = 2
_NODES_PER_VERB = 3


def render_answer(answer: Answer, format_name: str, budget: int, *, explain: bool = False) -> str:
    style = FORMATS[format_name]
    nodes = {node.id: node for node in answer.subgraph.nodes}
    nodes |= {hit.node.id: hit.node for hit in answer.results}
    ranks = {hit.node.id: rank for rank, hit in enumerate(answer.results)}
    edges = [edge for edge in answer.subgraph.edges if _is_useful(edge, nodes)]
    links = _links_by_node(edges, nodes, ranks)
    results = []
    for hit in answer.results:
        cards = _cards(hit, links[hit.node.id], _why(hit, nodes) if explain else "")
        results.append(Block("result", list(dict.fromkeys(map(style.card, cards)))))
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
        results.append(result | {"parts": hit.parts, "via": hit.via} if explain else result)
    return msgspec.structs.asdict(answer) | {"results": results}


def _is_useful(edge: Edge, nodes: dict[str, Node]) -> bool:
    if edge.confidence == GUESS or edge.source == edge.target:
        return False
    # A symbol's place and qualified name already say what holds it.
    return edge.type not in ("defines", "contains") or nodes[edge.target].type != "symbol"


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
        best = sorted(others.values(), key=lambda node: ranks.get(node.id, len(ranks)))
        more = max(0, len(best) - _NODES_PER_VERB)
        links[subject].append(Links(verb, best[:_NODES_PER_VERB], more))
    return links


def _cards(hit: Hit, links: list[Links], why: str) -> Iterator[Card]:
    """The hit in ever more detail."""
    node = hit.node
    signature = "" if node.kind == "section" else _one_line(node.signature)
    lines = [
        Line(line.number, clipped(line.text, _LINE_WIDTH))
        for line in hit.lines
        if not signature.startswith(_one_line(line.text).rstrip(":{; "))
    ]
    if lines and lines[0].number == node.start_line and signature in _one_line(lines[0].text):
        signature = ""
    doc = "" if lines else _one_line(node.doc.partition("\n\n")[0])
    yield Card(node, why=why)
    yield Card(node, signature, doc, lines[:_FIRST_LINES], why=why)
    yield Card(node, signature, doc, lines, why=why)
    yield Card(node, signature, doc, lines, links, why)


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
