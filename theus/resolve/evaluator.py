"""Work out what an expression of any file comes to."""

from collections.abc import Callable

from theus.languages.arena import PASSED, RECEIVER
from theus.languages.modules import Module
from theus.model.declarations import CLASS_KINDS, FUNCTION_KINDS, HOLDER, PROPERTY, PROVIDER
from theus.model.expressions import CALLED, ELEMENT, INDEXED, TYPE, VALUE, Expression, Op
from theus.resolve import narrowing, values
from theus.resolve.calls import Arguments, CallEvaluator
from theus.resolve.extensions import extended, static_extended, takes_receiver
from theus.resolve.hierarchy import Hierarchy
from theus.resolve.item_tree import Definition, ItemTree, ItemTrees
from theus.resolve.members import Members, in_order
from theus.resolve.memo import Memo
from theus.resolve.names import Names
from theus.resolve.repository import Repository
from theus.resolve.values import (
    EXTERNAL,
    MAYBE_EXTERNAL,
    ClassOf,
    Function,
    ImportedModule,
    Instance,
    Named,
    TypeVariable,
    Value,
    Values,
    is_known,
    substitute,
)
from theus.resolve.vfs import RecordingVfs

# The expressions of one tree that were worked out for one question.
Seen = dict[int, Value | None]

_RECORD = Op.RECORD.value


