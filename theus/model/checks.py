"""What `check` returns."""

from msgspec import Struct

from theus.model.graph import Node


class Import(Struct, frozen=True):
    path: str
    line: int
    imports: str


class Cycle(Struct, frozen=True):
    """`files` can each be reached from each other, and `example` is a shortest way round."""

    files: list[str]
    example: list[Import]


class Findings(Struct, frozen=True):
    """`results` are the unused symbols. `checked` names the checks that ran."""

    checked: list[str]
    results: list[Node]
    cycles: list[Cycle]
    notices: list[str] = []
