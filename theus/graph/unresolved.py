"""Say where a function may be called though the graph shows no call."""

from collections.abc import Iterable

from theus.graph.walking import Walker
from theus.model.declarations import FUNCTION_KINDS
from theus.model.graph import Node
from theus.model.walks import Doubts
from theus.store.reader import Reader
from theus.store.unresolved import unresolved_by_block
from theus.text.terminal import counted

_FEW_FILES = 3
_MOST_TOLD, _MOST_ASKED = 3, 20


def unresolved_calls(reader: Reader, name: str, guesses: int = 0) -> Doubts:
    """Their files are given if they are few enough to look through."""
    counts = unresolved_by_block(reader.connection, name)
    few = counts if len(counts) <= _FEW_FILES else {}
    found = sorted((-count, reader.nodes_of(block)[0].path or "") for block, count in few.items())
    return Doubts(guesses, sum(counts.values()), tuple(path for _, path in found))


def unseen_callers(reader: Reader, changed: Iterable[Node]) -> list[str]:
    """Notices, so that a change which reaches nothing is not taken for a safe one."""
    walker, notices = Walker(reader), []
    for node in [each for each in changed if each.kind in FUNCTION_KINDS][:_MOST_ASKED]:
        if any(step.kind == "call" for step in walker.dependents(node, guesses=True)):
            continue
        if (doubts := unresolved_calls(reader, node.label)).paths:
            calls, paths = counted(doubts.unresolved, "call"), ", ".join(doubts.paths)
            notices.append(f"{calls} named {node.label} could not be resolved. Look in {paths}.")
    return list(dict.fromkeys(notices))[:_MOST_TOLD]
