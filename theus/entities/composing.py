"""Put the clues of all files together. To add a topic, name its modules here.

Invariant: no two topics make entities of one kind, and none sees what another found. Each can
therefore be worked out again alone.
"""

from collections.abc import Iterable
from importlib import import_module

from theus.entities.evidence import Evidence, Witness
from theus.entities.findings import Findings

# The modules of this package whose `compose` is run, in turn.
TOPICS = {
    "routes": ("routes.composing",),
    "commands": ("commands.composing",),
    "tables": ("tables.composing",),
    "surroundings": ("declared", "environment", "services"),
}


def compose_topic(evidence: Evidence, topic: str) -> Findings:
    findings = Findings(evidence)
    _add_topic(evidence, findings, topic)
    return findings


def compose(witnesses: Iterable[Witness]) -> Findings:
    """All topics at once."""
    findings = Findings(evidence := Evidence(witnesses))
    for topic in TOPICS:
        _add_topic(evidence, findings, topic)
    findings.finish()
    return findings


def _add_topic(evidence: Evidence, findings: Findings, topic: str) -> None:
    for name in TOPICS[topic]:
        module = import_module(f"{__package__}.{name}")
        try:
            module.compose(evidence, findings)
        except Exception as error:  # noqa: BLE001 - it costs this topic alone, and is listed
            cause = f"{type(error).__name__} in {module.__name__}: {error!s:.200}"
            findings.failures.append(f"some entities could not be worked out ({cause})")
