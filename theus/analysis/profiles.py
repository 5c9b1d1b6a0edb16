"""Gather what `show` says of a node. Which sections there are depends on what the node is."""

from itertools import chain, islice

from theus.analysis.calls import CALLEES, CALLERS, CallGraph
from theus.analysis.notes import notes_about
from theus.model.declarations import CLASS_KINDS, FUNCTION_KINDS
from theus.model.graph import Node
from theus.model.walks import Doubts, Profile, Reached

# With no test among the callers, tests are looked for this far out, while the callers are few.
_TEST_DEPTH, _FEW_CALLERS = 4, 100

_Sections = dict[str, list[Reached]]


def profile_of(graph: CallGraph, subjects: list[Node], depth: int) -> Profile:
    node, kin = subjects[0], graph.kin
    notes = [n for each in subjects for n in notes_about(kin.reader, each.id, private=True)]
    if node.type == "memory":
        about = _listed(kin.targets(node, "derived-from"))
        return Profile(subjects, [], {"about": about}, [node], Doubts(0, 0))
    if node.kind == "notes":
        return Profile(subjects, [], {}, kin.targets(node, "contains"), Doubts(0, 0))
    source = [line for each in subjects for line in graph.excerpts.source(each)]
    if node.type == "file":
        sections, doubts = _of_file(graph, node), Doubts(0, 0)
    else:
        sections = _relatives(graph, subjects) | _of_calls(graph, subjects, depth)
        guesses = graph.doubts(subjects, CALLEES).guesses
        doubts = graph.doubts(subjects, CALLERS)
        doubts = Doubts(doubts.guesses + guesses, doubts.unresolved)
    return Profile(subjects, source, sections, list(dict.fromkeys(notes)), doubts)


def _of_file(graph: CallGraph, file: Node) -> _Sections:
    reader = graph.kin.reader
    depths: dict[str, int] = {}
    outline = []
    for node in reader.nodes_of(reader.unit_of(file.id) or 0)[1:]:
        depth = depths.get(node.id, 1)
        depths |= {
            edge.target: depth + 1 for edge in reader.edges_from(node.id) if edge.type == "contains"
        }
        outline.append(Reached(node, depth=depth))
    users = graph.grouped(graph.walker.dependents(file, guesses=graph.guesses))
    return {
        "outline": outline,
        "imports": _listed(graph.kin.targets(file, "imports")),
        "importers": [each for each in users if not graph.is_test(each.node)],
        "tests": [each for each in users if graph.is_test(each.node)],
    }


def _relatives(graph: CallGraph, subjects: list[Node]) -> _Sections:
    node, kin = subjects[0], graph.kin
    if node.type == "entity":
        return {"defined_by": _listed(kin.sources(node, "defines"))}
    if node.kind in FUNCTION_KINDS:
        return {
            "overrides": _listed([n for each in subjects for n in kin.overridden(each)]),
            "overridden_by": _listed([n for each in subjects for n in kin.overrides(each)]),
        }
    return {
        "members": _listed(kin.members(node)),
        "bases": _listed(kin.targets(node, "inherit")),
        "subclasses": _listed(sorted(kin.sources(node, "inherit"), key=graph.is_test)),
    }


def _of_calls(graph: CallGraph, subjects: list[Node], depth: int) -> _Sections:
    callees = list(chain.from_iterable(islice(graph.levels(subjects, CALLEES), depth)))
    callers = list(chain.from_iterable(islice(graph.levels(subjects, CALLERS), depth)))
    tests = [each for each in callers if graph.is_test(each.node)]
    others = (step for step in graph.other_references(subjects) if step.kind != "inherit")
    is_called = subjects[0].kind in FUNCTION_KINDS | CLASS_KINDS
    return {
        CALLERS if is_called else "users": [c for c in callers if not graph.is_test(c.node)],
        CALLEES: callees,
        "tests": tests or _nearest_tests(graph, subjects),
        "referenced_by": graph.grouped(others),
    }


def _nearest_tests(graph: CallGraph, subjects: list[Node]) -> list[Reached]:
    # A graph of its own, so that the guesses met out there are not counted as the subject's.
    apart = CallGraph(graph.walker, graph.excerpts, guesses=graph.guesses)
    for level in islice(apart.levels(subjects, CALLERS), _TEST_DEPTH):
        tests = [each for each in level if graph.is_test(each.node)]
        if tests or len(level) > _FEW_CALLERS:
            return tests
    return []


def _listed(nodes: list[Node]) -> list[Reached]:
    return [Reached(node) for node in dict.fromkeys(nodes)]
