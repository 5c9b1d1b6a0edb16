"""Say where a function may be called though the graph shows no call."""

from collections.abc import Collection, Iterable

from theus.graph.walking import Walker
from theus.model.declarations import FUNCTION_KINDS
from theus.model.graph import INFERRED, Node
from theus.model.paths import shown
from theus.model.walks import Doubts
from theus.store.files import FileTable
from theus.store.reader import Reader
from theus.store.unresolved import unresolved_by_block, unresolved_names
from theus.text.terminal import counted, listed

_MOST_TOLD, _FILES_NAMED = 3, 3


def unresolved_calls(
    reader: Reader, name: str, subjects: Collection[Node], guesses: int = 0
) -> Doubts:
    """Those of a name, less the ones that values were found to lead to a subject from."""
    by_block = unresolved_by_block(reader.connection, name)
    linked = {
        (reader.block_of(edge.source), line)
        for subject in (subjects if by_block else ())
        for edge in reader.edges_to(subject.id)
        if edge.kind == "call" and edge.confidence == INFERRED
        for line in edge.lines
    }
    counts = {
        block: count
        for block, lines in by_block.items()
        if (count := len(lines) - sum((block, line) in linked for line in set(lines)))
    }
    paths = (
        {block: path for path, block in FileTable(reader.connection).blocks().items()}
        if counts
        else {}
    )
    found = sorted((-count, shown(paths[block])) for block, count in counts.items())
    return Doubts(guesses, sum(counts.values()), tuple(path for _, path in found))


def unseen_callers(reader: Reader, changed: Iterable[Node]) -> list[str]:
    """Notices, so that a change which reaches nothing is not taken for a safe one."""
    functions = [node for node in changed if node.kind in FUNCTION_KINDS]
    walker, open_names = Walker(reader), unresolved_names(reader.connection) if functions else ()
    uncalled = {
        node.label: node
        for node in functions
        if node.label in open_names
        and not any(step.kind == "call" for step in walker.dependents(node, guesses=True))
    }
    notices = []
    for name in list(uncalled)[:_MOST_TOLD]:
        doubts = unresolved_calls(reader, name, ())
        calls, paths = counted(doubts.unresolved, "call"), listed(doubts.paths, _FILES_NAMED)
        notices.append(f"{calls} named {name} could not be resolved. Look in {paths}.")
    if more := list(uncalled)[_MOST_TOLD:]:
        notices.append(f"Nor could some calls named {listed(more)}. `theus usages` lists them.")
    return notices
