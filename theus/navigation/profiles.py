"""Gather what `show` says of a node. Which sections there are depends on what the node is."""

from itertools import islice

from msgspec.structs import replace

from theus.graph.columns import columns_of, is_writer
from theus.graph.entity_links import declared_by
from theus.graph.notes import notes_with
from theus.graph.spans import nodes_beside
from theus.graph.walking import Step
from theus.model.declarations import CLASS_KINDS, FUNCTION_KINDS
from theus.model.graph import Node
from theus.model.walks import Doubts, Profile, Reached
from theus.navigation.calls import CALLEES, CALLERS, CallGraph
from theus.render.signatures import Signatures
from theus.text.roles import is_migration

# With no test among the callers, tests are looked for this far out, while the callers are few.
_TEST_DEPTH, _FEW_CALLERS = 4, 100

_Sections = dict[str, list[Reached]]


def profile_of(graph: CallGraph, subjects: list[Node], depth: int) -> Profile:
    node, hierarchy = subjects[0], graph.hierarchy
    notes = [n for each in subjects for n in notes_with(hierarchy.reader, each)]
    if node.type == "memory":
        about = _listed(hierarchy.targets(node, "derived-from"))
        return Profile(subjects, [], {"about": about}, [node], Doubts(0, 0))
    if node.kind == "notes":
        return Profile(subjects, [], {}, hierarchy.targets(node, "contains"), Doubts(0, 0))
    if node.kind == "folder":
        return Profile(
            subjects[:1],
            [],
            _of_folder(graph, subjects[1:]),
            list(dict.fromkeys(notes)),
            Doubts(0, 0),
        )
    source = [line for each in subjects for line in graph.excerpts.source(each)]
    if node.type == "file":
        sections, doubts = _of_file(graph, node), Doubts(0, 0)
    else:
        sections = _relatives(graph, subjects) | _of_calls(graph, subjects, depth)
        sections = _with_entities(graph, subjects, sections)
        guesses = graph.doubts(subjects, CALLEES).guesses
        doubts = graph.doubts(subjects, CALLERS)
        doubts = Doubts(doubts.guesses + guesses, doubts.unresolved, doubts.paths)
    return Profile(subjects, source, sections, list(dict.fromkeys(notes)), doubts)


def with_lines(graph: CallGraph, profile: Profile, wanted: range) -> Profile:
    """The profile of the symbol at the first line, with the lines and the notes on all of them."""
    reader = graph.hierarchy.reader
    nodes = nodes_beside(reader, profile.subjects[0])
    source = graph.excerpts.source(nodes[0])
    signatures = Signatures(nodes, [line.text for line in source])
    above = [n for n in signatures.over(signatures.symbol_at(wanted.start)) if n < wanted.start]
    inside = [n for n in nodes[1:] if (n.start_line or 0) in wanted]
    return replace(
        profile,
        lines=source[wanted.start - 1 : wanted.stop - 1],
        signatures=[source[number - 1] for number in sorted(set(above))],
        notes=list(
            dict.fromkeys(
                [*profile.notes, *(n for each in inside for n in notes_with(reader, each))]
            )
        ),
    )


def _of_folder(graph: CallGraph, files: list[Node]) -> _Sections:
    """Its files, and the imports that cross its border."""
    inside = set(files)
    steps = (step for file in files for step in graph.walker.dependents(file, guesses=False))
    outer = graph.grouped(s for s in steps if s.kind == "imports" and s.node not in inside)
    imported = (node for file in files for node in graph.hierarchy.targets(file, "imports"))
    importers, tests = _apart(graph, outer)
    return {
        "files": _listed(files),
        "imports": _listed([node for node in imported if node not in inside]),
        "importers": importers,
        "tests": tests,
    }


def _of_file(graph: CallGraph, file: Node) -> _Sections:
    reader = graph.hierarchy.reader
    nodes = nodes_beside(reader, file)
    depths: dict[str, int] = {}
    outline = []
    for node in nodes[1:]:
        depth = depths.get(node.id, 1)
        depths |= {
            edge.target: depth + 1 for edge in reader.edges_from(node.id) if edge.type == "contains"
        }
        outline.append(Reached(node, depth=depth))
    steps = graph.walker.dependents(file, guesses=graph.guesses)
    importers, tests = _apart(graph, graph.grouped(s for s in steps if s.kind != "mention"))
    declared = [entity for node in nodes for entity, _ in declared_by(graph.hierarchy, node)]
    declared = [entity for entity in declared if entity.kind != "column"]
    return {
        "outline": outline,
        "declares": _listed(sorted(declared, key=lambda each: each.start_line or 0)),
        "imports": _listed(graph.hierarchy.targets(file, "imports")),
        "importers": importers,
        "tests": tests,
        "mentioned_in": graph.grouped(step for step in steps if step.kind == "mention"),
    }


