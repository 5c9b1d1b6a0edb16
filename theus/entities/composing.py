"""Put the clues of all files together. To add a topic, name its `compose` here."""

from collections.abc import Iterable

from theus.entities import declared, environment, services
from theus.entities.commands import composing as commands
from theus.entities.evidence import Evidence, Witness
from theus.entities.findings import Findings
from theus.entities.routes import composing as routes
from theus.entities.tables import composing as tables

# `declared.link_uses` comes last, since a use may be of an entity of any topic.
_TOPICS = (
    routes.compose,
    commands.compose,
    tables.compose,
    declared.compose,
    environment.compose,
    services.compose,
    declared.link_uses,
)


def compose(witnesses: Iterable[Witness]) -> Findings:
    evidence = Evidence(witnesses)
    findings = Findings(evidence)
    for topic in _TOPICS:
        try:
            topic(evidence, findings)
        except Exception as error:  # noqa: BLE001 - it costs this topic alone, and is listed
            cause = f"{type(error).__name__} in {topic.__module__}: {error!s:.200}"
            findings.failures.append(f"some entities could not be worked out ({cause})")
    findings.finish()
    return findings
