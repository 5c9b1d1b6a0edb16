"""Run the checks, and with a revision leave out what it had already."""

from msgspec.structs import replace

from theus.checks.code import Code
from theus.checks.unused import unused_in
from theus.impact.ranges import answer_after, index_at
from theus.model.checks import Findings
from theus.model.graph import Node
from theus.source.clone_ranges import ranges_named
from theus.text.terminal import counted
from theus.workspace import OpenIndex, Workspace

UNUSED, CYCLES = "unused", "cycles"


def check(workspace: Workspace, checks: list[str], revision: str | None) -> Findings:
    def question(index: OpenIndex) -> Findings:
        now = _findings(index, checks)
        spans = {} if revision is None else ranges_named(index.root, revision)
        bases = {
            clone: base for clone, span in spans.items() if (base := span.base if span else "HEAD")
        }
        if not bases or not (now.results or now.cycles):
            return now
        with workspace.reading() as current, index_at(workspace, current, bases) as then:
            return _without(now, _findings(then, checks))

    with workspace.reading():
        return answer_after(workspace, revision, question)


def _findings(index: OpenIndex, checks: list[str]) -> Findings:
    code = Code(index)
    findings = Findings(checks, unused_in(code) if UNUSED in checks else [], [])
    if CYCLES in checks:
        from theus.checks.cycles import cycles_in

        findings.cycles.extend(cycles_in(code))
    return findings


def _without(now: Findings, then: Findings) -> Findings:
    """Code that has only moved is not new, and nor is a cycle that has only shrunk."""
    ids = {node.id for node in then.results}
    left = {node.id for node in now.results}
    moved = {_likeness(node) for node in then.results if node.id not in left}
    results = [node for node in now.results if node.id not in ids and _likeness(node) not in moved]
    tangles = [set(cycle.files) for cycle in then.cycles]
    cycles = [c for c in now.cycles if not any(old.issuperset(c.files) for old in tangles)]
    old = len(now.results) + len(now.cycles) - len(results) - len(cycles)
    notices = [f"Left out: {counted(old, 'finding')} that the revision had too."] if old else []
    return replace(now, results=results, cycles=cycles, notices=notices)


def _likeness(node: Node) -> tuple[str, str]:
    return node.kind, node.signature
