"""Routes that are written as lists, which are summed, extended, returned and nested.

Invariant: each variable or function that holds such a list is a router, and one that is named
inside another list is mounted on that list's router.
"""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterator

from tree_sitter import Node

from theus.entities.routes.facts import Mount, Router
from theus.entities.shapes import Call, call_around, call_of
from theus.entities.source import Code
from theus.extract.scopes import FUNCTION
from theus.frameworks.python_routers import NAMES
from theus.languages.readers import children, text_of
from theus.model.entity_facts import Ref

_GROUPS = frozenset(("list", "tuple", "expression_list", "binary_operator", "list_splat")) | {
    *("parenthesized_expression", "conditional_expression", "list_comprehension"),
    "generator_expression",
}
_ADDERS = ("append", "extend", "insert")
_MAX_DEPTH = 40


class RouteLists(ABC):
    framework: str

    def __init__(self, file: Code) -> None:
        self.file = file
        self._seen: set[int] = set()
        self._routers: set[int] = set()
        # Where the name of each entry that was read ends.
        self._entries: set[int] = set()
        self._depth = 0

    @abstractmethod
    def entry(self, router: int, call: Call) -> bool:
        """Read a call that stands in a list. False if it is none of the framework's."""

    def is_wrapper(self, call: Call) -> bool:
        """Whether it gives back the entries that it is given."""
        return call.name in ("list", "tuple")

    def router(self, holder: Node, ref: int, name: str) -> Router:
        """A list serves nothing until it is mounted. `name` is given for a module's variable."""
        return Router(self.file.at(holder), ref, self.framework, is_derived=True)

    def refs(self, node: Node) -> list[int]:
        """The routers that a name or a call in a list may stand for."""
        return [self._holder(node)[0]]

    def nodes(self, pattern: re.Pattern[bytes]) -> Iterator[Node]:
        """The names that a pattern's first group finds, outside strings and comments.

        Entries that were read already are left out.
        """
        root = self.file.root
        for found in pattern.finditer(self.file.lowering.source):
            if found.end(1) in self._entries:
                continue
            node = root.named_descendant_for_byte_range(*found.span(1))
            if node and node.type == "identifier" and node.byte_range == found.span(1):
                yield node

    def calls(self, pattern: re.Pattern[bytes]) -> Iterator[Call]:
        for name in self.nodes(pattern):
            around = name.parent
            node = around.parent if around and around.type == "attribute" else around
            if node and node.type == "call" and (call := call_of(node)):
                yield call

    def gather(self, node: Node) -> None:
        """Read the whole list that a node is in, if a variable or a function holds it."""
        for around in self._above(node):
            if around == node:
                # A wrapper's call was reached from its arguments, in one step.
                continue
            if node.id in self._seen:
                return
            self._seen.add(node.id)
            is_argument = around.type == "argument_list"
            call = call_around(node) if is_argument else None
            if around.type == "call" and node.type == "generator_expression":
                call = call_of(around)
            if around.type in _GROUPS:
                node = around
            elif call and self.is_wrapper(call):
                node = call.node
            else:
                if router := self._owner(around, call):
                    self.fill(router, node)
                return

    def fill(self, router: int, node: Node | None) -> None:
        if self._depth >= _MAX_DEPTH:
            self.file.lose("its lists of routes are nested too deeply to follow")
            return
        self._depth += 1
        waiting = [node] if node else []
        while waiting:
            node = waiting.pop()
            call = call_of(node) if node.type == "call" else None
            if node.type in _GROUPS:
                waiting += reversed(children(node))
            elif call and self.entry(router, call):
                self._entries.add((call.callee or node).end_byte)
            elif call or node.type in NAMES:
                waiting += reversed(call.arguments) if call and self.is_wrapper(call) else ()
                for child in self.refs(node):
                    self.file.add(Mount(self.file.at(node), self.framework, router, child))
        self._depth -= 1

    def inner(self, node: Node) -> int:
        """A router for a list that is written in place."""
        ref = self.file.intern(Ref(site=node.byte_range))
        self.file.add(Router(self.file.at(node), ref, self.framework, is_derived=True))
        self.fill(ref, node)
        return ref

    def _above(self, node: Node) -> list[Node]:
        """Its ancestors, nearest first. To ask each for its parent would cost by the square."""
        above, step = [], self.file.root
        while step != node and (below := step.child_with_descendant(node)):
            above.append(step)
            step = below
        return above[::-1]

    def _owner(self, around: Node, call: Call | None) -> int:
        lowering, holder = self.file.lowering, None
        if call and call.name in _ADDERS:
            holder = call.receiver
        elif around.type in ("assignment", "augmented_assignment"):
            holder = around.child_by_field_name("left")
        elif around.type == "return_statement":
            draft = lowering.scope_at(around.start_byte).enclosing(FUNCTION).draft
            return self._declare(around, self.file.declared(draft), "") if draft else 0
        if holder is None or holder.type not in NAMES:
            return 0
        ref, name = self._holder(holder)
        return ref if name is None else self._declare(holder, ref, name)

    def _declare(self, holder: Node, ref: int, name: str) -> int:
        if ref not in self._routers:
            self._routers.add(ref)
            self.file.add(self.router(holder, ref, name))
            # A function that builds a list may return it.
            function = self.file.lowering.scope_at(holder.start_byte).enclosing(FUNCTION)
            for result in function.returns if holder.type in NAMES else ():
                if re.search(rf"\b{re.escape(text_of(holder))}\b", text_of(result)):
                    self.gather(result)
        return ref

    def _holder(self, node: Node) -> tuple[int, str | None]:
        """One ref for all uses of a variable, and its name if a module's; None if imported."""
        file, name = self.file, text_of(node) if node.type == "identifier" else ""
        scope = file.lowering.scope_at(node.start_byte)
        while name not in scope.names and scope.parent:
            scope = scope.parent
        own = [each for each in scope.names.get(name, ()) if not each.transparent]
        if not own:
            return file.ref(node), "" if node.type == "attribute" else None
        if draft := own[0].draft:
            return file.declared(draft), "" if scope.parent else name
        return file.intern(Ref(site=(own[0].start, own[0].start + len(name)))), ""
