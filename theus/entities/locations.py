"""Name the abstract location that a piece of code means, as far as its own file can tell.

An abstract location is a variable, a parameter or a result that can hold an object.

Invariant: a local variable is the value that it was last surely given, so it needs no flow.
"""

from bisect import bisect_right
from collections.abc import Sequence

from tree_sitter import Node

from theus.entities.assignments import Variables
from theus.entities.shapes import bare, call_of, callee_of
from theus.extract.lowering import Lowering
from theus.extract.scopes import CLASS, FUNCTION, Binding, Origin, Scope
from theus.languages.readers import text_of
from theus.model.declarations import VARIABLE_KINDS
from theus.model.entity_facts import Ref
from theus.model.expressions import ANY_ROLE, CALLED, NAMING, VALUE, Op

_MAX_HOPS = 12
_NAMED = NAMING | {Op.IMPORT}
_NAMES = (
    *("identifier", "shorthand_property_identifier"),
    *("simple_identifier", "interpolated_identifier"),
)
_SEE_THROUGH = (Op.HELD, Op.INSTANCE, Op.CLASS_OF, Op.EITHER)


def origins_of(binding: Binding | None) -> Sequence[Origin]:
    """Where a name gets its values and types."""
    if binding is None:
        return ()
    return binding.draft.origins if binding.draft else binding.origins or ()


