"""Points-to analysis on demand: what callers pass, and what is stored in members and containers.

Invariant: it is asked only where types say nothing, so it takes no edge away. Each level follows
one more hand-over and asks the level below for the rest, so no answer waits for itself. An answer
is what the repository's own code may hand on, and other callers may pass more.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from theus.model.declarations import (
    ADDED,
    CLASS_KINDS,
    NO_RECEIVER,
    RETURNED,
    STATIC,
    STORED,
    VARIABLE_KINDS,
    Flow,
    flows_key,
)
from theus.model.expressions import TYPE, VALUE, Expression, Op
from theus.resolve.calls import CallEvaluator
from theus.resolve.evaluator import Evaluator, Seen
from theus.resolve.item_tree import Definition, ItemTree
from theus.resolve.members import Members
from theus.resolve.values import (
    ClassOf,
    Function,
    ImportedModule,
    Instance,
    Named,
    Signature,
    Super,
    Tuple,
    Value,
    bound_of,
    choices_of,
    erased,
    is_known,
    union,
)

# Each further level costs as much as typing the whole repository does, and finds little more.
_LEVELS = 3
# A name that more files hand values to is left unresolved.
_MAX_FILES = 40


class _Call(NamedTuple):
    target: Definition
    # Whether it may run an override of the target.
    is_virtual: bool
    passes_receiver: bool
    tree: ItemTree
    # Each has its position or keyword, and its expression.
    arguments: list[tuple[int | str, int]]


def flow_evaluator(base: Evaluator) -> "FlowEvaluator":
    evaluator = FlowEvaluator(base, base)
    for _ in range(_LEVELS - 1):
        evaluator = FlowEvaluator(base, evaluator)
    return evaluator


class FlowEvaluator(Evaluator):
    def __init__(self, base: Evaluator, below: Evaluator) -> None:
        self._base, self._below = base, below
        self.memo, self.trees, self.vfs = base.memo, base.trees, base.vfs
        self.hierarchy, self.names = base.hierarchy, base.names
        self.members, self.calls = Members(self, base.members), CallEvaluator(self)
        self._start()

    def declared(self, tree: ItemTree, index: int) -> Value | None:
        plain = self._base.declared(tree, index)
        if tree.flows is None or (_is_settled(plain) and not tree.may_be_passed(index)):
            return plain
        return super().declared(tree, index)

    def held(self, found: Value | None) -> Value | None:
        value = super().held(found)
        if not isinstance(found, Named) or _is_settled(value):
            return value
        return self.with_stored(found, value)

    def with_stored(self, found: Named, value: Value | None) -> Value | None:
        """A variable's `value`, and what code elsewhere puts in it."""
        variable = found.found[0][0]
        if variable.kind not in VARIABLE_KINDS or variable.tree.flows is None:
            return value
        owner = found.instance.of if found.instance else None
        question = (variable.tree.syntax.family, owner, variable, variable.name)
        stored, added = self.memo.recall(self._stored, *question) or (None, None)
        heirs = self.hierarchy.members_below(owner, variable.name, VALUE) if owner else []
        inherited = [erased(self.value_of(d)) for d in heirs if d.kind in VARIABLE_KINDS]
        value = union([value, stored, *inherited])
        return _filled(value, added) if is_known(added) else value

    def _member(self, tree: ItemTree, expression: Expression, seen: Seen) -> Value | None:
        found, name, role = super()._member(tree, expression, seen), expression[1], expression[2]
        if is_known(found) or role == TYPE:
            return found
        classes = _classes(self.value(tree, expression[3], seen))
        heirs = [d for of in classes for d in self.hierarchy.members_below(of, name, role)]
        if heirs:
            first, *others = [Named(((d, None),), inferred=True) for d in dict.fromkeys(heirs)]
            first.others = tuple(others)
            return first
        stores = [
            self.memo.recall(self._stored, tree.syntax.family, of, None, name) for of in classes
        ]
        return union([*(each[0] for each in stores if each), found])

    def _first(self, tree: ItemTree, expression: Expression, seen: Seen) -> Value | None:
        if expression[2]:
            return super()._first(tree, expression, seen)
        return self._union(tree, expression, seen)

    def _argument(self, tree: ItemTree, expression: Expression, seen: Seen) -> Value | None:
        _, name, position, function, otherwise = expression
        definition = tree.definitions[tree.expressions[function][2]]
        passed = self.memo.recall(self._passed, definition, name, position)
        written = self.value(tree, otherwise, seen)
        return union([passed, written]) if is_known(passed) else written

    def _call(self, tree: ItemTree, expression: Expression, seen: Seen) -> Value | None:
        callee = self.value(tree, expression[3], seen)
        arguments = self.arguments(tree, expression, seen)
        results = []
        for choice in choices_of(callee) if callee else ():
            results.append(self.calls.result(choice, arguments))
            if isinstance(choice, Function) and choice.found[0][0].tree.flows is not None:
                results.append(self.memo.recall(self._returned, choice.found[0][0]))
        return union(results)

    def _returned(self, function: Definition) -> Value | None:
        self.trees.touch(function)
        tree = function.tree
        return union(
            erased(self._below.declared(tree, value))
            for target, slot, value in self.trees.flows_in(tree, function.name)
            if slot == RETURNED and tree.expressions[target][2] == function.index
        )

    def _passed(self, function: Definition, name: str, position: int) -> Value | None:
        return union(
            erased(self._below.declared(call.tree, value))
            for call in self.memo.recall(self._calls_of, function) or ()
            for slot, value in call.arguments
            if slot in (name, position + call.passes_receiver)
        )

    def _calls_of(self, function: Definition) -> list[_Call]:
        """The calls that may run a function: those under its names, and unnamed ones nearby."""
        self.trees.touch(function)
        hierarchy, syntax = self.hierarchy, function.tree.syntax
        names, near, unnamed = [function.name, *function.around], [function], [""]
        if (owner := hierarchy.owner(function)) and owner.kind in CLASS_KINDS:
            near += [view.of for view in hierarchy.linearization(owner).ancestors]
            if function.name == syntax.members.constructor:
                heirs = hierarchy.descendants(owner)
                near += heirs
                names, unnamed = [each.name for each in (owner, *heirs)], ["", function.name]
        places = [(each.tree, name) for each in near for name in unnamed]
        places += [(tree, name) for name in names for tree in self._handing(syntax.family, name)]
        calls: list[_Call] = []
        for tree, name in dict.fromkeys(places):
            if self.trees.flows_in(tree, name):
                calls += (self.memo.recall(self._calls_in, tree, name) or {}).get(function.name, ())
        self.memo.spend(len(calls))
        bases = {call.target for call in calls if call.is_virtual}
        overridden = {
            method
            for method in bases
            if owner and (base := hierarchy.owner(method)) and hierarchy.is_below(owner, base)
        }
        return [
            c for c in calls if c.target is function or (c.is_virtual and c.target in overridden)
        ]

    def _calls_in(self, tree: ItemTree, name: str) -> dict[str, list[_Call]]:
        """A file's calls under a name, by the names of the functions that they run."""
        arguments: dict[int, list[tuple[int | str, int]]] = defaultdict(list)
        for callee, slot, value in self.trees.flows_in(tree, name):
            if slot not in (STORED, ADDED, RETURNED):
                arguments[callee].append((slot, value))
        evaluator, calls = self._base.calls, defaultdict(list)
        for callee, given in arguments.items():
            op, _, _, *parts = tree.expressions[callee]
            is_super = op == Op.MEMBER and tree.expressions[parts[0]][0] == Op.SUPER
            for choice in choices_of(self._known(tree, callee)):
                constructor = evaluator.constructor(choice)
                for target in (
                    [constructor.found[0][0]] if constructor else evaluator.invoked(choice)
                ):
                    shift = self._passes_receiver(tree, callee, target)
                    is_virtual = not constructor and not is_super
                    calls[target.name].append(_Call(target, is_virtual, shift, tree, given))
        return calls

    def _handing(self, family: str, name: str) -> Iterator[ItemTree]:
        """The files that hand values to something of that name."""
        paths = self.trees.paths_declaring(flows_key(family, name))
        return filter(None, map(self.trees.get, paths if len(paths) <= _MAX_FILES else ()))

    def _flows_to(self, family: str, name: str) -> list[tuple[ItemTree, Flow]]:
        trees = self._handing(family, name)
        found = [(tree, flow) for tree in trees for flow in (tree.flows or {}).get(name, ())]
        self.memo.spend(len(found))
        return found

    def _passes_receiver(self, tree: ItemTree, callee: int, function: Definition) -> bool:
        """Whether a method is named through its class, so that its receiver is an argument."""
        expression = tree.expressions[callee]
        return (
            tree.syntax.scopes.explicit_self
            and function.kind == "method"
            and not function.flags & (STATIC | NO_RECEIVER)
            and expression[:2] == (Op.MEMBER, function.name)
            and isinstance(self._base.declared(tree, expression[3]), ClassOf)
        )

    def _stored(
        self, family: str, owner: Definition | None, variable: Definition | None, name: str
    ) -> tuple[Value | None, Value | None]:
        """What is assigned to a variable, or to a member of `owner`, and what is added to it."""
        given: dict[int | str, list[Value | None]] = {STORED: [], ADDED: []}
        for tree, (target, slot, value) in self._flows_to(family, name):
            if slot in given and self._means(tree, target, owner, variable):
                given[slot].append(erased(self._below.declared(tree, value)))
        if variable and variable.tree.syntax.members.positional_fields:
            given[STORED] += self._initial_values(variable)
        return union(given[STORED]), union(given[ADDED])

    def _initial_values(self, field: Definition) -> Iterator[Value | None]:
        """What initializers give a field by its place among those of its type."""
        holder = self.hierarchy.owner(field)
        if holder is None or field.parent < 0:
            return
        fields = [d for d in self.trees.all_members(holder) if d.kind in VARIABLE_KINDS]
        for name in dict.fromkeys((holder.name, *holder.around)):
            for tree, (target, slot, value) in self._flows_to(field.tree.syntax.family, name):
                is_here = isinstance(slot, int) and fields[slot : slot + 1] == [field]
                if is_here and holder in _classes(self._base.declared(tree, target)):
                    yield self._below.declared(tree, value)

    def _means(
        self, tree: ItemTree, target: int, owner: Definition | None, variable: Definition | None
    ) -> bool:
        found, expression = self._base.declared_name(tree, target), tree.expressions[target]
        if isinstance(found, Named) and (owner is None or found.instance is None):
            return any(definition is variable for definition, _ in found.found)
        if owner is None or expression[0] not in (Op.MEMBER, Op.IMPLICIT):
            return False
        is_below = self.hierarchy.is_below
        classes = _classes(self._known(tree, expression[3]))
        return any(is_below(of, owner) or is_below(owner, of) for of in classes)

    def _known(self, tree: ItemTree, index: int) -> Value | None:
        plain = self._base.declared(tree, index)
        return plain if _is_settled(plain) else self._below.declared(tree, index)


def _is_settled(value: Value | None) -> bool:
    """Whether types have said what it is. They say little of a container or of a callback."""
    value = bound_of(value)
    if isinstance(value, Instance):
        return bool(value.of.tree.path)
    return isinstance(value, ClassOf | Function | ImportedModule | Super)


def _classes(value: Value | None) -> list[Definition]:
    plain: Iterable[Value | None] = (
        bound_of(each.instance if isinstance(each, ClassOf) else each)
        for each in choices_of(bound_of(value))
    )
    return [each.of for each in plain if isinstance(each, Instance) and each.of.tree.path]


def _filled(container: Value | None, added: Value | None) -> Value | None:
    """The container with more elements. One that the prelude lacks can only be indexed."""
    filled: list[Value | None] = []
    for choice in choices_of(container):
        if isinstance(choice, Instance) and not choice.of.tree.path:
            size = len(choice.of.type_parameters)
            *keys, elements = (*choice.arguments, *[None] * size)[: size or 1] or (None,)
            filled.append(Instance(choice.of, (*keys, union([elements, added]))))
        elif isinstance(choice, Instance | Signature):
            filled.append(choice)
        else:
            filled += [choice, Tuple((added,))]
    return union(filled)
