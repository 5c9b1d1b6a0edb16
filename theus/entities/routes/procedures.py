"""Remote procedures: a route for each, joined to its servers and to the calls of its stubs.

Invariant: generated code is seldom in the repository, so code is matched by its names alone: the
procedure's, with either its service's or that of its request's type.
"""

from collections import defaultdict

from theus.entities.entity_graph import EntityGraph
from theus.entities.fact_index import FactIndex
from theus.entities.facts import EntityFact
from theus.model.graph import INFERRED


class Procedure(EntityFact):
    """`service` comes with its package."""

    service: str
    name: str
    request: str
    doc: str = ""


class ProcedureUse(EntityFact):
    """Code that serves a procedure, if it has a `handler`, and that calls it otherwise.

    It counts only if one of `services`, or of `types`, fits.
    """

    name: str
    services: tuple[str, ...]
    types: tuple[str, ...] = ()
    handler: int = 0


def link_procedures(facts: FactIndex, graph: EntityGraph) -> None:
    by_name: dict[str, dict[str, Procedure]] = defaultdict(dict)
    # Each service of a system may keep its own copy of the definition.
    entities: dict[str, str] = {}
    for file, each in sorted(facts.each(Procedure), key=lambda found: found.file.path.count("/")):
        label = f"RPC /{each.service}/{each.name}"
        if label in entities:
            graph.declare_again(file, each.at, entities[label], each.doc)
        else:
            entities[label] = graph.declare(file, each.at, "route", label, doc=each.doc)
        by_name[_plain(each.name)][entities[label]] = each
    for file, use in facts.each(ProcedureUse) if entities else ():
        name, services = _plain(use.name), set(map(_plain, use.services))
        named = by_name.get(name) or by_name.get(name.removesuffix("async"), {})
        fits = {
            entity: (_plain(each.service) in services, each.request.rpartition(".")[2] in use.types)
            for entity, each in named.items()
        }
        best = [entity for entity, fit in fits.items() if any(fit) and fit == max(fits.values())]
        if len(best) == 1 and use.handler:
            graph.serve(file, best[0], use.handler)
        elif len(best) == 1:
            graph.use(file, use.at, best[0], "call", INFERRED)


def _plain(name: str) -> str:
    return name.rpartition(".")[2].replace("_", "").lower()