def _with_entities(graph: CallGraph, subjects: list[Node], sections: _Sections) -> _Sections:
    """Entities get sections of their own, ahead of the calls."""
    node, hierarchy = subjects[0], graph.hierarchy
    if node.type == "entity":
        head = {"defined_by": sections["defined_by"], CALLEES: sections[CALLEES]}
        if node.kind in ("table", "column"):
            head = _of_storage(graph, node, sections["users"]) | head
        return head | sections
    steps = [step for each in subjects for step in graph.walker.dependencies(each, guesses=False)]
    used = graph.grouped(s for s in steps if s.node.type == "entity" and s.kind == "use")
    callers = sections.get(CALLERS, [])
    faces = {
        f"{kind}s": _listed([c.node for c in callers if c.node.kind == kind and c.depth == 1])
        for kind in ("route", "command")
    }
    named = {each.node for section in faces.values() for each in section}
    declared = [entity for each in subjects for entity, _ in declared_by(hierarchy, each)]
    faces["declares"] = _listed([entity for entity in declared if entity not in named])
    if callers:
        sections[CALLERS] = [each for each in callers if each.node not in named]
    return faces | sections | {"uses": used}


def _of_storage(graph: CallGraph, node: Node, users: list[Reached]) -> _Sections:
    def writes(user: Reached) -> bool:
        steps = [Step(user.node, site.edge, site.through) for site in user.sites]
        return is_writer(user.node, steps, node, graph.excerpts.lines)

    hierarchy = graph.hierarchy
    code = [
        user
        for user in users
        if user.node.type != "entity" and not is_migration(user.node.path or "")
    ]
    schemas = [each for each in hierarchy.sources(node, "defines") if each.type == "file"]
    code = [user for user in code if user.node not in schemas]
    writers = [user for user in code if writes(user)]
    taken = {user.node for user in writers}
    return {
        "table": _listed(hierarchy.sources(node, "contains")),
        "columns": _listed(columns_of(hierarchy, node)),
        "writers": writers,
        "readers": [user for user in code if user.node not in taken],
    }


def _relatives(graph: CallGraph, subjects: list[Node]) -> _Sections:
    node, hierarchy = subjects[0], graph.hierarchy
    if node.type == "entity":
        edges = [edge for edge in hierarchy.edges_to(node.id) if edge.type == "defines"]
        steps = (Step(source, edge) for edge in edges if (source := hierarchy.node(edge.source)))
        places = graph.grouped(steps)
        # The card's own source is that of the first.
        is_quoted = len(edges) == 1 and node.kind != "env"
        return {"defined_by": _listed([each.node for each in places]) if is_quoted else places}
    if node.kind in FUNCTION_KINDS:
        return {
            "overrides": _listed([n for each in subjects for n in hierarchy.overridden(each)]),
            "overridden_by": _listed([n for each in subjects for n in hierarchy.overrides(each)]),
        }
    return {
        "members": _listed(hierarchy.members(node)),
        "bases": _listed(hierarchy.targets(node, "inherit")),
        "subclasses": _listed(
            sorted(hierarchy.sources(node, "inherit"), key=hierarchy.is_in_test_file)
        ),
    }


def _of_calls(graph: CallGraph, subjects: list[Node], depth: int) -> _Sections:
    callers, tests = _apart(graph, graph.within(subjects, CALLERS, depth))
    others = graph.other_references(subjects)
    is_called = subjects[0].kind in FUNCTION_KINDS | CLASS_KINDS
    return {
        CALLERS if is_called else "users": callers,
        CALLEES: graph.within(subjects, CALLEES, depth),
        "tests": tests or _nearest_tests(graph, subjects),
        "referenced_by": graph.grouped(step for step in others if step.kind == "type"),
        "mentioned_in": graph.grouped(step for step in others if step.kind == "mention"),
    }


def _nearest_tests(graph: CallGraph, subjects: list[Node]) -> list[Reached]:
    # A graph of its own, so that the guesses met out there are not counted as the subject's.
    further = CallGraph(graph.walker, graph.excerpts, guesses=graph.guesses)
    for level in islice(further.levels(subjects, CALLERS), _TEST_DEPTH):
        _, tests = _apart(graph, level)
        if tests or len(level) > _FEW_CALLERS:
            return tests
    return []


def _apart(graph: CallGraph, found: list[Reached]) -> tuple[list[Reached], list[Reached]]:
    """What is outside test files, and what is in them."""
    is_test = graph.hierarchy.is_in_test_file
    return [r for r in found if not is_test(r.node)], [r for r in found if is_test(r.node)]


def _listed(nodes: list[Node]) -> list[Reached]:
    return [Reached(node) for node in dict.fromkeys(nodes)]