class Locations:
    def __init__(self, lowering: Lowering) -> None:
        self._lowering, self._variables = lowering, Variables(lowering)

    def ref(self, node: Node) -> Ref:
        lowering = self._lowering
        for _ in range(_MAX_HOPS):
            node = bare(node)
            binding, scope = self._binding(node)
            if binding is None or binding.draft or binding.transparent:
                break
            if value := self._variables.assigned(node, binding, scope, is_unset=False):
                node = value
                continue
            if (position := self._position(text_of(node), binding, scope)) is not None:
                return self._parameter(text_of(node), scope, position)
            if (value := self.value(node, first=True)) is None:
                return Ref(site=(binding.start, binding.visible))
            node = value
        if function := lowering.outline.functions.get(node.id):
            return self.function(function)
        expression = lowering.value(node, VALUE | CALLED)
        op, _, _, *parts = lowering.arena.expressions[expression]
        if op in _NAMED:
            return Ref(expression)
        return Ref(parts[0] if op == Op.CALL else 0, (node.start_byte, node.end_byte))

    def function(self, scope: Scope) -> Ref:
        if scope.draft:
            return Ref(self._lowering.declared(scope.draft))
        if any(bare(whole) == scope.node for whole in self._lowering.wholes[-_MAX_HOPS:]):
            return Ref(path=self._lowering.path)
        return Ref(site=(scope.node.start_byte, scope.node.end_byte))

    def value(self, node: Node, *, first: bool = False) -> Node | None:
        """What a variable of this file is set to, if it is set once, or else if `first` will do."""
        binding, scope = self._binding(node)
        if binding is None or binding.transparent:
            return None if binding else self._member_value(node)
        draft = binding.draft
        if draft and draft.kind not in VARIABLE_KINDS:
            return None
        if not draft and self._position(text_of(node), binding, scope) is not None:
            return None
        given = [o for o in origins_of(binding) if o.value]
        if not draft and len(given) < 2:
            declared = self._variables.declared(node, binding) if binding.compute else None
            is_unset = not given and not declared
            assigned = self._variables.assigned(node, binding, scope, is_unset=is_unset)
            if assigned or declared:
                return assigned or declared
        if not given or (len(given) > 1 and not first) or given[0].via == "element":
            return None
        # The first of several results is the one that is wanted.
        return given[0].value if given[0].steps in ((), (0,))[: 1 + first] else None

    def _member_value(self, name: Node) -> Node | None:
        """Where a bare name may be a member of a class or namespace: the value of that constant."""
        lowering = self._lowering
        if lowering.syntax.scopes.class_scope != "methods" or name.type not in _NAMES:
            return None
        scope: Scope | None = lowering.scope_at(name.start_byte)
        while scope:
            if draft := lowering.binder.member(scope, text_of(name)):
                is_set_once = draft.kind in VARIABLE_KINDS and len(draft.origins) == 1
                return draft.origins[0].value if is_set_once else None
            scope = scope.parent
        return None

    def parameter_at(self, declaration: Node) -> Ref:
        """The parameter that is declared there, where its name is not yet in force."""
        scope = self._lowering.scope_at(declaration.start_byte)
        for position, parameter in enumerate(scope.parameters):
            if parameter.pattern and parameter.pattern.parent == declaration:
                return self._parameter(text_of(parameter.pattern), scope, position)
        return Ref()

    def is_local(self, node: Node) -> bool:
        binding, _ = self._binding(node)
        return binding is not None and not binding.draft and not binding.transparent

    def is_parameter(self, node: Node) -> bool:
        """Whether a name is a parameter, or a part of one that is taken apart."""
        binding, scope = self._binding(node)
        written = scope.parameter_list
        return bool(binding and written and binding.start == written.start_byte)

    def declared_type(self, node: Node) -> str:
        """The type that a variable, or a field of the class around it, is written with."""
        lowering, (binding, _) = self._lowering, self._binding(node)
        if binding:
            origins = origins_of(binding)
        else:
            op, name, _, *parts = lowering.arena.expressions[lowering.value(node)]
            if op != Op.MEMBER or parts[0] != lowering.this(node):
                return ""
            field = lowering.binder.member(
                lowering.scope_at(node.start_byte).enclosing(CLASS), name
            )
            origins = field.origins if field else ()
        written = next((each.type for each in origins if each.type and not each.steps), None)
        return self.spelled(lowering.type(written))

    def latest(self, node: Node) -> Node:
        """For a variable that is declared several times, the last value above this use of it."""
        binding, _ = self._binding(node)
        origins = origins_of(binding)
        if len(origins) < 2:
            return node
        above = bisect_right(
            origins, node.start_byte, key=lambda each: each.value.end_byte if each.value else 0
        )
        origin = origins[above - 1]
        return origin.value if above and origin.value and not (origin.steps or origin.via) else node

    def qualified(self, node: Node) -> str:
        """A name as its import spells it, such as `web.Router`; a global's own name; or ""."""
        lowering, node = self._lowering, bare(node)
        if isinstance(imported := lowering.settled.get(node.id), int):
            return self.spelled(imported)
        if callee := callee_of(node):
            return self.qualified(callee)
        if call := call_of(node):
            if call.callee:
                return self.qualified(call.callee)
            owner = call.receiver and self.qualified(call.receiver)
            return f"{owner}.{call.name}" if owner else ""
        index = lowering.value(node, ANY_ROLE)
        return self.spelled(index if index > 1 else lowering.type(node))

    def spelled(self, index: int) -> str:
        names: list[str] = []
        while True:
            op, text, _, *parts = self._lowering.arena.expressions[index]
            if op in (Op.IMPORT, Op.NAMESPACE, Op.GLOBAL):
                return ".".join(filter(None, [text, *reversed(names)]))
            if op == Op.MEMBER:
                names.append(text)
            elif op not in _SEE_THROUGH and op != Op.IMPLICIT:
                return ""
            index = parts[op == Op.IMPLICIT]

    def _binding(self, node: Node) -> tuple[Binding | None, Scope]:
        lowering = self._lowering
        if node.type in lowering.syntax.names or node.type in _NAMES:
            return lowering.names.lookup(text_of(node), node.start_byte, VALUE)
        return None, lowering.outline.file

    def _position(self, name: str, binding: Binding, scope: Scope) -> int | None:
        written = scope.parameter_list
        if scope.kind != FUNCTION or written is None or binding.start != written.start_byte:
            return None
        names = (text_of(parameter.pattern) for parameter in scope.parameters)
        return next((at for at, other in enumerate(names) if other == name), None)

    def _parameter(self, name: str, function: Scope, position: int) -> Ref:
        own = self.function(function)
        if function.draft and "provided" in function.draft.settings:
            return Ref(self._lowering.names.context.provider(name, function))
        draft = function.draft
        if draft and draft.name == self._lowering.syntax.members.constructor and draft.home.draft:
            # Its callers name the class.
            own = Ref(self._lowering.declared(draft.home.draft))
        return Ref(own.expression, own.site, position, own.path)