class Evaluator:
    def __init__(self, repository: Repository, max_steps: int) -> None:
        self.memo = Memo(max_steps)
        self.trees = ItemTrees(repository, self.memo)
        self.vfs = RecordingVfs(repository, self.memo)
        self.hierarchy = Hierarchy(self)
        self.members, self.names, self.calls = Members(self), Names(self), CallEvaluator(self)
        self._start()

    def _start(self) -> None:
        # What is known of the bodies of the file being resolved.
        self.bodies: Seen = {}
        self._operations: list[Callable[[ItemTree, Expression, Seen], Value | None]] = [
            getattr(self, f"_{op.name.lower()}", self._unknown) for op in Op
        ]

    def evaluate(self, tree: ItemTree, index: int, seen: Seen) -> Value | None:
        """The result may be `Named`."""
        if index in seen:
            return seen[index]
        expression = tree.expressions[index]
        if expression[0] == _RECORD:
            return values.ObjectLiteral(tree, index)
        result = seen[index] = self._operations[expression[0]](tree, expression, seen)
        return result

    def value(self, tree: ItemTree, index: int, seen: Seen) -> Value | None:
        result = self.evaluate(tree, index, seen)
        return self.held(result) if type(result) is Named else result

    def declared(self, tree: ItemTree, index: int) -> Value | None:
        """The value of an expression in a declaration, shared by all who ask."""
        return self.memo.recall(self._fresh_value, tree, index)

    def declared_name(self, tree: ItemTree, index: int) -> Value | None:
        if index < tree.declared:
            return self.memo.recall(self._fresh_name, tree, index)
        return self.evaluate(tree, index, self.bodies)

    def value_of(self, definition: Definition) -> Value | None:
        self.trees.touch(definition)
        return self.declared(definition.tree, definition.value) if definition.value else None

    def held(self, found: Value | None) -> Value | None:
        """The value that a name holds."""
        if not isinstance(found, Named):
            return found
        definition = found.found[0][0]
        kind = definition.kind
        if not definition.roles & VALUE and len(found.found) > 1 and kind not in FUNCTION_KINDS:
            others = tuple([f for f in found.found if f[0].roles & VALUE])
            if others:
                return self.held(Named(others, found.instance, found.receiver))
        if kind in FUNCTION_KINDS and not definition.flags & PROPERTY:
            return Function(found.found, found.instance, found.receiver)
        if kind in CLASS_KINDS or (kind == "type" and definition.flags & HOLDER):
            return ClassOf(Instance(definition))
        if definition.flags & HOLDER:
            return Instance(definition)
        value = self.value_of(definition)
        if value and value.generic:
            value = substitute(value, self.members.bindings(found, found.found[0]))
        if found.others:
            value = values.union([value, *map(self.held, found.others)])
        if value is None and not definition.tree.path:
            return MAYBE_EXTERNAL
        return values.class_of(value) if kind == "type" else value

    def arguments(self, tree: ItemTree, call: Expression, seen: Seen) -> Arguments:
        first = 4 + call[2]
        types = self._values(tree, call[4:first], seen) if call[2] else ()
        given = self._receivers(tree, call, seen) + call[first:]
        return Arguments(len(given), lambda at: self.value(tree, given[at], seen), types, call[1])

    def _receivers(self, tree: ItemTree, call: Expression, seen: Seen) -> tuple[int, ...]:
        """The receiver, if the call passes it as the first argument."""
        if tree.syntax.members.extension_methods:
            callee = tree.expressions[call[3]]
            if callee[0] == Op.MEMBER and takes_receiver(self.evaluate(tree, call[3], seen)):
                return (callee[3],)
        return ()

    def _fresh_value(self, tree: ItemTree, index: int) -> Value | None:
        return self.value(tree, index, {})

    def _fresh_name(self, tree: ItemTree, index: int) -> Value | None:
        return self.evaluate(tree, index, {})

    def _values(self, tree: ItemTree, indexes: tuple[int, ...], seen: Seen) -> Values:
        return tuple([self.value(tree, index, seen) for index in indexes])

    # One method for each operation follows, found by its name.

    def _unknown(self, tree: ItemTree, expression: Expression, seen: Seen) -> Value | None:
        return None

    def _outside(self, tree: ItemTree, expression: Expression, seen: Seen) -> Value | None:
        return EXTERNAL

    def _declared(self, tree: ItemTree, expression: Expression, seen: Seen) -> Value | None:
        definition = tree.definitions[expression[2]]
        self.trees.touch(definition)
        if definition.previous < 0:
            return Named(((definition, None),))
        overloads = [definition]
        while overloads[-1].previous >= 0 and len(overloads) < 100:
            overloads.append(tree.definitions[overloads[-1].previous])
        return values.named(in_order(overloads[::-1]))

    def _global(self, tree: ItemTree, expression: Expression, seen: Seen) -> Value | None:
        _, name, role, inside = expression
        namespace = tree.expressions[inside][1] if inside else None
        return self.memo.recall(self.names.unbound, tree, name, role, namespace)

    def _implicit(self, tree: ItemTree, expression: Expression, seen: Seen) -> Value | None:
        _, name, role, receiver, outer, *in_scope = expression
        owner = self.value(tree, receiver, seen)
        found = self.members.find(owner, name, role)
        if in_scope and owner:
            found = extended(self, owner, found, self.evaluate(tree, in_scope[0], seen))
        if isinstance(found, Named):
            return Named(found.found, found.instance, found.receiver)
        return self.evaluate(tree, outer, seen)

    def _member(self, tree: ItemTree, expression: Expression, seen: Seen) -> Value | None:
        name, role, owner = expression[1], expression[2], self.value(tree, expression[3], seen)
        found, extra = self.members.find(owner, name, role), expression[4:]
        if owner is EXTERNAL and tree.syntax.members.attaches:
            found = self._added_to_outside(tree, expression) or found
        if tree.syntax.members.extension_methods and role == CALLED:
            size = len(tree.expressions[extra[0]]) - 3 if extra else None
            return static_extended(self, tree, owner, found, name, size)
        return extended(self, owner, found, self.evaluate(tree, extra[0], seen)) if extra else found

    def _added_to_outside(self, tree: ItemTree, member: Expression) -> Named | None:
        """A member that the repository adds to a type of another library, known by name alone."""
        name, role, owner = member[1], member[2], tree.written_name(member[3])
        added = self.trees.declaring(name, "attached", tree.syntax.family, owner) if owner else []
        fitting = [d for d in added if d.owner_name == owner and d.roles & role]
        fitting = [d for d in fitting if self.declared(d.tree, d.owner) is EXTERNAL]
        return Named(tuple([(d, None) for d in fitting]), inferred=True) if fitting else None

    def _either(self, tree: ItemTree, expression: Expression, seen: Seen) -> Value | None:
        result = None
        for child in expression[3:]:
            if is_known(result := self.evaluate(tree, child, seen)):
                break
        return result

    def _import(self, tree: ItemTree, expression: Expression, seen: Seen) -> Value | None:
        return self.memo.recall(self.names.locate, tree, expression[1])

    def _namespace(self, tree: ItemTree, expression: Expression, seen: Seen) -> Value | None:
        return ImportedModule(Module(namespace=expression[1]), tree)

    def _this_module(self, tree: ItemTree, expression: Expression, seen: Seen) -> Value | None:
        return ImportedModule(Module(file=tree.path), tree)

    def _builtin(self, tree: ItemTree, expression: Expression, seen: Seen) -> Value | None:
        return self.names.builtin(tree, expression[1], expression[2]) or EXTERNAL

    def _held(self, tree: ItemTree, expression: Expression, seen: Seen) -> Value | None:
        return self.value(tree, expression[3], seen)

    def _call(self, tree: ItemTree, expression: Expression, seen: Seen) -> Value | None:
        callee = self.value(tree, expression[3], seen)
        return callee and self.calls.result(callee, self.arguments(tree, expression, seen))

    def _instance(self, tree: ItemTree, expression: Expression, seen: Seen) -> Value | None:
        found = self.names.whole(self.evaluate(tree, expression[3], seen))
        arguments = self._values(tree, expression[4:], seen)
        if isinstance(found, Named):
            definition = next((d for d, _ in found.found if d.roles & TYPE), found.found[0][0])
            if definition.flags & HOLDER:
                return Instance(definition, arguments)
            if definition.kind == "type":
                bindings = dict(zip(definition.type_parameters, arguments, strict=False))
                return substitute(self.value_of(definition), bindings)
            found = self.held(found)
        if isinstance(found, ClassOf):
            instance = found.instance
            return (
                Instance(instance.of, arguments)
                if arguments and isinstance(instance, Instance)
                else instance
            )
        return found if isinstance(found, TypeVariable) or not is_known(found) else None

    def _class_of(self, tree: ItemTree, expression: Expression, seen: Seen) -> Value | None:
        return values.class_of(self.value(tree, expression[3], seen))

    def _function(self, tree: ItemTree, expression: Expression, seen: Seen) -> Value | None:
        parts = self._values(tree, expression[3:], seen)
        return values.Signature(parts[:-1], parts[-1]) if expression[2] else values.Signature(parts)

    def _expected(self, tree: ItemTree, expression: Expression, seen: Seen) -> Value | None:
        call = tree.expressions[expression[3]]
        callee = self.value(tree, call[3], seen)
        arguments, result = self.arguments(tree, call, seen), self.value(tree, expression[4], seen)
        position = expression[2] + len(self._receivers(tree, call, seen))
        return self.calls.expected(callee, arguments, position, result)

    def _parameter(self, tree: ItemTree, expression: Expression, seen: Seen) -> Value | None:
        function = self.value(tree, expression[3], seen)
        signature, position = self.calls.signature(function), expression[2] + 1
        if signature is None:
            return None if is_known(function) else function and MAYBE_EXTERNAL
        if expression[2] == RECEIVER:
            return signature.receiver
        return signature.parts[position] if position < len(signature.parts) else None

    def _type_variable(self, tree: ItemTree, expression: Expression, seen: Seen) -> Value | None:
        return TypeVariable(expression[1], self.value(tree, expression[3], seen))

    def _super(self, tree: ItemTree, expression: Expression, seen: Seen) -> Value | None:
        instance = self.value(tree, expression[3], seen)
        return instance and values.Super(instance)

    def _union(self, tree: ItemTree, expression: Expression, seen: Seen) -> Value | None:
        return values.union(self._values(tree, expression[3:], seen))

    def _first(self, tree: ItemTree, expression: Expression, seen: Seen) -> Value | None:
        """The first that says something. An empty container says less than a later choice."""
        if expression[2]:
            against, tested = self._values(tree, expression[3:], seen)
            narrow = narrowing.passing if expression[2] == PASSED else narrowing.failing
            return narrow(self.hierarchy, tested, against)
        fallback = None
        for child in expression[3:]:
            value = self.value(tree, child, seen)
            if is_known(value) and not values.is_vague(value):
                return value
            if not is_known(fallback):
                fallback = value or fallback
        return fallback

    def _tuple(self, tree: ItemTree, expression: Expression, seen: Seen) -> Value | None:
        return values.Tuple(self._values(tree, expression[3:], seen))

    def _item(self, tree: ItemTree, expression: Expression, seen: Seen) -> Value | None:
        owner, position = self.value(tree, expression[3], seen), expression[2]
        if isinstance(owner, values.Union):
            tuples = [c.items for c in owner.choices if isinstance(c, values.Tuple)]
            if tuples:
                return values.union(items[position] for items in tuples if position < len(items))
        if isinstance(owner, values.Tuple):
            return owner.items[position] if position < len(owner.items) else None
        indexed = self.held(self.members.find(owner, INDEXED, VALUE))
        return indexed if is_known(indexed) else self.held(self.members.find(owner, ELEMENT, VALUE))

    def _argument(self, tree: ItemTree, expression: Expression, seen: Seen) -> Value | None:
        return self.value(tree, expression[4], seen)

    def _matching(self, tree: ItemTree, expression: Expression, seen: Seen) -> Value | None:
        return self.members.matching(self.value(tree, expression[3], seen), expression[1])

    def _provided(self, tree: ItemTree, expression: Expression, seen: Seen) -> Value | None:
        _, name, replaces, receiver = expression
        if receiver and not replaces:
            found = self.members.find(self.value(tree, receiver, seen), name, VALUE)
            if isinstance(found, Named) and found.found[0][0].flags & PROVIDER:
                return found
        return self.names.provided(tree, name, int(replaces and not receiver))
