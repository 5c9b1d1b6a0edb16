"""Link the entity facts of all files, in independent passes. To add a pass, name its modules here.

Invariant: no two passes make entities of one kind, and none sees what another found. Each can
therefore be run again alone.
"""

from collections.abc import Iterable
from importlib import import_module

from theus.entities.entity_graph import EntityGraph
from theus.entities.fact_index import FactFile, FactIndex

# The modules of this package whose `link` is run, in turn.
PASSES = {
    "routes": ("routes.linking",),
    "commands": ("commands.linking",),
    "tables": ("tables.linking",),
    "services": ("environment", "services"),
    "messages": ("messages",),
}


def run_pass(facts: FactIndex, pass_name: str) -> EntityGraph:
    graph = EntityGraph(facts)
    _run_into(facts, graph, pass_name)
    return graph


def link(files: Iterable[FactFile]) -> EntityGraph:
    """All passes at once."""
    graph = EntityGraph(facts := FactIndex(files))
    for pass_name in PASSES:
        _run_into(facts, graph, pass_name)
    graph.finish()
    return graph


def _run_into(facts: FactIndex, graph: EntityGraph, pass_name: str) -> None:
    for module_name in PASSES[pass_name]:
        module = import_module(f"{__package__}.{module_name}")
        try:
            module.link(facts, graph)
        except Exception as error:  # noqa: BLE001 - it costs this pass alone, and is listed
            cause = f"{type(error).__name__} in {module.__name__}: {error!s:.200}"
            graph.failures.append(f"some entities could not be worked out ({cause})")
