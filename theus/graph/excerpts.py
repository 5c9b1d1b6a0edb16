"""The lines of source that answers quote.

Invariant: a file that has changed since it was indexed is never quoted, and a notice says so.
"""

from collections.abc import Callable

from theus.graph.walking import Step
from theus.model.graph import Node
from theus.model.results import Line
from theus.model.walks import Site
from theus.text.terminal import counted


class Excerpts:
    """`text_of` gives a file's indexed text by its path, or None if it has changed since."""

    def __init__(
        self, node_of: Callable[[str], Node | None], text_of: Callable[[str], str | None]
    ) -> None:
        self._node_of, self._text_of = node_of, text_of
        self._files: dict[str, list[str] | None] = {}

    def source(self, node: Node) -> list[Line]:
        # Of an environment variable, only the name is ever shown.
        if node.type == "memory" or node.kind == "env":
            return []
        first = node.start_line or 1
        lines = self.lines(node.path)[first - 1 : node.end_line]
        return [Line(number, text.rstrip()) for number, text in enumerate(lines, first)]

    def site(self, step: Step) -> Site:
        source = self._node_of(step.edge.source)
        path = source.path if source else None
        texts = self.lines(path) if step.edge.lines else []
        if step.edge.type == "defines" and step.edge.target.startswith("entity:env:"):
            texts = []
        lines = [Line(n, "".join(texts[n - 1 : n]).strip()) for n in step.edge.lines]
        return Site(step.edge, path, lines, step.through)

    def notices(self) -> list[str]:
        changed = sorted(path for path, lines in self._files.items() if lines is None)
        if not changed:
            return []
        others = f" and {counted(len(changed) - 1, 'more file')}" if changed[1:] else ""
        return [f"No source is shown for {changed[0]}{others}, changed since the last index."]

    def lines(self, path: str | None) -> list[str]:
        if path is None:
            return []
        if path not in self._files:
            text = self._text_of(path)
            self._files[path] = None if text is None else text.split("\n")
        return self._files[path] or []
