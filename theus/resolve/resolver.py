"""Turn one file's references into edges."""

import sys
from array import array
from collections import Counter

from msgspec.msgpack import Decoder

from theus.config.settings import IndexSettings
from theus.model.declarations import Bodies, lookup_key
from theus.model.facts import Resolution
from theus.resolve.edges import Edges
from theus.resolve.evaluator import Evaluator
from theus.resolve.relations import Relations
from theus.resolve.repository import Repository
from theus.resolve.targets import resolve_facts
from theus.resolve.uses import Uses

_DECODER = Decoder(Bodies)
# Expressions and chains of definitions are bounded in depth; this is what the bounds need.
_FRAMES = 20000
_MAX_STEPS = IndexSettings().resolve_steps
_OUT_OF_STEPS = (
    "resolved in part: its references take more than {:,} steps, so the rest count as unresolved."
    " Raise index.resolve_steps to follow them"
)


class Resolver:
    """Serves one state of the repository."""

    def __init__(self, repository: Repository, max_steps: int = _MAX_STEPS) -> None:
        sys.setrecursionlimit(max(sys.getrecursionlimit(), _FRAMES))
        self._evaluator = Evaluator(repository, max_steps)
        self._max_steps = max_steps

    def resolve(self, path: str, bodies: bytes) -> Resolution:
        evaluator, decoded = self._evaluator, _DECODER.decode(bodies)
        evaluator.memo.start_file()
        edges, unresolved = Edges(path), Counter[str]()
        for use in decoded.entities:
            if not use.unless:
                edges.to_entity(use)
        tree, evaluator.bodies = evaluator.trees.get(path), {}
        try:
            if tree:
                tree.expressions += decoded.expressions
                Uses(evaluator, tree, edges, unresolved).link(decoded)
                Relations(evaluator, tree, edges).link()
            found, entities = edges.finish()
            resolved_facts = resolve_facts(evaluator, path, decoded.entity_facts, found)
        finally:
            if tree:
                del tree.expressions[tree.declared :]
        keys = evaluator.memo.finish_file()
        if tree:
            # An edited file is resolved again anyway.
            keys -= {lookup_key(path, name) for name in tree.by_name}
        lookups = array("Q", keys)
        if sys.byteorder == "big":
            lookups.byteswap()
        counts = dict(sorted(unresolved.items()))
        steps, problem = evaluator.memo.steps, ""
        if steps > self._max_steps:
            steps, problem = self._max_steps, _OUT_OF_STEPS.format(self._max_steps)
        return Resolution(
            found, entities, counts, lookups.tobytes(), resolved_facts, steps, problem
        )
