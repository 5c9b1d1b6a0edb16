"""Tell which uses of a method are made on `super`, on the caller's own object, or on a new one.

An edge does not say, and it decides which overrides the use can reach. The answer comes from the
stored expressions, so no source is read and no language is named.
"""

from collections import defaultdict
from functools import cache

from msgspec.msgpack import Decoder

from theus.indexing import records
from theus.model.declarations import Bodies, Declarations
from theus.model.expressions import SELF, Expression, Op
from theus.model.graph import Edge, Node
from theus.model.ids import symbol_id
from theus.store.facts import FactTable
from theus.store.reader import Reader

SUPER, OWN, OTHER = "super", "own", "other"
# Stands before the name of what was called to get the receiver, which may be a class.
MADE_BY = "made by "

_STORED, _BODIES, _DECLARATIONS = Decoder(records.LinkInput), Decoder(Bodies), Decoder(Declarations)
# For a source's id, a kind of reference and a member's name: the receivers on each line.
_Sites = dict[tuple[str, str, str], dict[int, set[str]]]


class Receivers:
    def __init__(self, reader: Reader) -> None:
        self._reader = reader
        self._sites = cache(self._load)

    def by_line(self, source: Node, edge: Edge, label: str) -> dict[int, set[str]]:
        """What the member `label` is taken from, on each line of the edge."""
        sites: dict[int, set[str]] = {}
        if source.type == "symbol" and (block := self._reader.block_of(source.id)):
            key = source.id, edge.kind or "", label
            sites = self._sites(block, source.path or "").get(key, {})
        return {line: sites.get(line, {OTHER}) for line in edge.lines}

    def _load(self, block: int, path: str) -> _Sites:
        facts = FactTable(self._reader.connection)
        bodies = _BODIES.decode(_STORED.decode(facts.bodies(block)).references)
        declared = _DECLARATIONS.decode(facts.declarations(block))
        table = declared.expressions + bodies.expressions
        sites: _Sites = defaultdict(lambda: defaultdict(set))
        for reference in bodies.references:
            member = table[reference.expression]
            if member[0] == Op.CALL:
                member = table[member[3]]
            if member[0] in (Op.MEMBER, Op.IMPLICIT):
                is_implicit = member[0] == Op.IMPLICIT
                receiver = OWN if is_implicit else _receiver(table, declared, member[3])
                for key, lines in reference.sites.items():
                    for line in lines:
                        sites[symbol_id(path, key), reference.kind, member[1]][line].add(receiver)
        return sites


def _receiver(table: list[Expression], declared: Declarations, index: int) -> str:
    while table[index][0] == Op.HELD:
        index = table[index][3]
    operation, text = table[index][:2]
    if operation == Op.SUPER:
        return SUPER
    if operation == Op.CALL:
        callee = table[table[index][3]]
        name = declared.declarations[callee[2]].name if callee[0] == Op.DECLARED else callee[1]
        return MADE_BY + name if name else OTHER
    return OWN if operation == Op.TYPE_VARIABLE and text == SELF else OTHER
