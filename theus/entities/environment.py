"""Environment variables that a framework reads or a file sets.

Invariant: a value never leaves the reader that saw it.
"""

import re

from theus.entities.documents import Item
from theus.entities.entity_graph import EntityGraph
from theus.entities.fact_index import FactIndex
from theus.entities.facts import At, EntityFact
from theus.entities.source import Source

NAME = re.compile(r"[^\W\d][\w.-]*")


class Variable(EntityFact):
    """A file sets the variable."""

    name: str


class VariableRead(EntityFact):
    """The variable is there whether or not a file declares it."""

    name: str


def declare_variable(file: Source, name: str, line: int) -> None:
    if NAME.fullmatch(name):
        file.add(Variable(At("", line, line), name))


def variables_in(block: Item) -> list[tuple[str, int]]:
    """The names and lines in a map of variables, or a list of maps or of `NAME=value`."""
    found = []
    for item in block.items if not block.text else ():
        found += [(name, entry.line) for name, entry in item.entries.items()]
        found.append((item.text.partition("=")[0].strip(), item.line))
    return [(name, line) for name, line in found if NAME.fullmatch(name)]


def link(facts: FactIndex, graph: EntityGraph) -> None:
    for file, variable in facts.each(Variable):
        graph.declare(file, variable.at, "env", variable.name)
    for file, fact in facts.each(VariableRead):
        graph.use(file, fact.at, graph.assume(file, "env", fact.name))
