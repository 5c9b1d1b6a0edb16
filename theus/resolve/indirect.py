"""The edges of calls through values, and of references whose receivers only flows can tell.

Invariant: each such edge is `inferred`, and a call that was counted as unresolved stays counted.
"""

from contextlib import suppress

from theus.model.declarations import INDIRECT, VARIABLE_KINDS, Reference
from theus.model.expressions import Op
from theus.model.graph import INFERRED
from theus.resolve.edges import Edges
from theus.resolve.evaluator import Evaluator
from theus.resolve.flows import FlowEvaluator
from theus.resolve.item_tree import Definition, ItemTree
from theus.resolve.memo import LimitError
from theus.resolve.values import Named


def link_values(
    evaluator: Evaluator, tree: ItemTree, references: list[Reference], edges: Edges
) -> None:
    for reference in references:
        kind = "call" if reference.kind == INDIRECT else reference.kind
        with suppress(LimitError):
            for target in _targets(evaluator, tree, reference):
                if target.key and target.tree.path:
                    evaluator.trees.touch(target)
                    edges.references(reference.sites, target, kind, INFERRED)


def _targets(evaluator: Evaluator, tree: ItemTree, reference: Reference) -> list[Definition]:
    index, seen = reference.expression, evaluator.bodies
    if reference.kind != INDIRECT and tree.expressions[index][0] == Op.CALL:
        index = tree.expressions[index][3]
    expression = tree.expressions[index]
    found = evaluator.evaluate(tree, index, seen)
    is_run = reference.kind in ("call", INDIRECT) or expression[0] == Op.MATCHING
    if not isinstance(found, Named):
        return evaluator.calls.invoked(found) if is_run else []
    targets = []
    for each in (found, *found.others):
        targets.append(definition := each.found[0][0])
        if is_run and definition.kind in VARIABLE_KINDS:
            held = evaluator.held(each)
            if isinstance(evaluator, FlowEvaluator):
                held = evaluator.with_stored(each, held)
            targets += evaluator.calls.invoked(held)
    return targets
