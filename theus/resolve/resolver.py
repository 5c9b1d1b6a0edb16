"""Turn one file's references into edges."""

import sys
from array import array
from collections.abc import Sequence

from msgspec.msgpack import Decoder
from msgspec.structs import replace

from theus.config.settings import IndexSettings
from theus.languages.registry import manifest_of
from theus.model.declarations import Bodies, EntityUse, lookup_key
from theus.model.facts import Resolution
from theus.resolve.edges import Edges
from theus.resolve.evaluator import Evaluator
from theus.resolve.flows import flow_evaluator
from theus.resolve.indirect import link_values
from theus.resolve.item_tree import rules_of
from theus.resolve.losses import Losses
from theus.resolve.relations import Relations
from theus.resolve.repository import Repository
from theus.resolve.targets import resolve_facts
from theus.resolve.uses import Uses

_DECODER = Decoder(Bodies)
# Expressions and chains of definitions are bounded in depth; this is what the bounds need.
_FRAMES = 20000
_MAX_STEPS = IndexSettings().resolve_steps
_OUT_OF_STEPS = (
    "its references take more than {:,} steps, so the rest count as unresolved."
    " Raise index.resolve_steps to follow them"
)


class Resolver:
    """Serves one state of the repository."""

    def __init__(self, repository: Repository, max_steps: int = _MAX_STEPS) -> None:
        sys.setrecursionlimit(max(sys.getrecursionlimit(), _FRAMES))
        self._evaluator = Evaluator(repository, max_steps)
        self._flows, self._max_steps = flow_evaluator(self._evaluator), max_steps

    def resolve(self, path: str, bodies: bytes) -> Resolution:
        evaluator, decoded = self._evaluator, _DECODER.decode(bodies)
        evaluator.memo.start_file()
        edges, losses = Edges(path), Losses()
        for use in decoded.entities:
            with losses:
                for name in () if use.unless else self._meant(path, use):
                    edges.to_entity(replace(use, name=name))
        tree, evaluator.bodies = evaluator.trees.get(path), {}
        try:
            if tree:
                tree.expressions += decoded.expressions
                uses = Uses(evaluator, tree, edges, losses)
                uses.link(decoded)
                Relations(evaluator, tree, edges, losses).link()
                self._flows.bodies = {}
                link_values(
                    evaluator if tree.flows is None else self._flows, tree, uses.open, edges
                )
            found, entities = edges.finish()
            resolved_facts = resolve_facts(evaluator, path, decoded.entity_facts, found, losses)
        finally:
            if tree:
                del tree.expressions[tree.declared :]
                tree.records = {}
        keys = evaluator.memo.finish_file()
        if tree:
            # An edited file is resolved again anyway.
            keys -= {lookup_key(path, name) for name in tree.by_name}
        lookups = array("Q", keys)
        if sys.byteorder == "big":
            lookups.byteswap()
        counts = {name: sorted(lines) for name, lines in sorted(losses.unresolved.items())}
        steps, limits = evaluator.memo.steps, list(losses.limits)
        if steps > self._max_steps:
            steps, limits = self._max_steps, [_OUT_OF_STEPS.format(self._max_steps)]
        problem = f"resolved in part: {'; '.join(limits)}" if limits else ""
        return Resolution(
            found, entities, counts, lookups.tobytes(), resolved_facts, steps, problem
        )

    def _meant(self, path: str, use: EntityUse) -> Sequence[str]:
        manifest = manifest_of(path) if use.kind == "package" else None
        if manifest is None:
            return (use.name,)
        return rules_of(manifest[0].name).packages(self._evaluator.vfs, path, use.name)
