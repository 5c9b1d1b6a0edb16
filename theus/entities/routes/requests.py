"""Link each request to the route that it hits."""

from typing import NamedTuple

from theus.entities.evidence import Evidence
from theus.entities.findings import Findings


class Served(NamedTuple):
    """One declaration of a route. `file` is where, and `name` what the code calls it."""

    entity: str
    method: str
    path: str
    file: str
    name: str


def link_requests(evidence: Evidence, findings: Findings, served: list[Served]) -> None:
    pass
