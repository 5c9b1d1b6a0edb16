"""Which parts of a change the graph could not follow to the tests that run them.

Invariant: with no gap, every changed symbol leads to a test, and no chain from it ends at a name
that only a template or a settings file has.
"""

from collections.abc import Iterator, Sequence

from theus.graph.naming import spelling_of
from theus.impact.dependents import ReverseDependencies
from theus.impact.diffing import is_followed
from theus.impact.selection import Suite
from theus.model.graph import Node
from theus.model.impact import DELETED, IMPORTS, Change, Diff, Impacted
from theus.store.files import FileTable

_LOST_REFERENCES = ("resolved in part", "its references could not be resolved")


def gaps_in(
    suite: Suite,
    rdeps: ReverseDependencies,
    diff: Diff,
    reached: Sequence[Impacted],
    depth: int | None,
) -> Iterator[str]:
    """A few words on each, with the unfollowed files first."""
    yield from diff.unfollowed
    tested = _Tested(suite, rdeps)
    for change in diff.changes:
        node = change.node
        is_own_part = change.how not in (DELETED, IMPORTS) and node.path not in diff.unfollowed
        if is_own_part and node.type == "symbol" and not tested.is_reached_from(change):
            yield spelling_of(node)
    for each in reached:
        if file := _only_named_in(rdeps, each.node):
            yield f"{spelling_of(each.node)} (named in {file.path})"
    yield from limits_met(rdeps, reached)
    if depth is not None and any(
        each.depth == depth and rdeps.onward(each.node) for each in reached
    ):
        yield f"all beyond depth {depth}"


def limits_met(rdeps: ReverseDependencies, reached: Sequence[Impacted]) -> Iterator[str]:
    """The files that name something reached, and in which the resolver gave up."""
    labels = {each.node.label for each in reached if each.node.type == "symbol"}
    for each in FileTable(rdeps.hierarchy.reader.connection).problems()[0]:
        if each.reason.startswith(_LOST_REFERENCES) and rdeps.mentions.has_any(each.path, labels):
            yield f"{each.path}, which names what changed ({each.reason})"


def _only_named_in(rdeps: ReverseDependencies, node: Node) -> Node | None:
    """The file without edges that names a top-level symbol which no code uses."""
    if node.type != "symbol" or rdeps.hierarchy.owner(node) or rdeps.is_in_tests(node):
        return None
    if rdeps.onward(node):
        return None
    files = rdeps.mentions.files_naming(node.label, ("source", "config"))
    return next((file for file in files if not is_followed(file)), None)


class _Tested:
    def __init__(self, suite: Suite, rdeps: ReverseDependencies) -> None:
        self._suite, self._rdeps = suite, rdeps
        self._verdicts: dict[Node, bool] = {}

    def is_reached_from(self, change: Change) -> bool:
        onward = [edge.node for edge in self._rdeps.first(change)]
        if change.former:
            onward += (edge.node for edge in self._rdeps.left_behind(change.former))
        found = list(dict.fromkeys((change.node, *onward)))
        seen = set(found)
        for node in found:
            verdict = self._verdicts.get(node)
            if verdict or (verdict is None and self._suite.names_for(node)):
                self._verdicts[change.node] = True
                return True
            for edge in self._rdeps.onward(node) if verdict is None else ():
                if edge.node not in seen:
                    seen.add(edge.node)
                    found.append(edge.node)
        self._verdicts |= dict.fromkeys(found, False)
        return False
