"""Present findings, one on a line. Programs read the list, so it is never cut."""

from typing import Any

from theus.model.checks import Cycle, Findings
from theus.render.base import safe_lines
from theus.render.cards import name_of
from theus.text.terminal import counted

_NOUNS = {"unused": "unused code", "cycles": "import cycles"}


def findings_data(findings: Findings) -> dict[str, Any]:
    return {
        "checked": findings.checked,
        "results": findings.results,
        "cycles": findings.cycles,
        "notices": findings.notices,
    }


def render_findings(findings: Findings) -> str:
    lines = [f"{n.path}:{n.start_line}: unused {n.kind} {name_of(n)}" for n in findings.results]
    lines += map(_cycle, findings.cycles)
    return safe_lines(
        lines or [f"No {' and no '.join(map(_NOUNS.__getitem__, findings.checked))}."]
    )


def _cycle(cycle: Cycle) -> str:
    first = cycle.example[0]
    way = " -> ".join([*(f"{each.path}:{each.line}" for each in cycle.example), first.path])
    others = len(cycle.files) - len(cycle.example)
    more = f" (tangled with {counted(others, 'more file')})" if others else ""
    return f"{first.path}:{first.line}: import cycle {way}{more}"
