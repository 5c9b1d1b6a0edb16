"""Put the clues of all files together. To add a topic, name its modules here.

Invariant: no two topics make entities of one kind, and none sees what another found. Each can
therefore be worked out again alone.
"""

from collections.abc import Iterable
from importlib import import_module

from theus.entities.entity_graph import EntityGraph
from theus.entities.fact_index import FactFile, FactIndex

# The modules of this package whose `compose` is run, in turn.
TOPICS = {
    "routes": ("routes.linking",),
    "commands": ("commands.linking",),
    "tables": ("tables.linking",),
    "surroundings": ("declared", "environment", "services"),
}


def compose_topic(evidence: FactIndex, topic: str) -> EntityGraph:
    findings = EntityGraph(evidence)
    _add_topic(evidence, findings, topic)
    return findings


def compose(witnesses: Iterable[FactFile]) -> EntityGraph:
    """All topics at once."""
    findings = EntityGraph(evidence := FactIndex(witnesses))
    for topic in TOPICS:
        _add_topic(evidence, findings, topic)
    findings.finish()
    return findings


def _add_topic(evidence: FactIndex, findings: EntityGraph, topic: str) -> None:
    for name in TOPICS[topic]:
        module = import_module(f"{__package__}.{name}")
        try:
            module.compose(evidence, findings)
        except Exception as error:  # noqa: BLE001 - it costs this topic alone, and is listed
            cause = f"{type(error).__name__} in {module.__name__}: {error!s:.200}"
            findings.failures.append(f"some entities could not be worked out ({cause})")
