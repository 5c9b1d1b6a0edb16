"""Tell that a registration is made of the parameters of the function around it."""

import re
from typing import NamedTuple

from tree_sitter import Node

from theus.entities.routes.facts import METHODS
from theus.entities.routes.registrars import Registrar, Slot
from theus.entities.shapes import Call, items_of
from theus.entities.source import Code
from theus.extract.scopes import FUNCTION
from theus.frameworks.python_routers import alternatives, methods_of, view_of
from theus.languages.readers import text_of

_STARRED = ("list_splat_pattern", "keyword_separator")


class Registrars(NamedTuple):
    """One framework's. `naming` is the keyword that gives a route its name."""

    framework: str
    variable: re.Pattern[str]
    naming: str
    dispatcher: str = ""

    def note(self, file: Code, call: Call, on: int, path: Node | None, view: Node | None) -> None:
        scope = file.lowering.scope_at(call.node.start_byte).enclosing(FUNCTION)
        if not on or scope.kind != FUNCTION or scope.draft is None:
            return
        own = _Parameters(file, scope.node)
        handler, pieces = own.slot(view_of(file, view)[0]), file.pieces(path)
        if handler is None:
            return
        for index, piece in enumerate(pieces):
            looped = own.looped(piece) if isinstance(piece, Node) else None
            if isinstance(piece, Node) and (slot := looped or own.slot(piece)):
                text = file.string(path)
                methods, listed = own.methods(call)
                registrar = Registrar(
                    file.at(call.node),
                    self.framework,
                    file.declared(scope.draft),
                    router=own.slot(call.receiver) or on,
                    path=slot,
                    is_list=bool(looped),
                    before=text[:index],
                    after=text[index + 1 :],
                    variable=self.variable.pattern,
                    handler=handler,
                    methods=methods,
                    listed=listed,
                    usual=call.name.upper() if call.name.upper() in METHODS else "GET",
                    dispatcher=self.dispatcher,
                    name=own.slot(call.given(None, self.naming)) or own.rest(call, self.naming),
                )
                # With two parameters in a path, it is not known which of them is the path.
                others = pieces[index + 1 :]
                if not any(isinstance(each, Node) and own.slot(each) for each in others):
                    file.add(registrar)
                return


class _Parameters:
    def __init__(self, file: Code, function: Node) -> None:
        self._file, self._function = file, function
        written = function.child_by_field_name("parameters")
        self._written = written.named_children if written else []

    def slot(self, node: Node | None) -> Slot | None:
        """The parameter that a name is, unless the function sets it anew."""
        if node is None or node.type != "identifier" or not self._file.locations.is_parameter(node):
            return None
        name, position = text_of(node), self._file.locations.ref(node).parameter
        if position < 0 or self._is_set(name):
            return None
        for each in self._written:
            if _name(each) == name:
                return Slot(name, position)
            if each.type in _STARRED or text_of(each).startswith("*"):
                position = -1
        return None

    def looped(self, node: Node) -> Slot | None:
        """The parameter whose items a loop's variable takes."""
        items = alternatives(self._file, node)
        is_loop = len(items) == 1 and items[0] != node and not self._is_set(text_of(node))
        parent = items[0].parent if is_loop else None
        return self.slot(items[0]) if parent and parent.type == "for_statement" else None

    def rest(self, call: Call, keyword: str) -> Slot | None:
        """A keyword that `**kwargs` hands on."""
        spread = {text_of(each) for each in call.arguments if each.type == "dictionary_splat"}
        own = {text_of(each).partition(":")[0] for each in self._written}
        return Slot(keyword) if spread & own and keyword not in call.keywords else None

    def methods(self, call: Call) -> tuple[Slot | None, tuple[str, ...]]:
        """The parameter that lists them, and those that hold without it."""
        listed = call.given(None, "methods")
        if listed and listed.type == "boolean_operator":
            if slot := self.slot(listed.child_by_field_name("left")):
                usual = self._default(slot) or methods_of(
                    self._file, listed.child_by_field_name("right")
                )
                return slot, usual
        elif len(items := items_of(listed)) == 1 and (slot := self.slot(items[0])):
            return slot, self._default(slot)
        return self.rest(call, "methods"), methods_of(self._file, listed)

    def _default(self, slot: Slot) -> tuple[str, ...]:
        written = next(each for each in self._written if _name(each) == slot.name)
        return methods_of(self._file, written.child_by_field_name("value"))

    def _is_set(self, name: str) -> bool:
        """A keyword argument on a line of its own is told apart by the tree."""
        function, source = self._function, self._file.lowering.source
        pattern = re.compile(rb"\b(%b)\s*\+?=(?!=)" % re.escape(name.encode()))
        for found in pattern.finditer(source, *function.byte_range):
            node = function.named_descendant_for_byte_range(*found.span(1))
            if node and node.parent and node.parent.type.endswith("assignment"):
                return True
        return False


def _name(parameter: Node) -> str:
    return re.split(r"[\s:=]", text_of(parameter), maxsplit=1)[0]
