"""Build a file's arena of expressions.

Invariant: equal expressions share an index, and none nests deeper than `max_depth`.
"""

from collections.abc import Iterable, Mapping, Sequence

from theus.model.expressions import (
    CALLED,
    NAMING,
    OUTSIDE,
    TYPE,
    UNKNOWN,
    VALUE,
    Expression,
    Op,
)

# Reading a member of an enum is slow, and these are in most expressions.
_MEMBER, _HELD, _FIRST, _INSTANCE = map(int, (Op.MEMBER, Op.HELD, Op.FIRST, Op.INSTANCE))
_CLASS_OF, _GLOBAL = map(int, (Op.CLASS_OF, Op.GLOBAL))
_UNNAMING = frozenset({Op.INSTANCE, Op.CLASS_OF})
# The numbers of a `FIRST` whose children are a type and a value that was tested against it.
PASSED, FAILED = 1, 2
# The parts of a function type that are not among its parameters.
RESULT, RECEIVER = -1, -2


class ExprArena:
    def __init__(self, max_depth: int) -> None:
        self.max_depth = max_depth
        self.expressions: list[Expression] = [(Op.UNKNOWN, "", 0), (Op.OUTSIDE, "", 0)]
        self._depths = [0, 0]
        self._indexes: dict[Expression, int] = {}
        self.losses: dict[str, None] = {}

    def lose(self, what: str) -> None:
        """Tell the user that a limit was reached: `status --skipped` lists it for the file."""
        self.losses[what] = None

    def depth(self, index: int) -> int:
        return self._depths[index]

    def add(self, op: int, text: str = "", number: int = 0, *children: int) -> int:
        expression = (op, text, number, *children)
        index = self._indexes.get(expression)
        if index is not None:
            return index
        depth, depths = 0, self._depths
        for child in children:
            if depths[child] > depth:
                depth = depths[child]
        return self._append(expression, depth)

    def member(self, owner: int, name: str, role: int = VALUE) -> int:
        # A call on an unknown receiver is kept, to be guessed at or counted.
        if owner == OUTSIDE or (owner == UNKNOWN and role != CALLED):
            return owner
        expression = (_MEMBER, name, role, owner)
        index = self._indexes.get(expression) or self._append(expression, self._depths[owner])
        return index or self.member(UNKNOWN, name, role)

    def follow(self, start: int, names: Iterable[str], role: int) -> int:
        """The member of a member, for each name in turn."""
        for name in names:
            start = self.member(start, name, role)
        return start

    def step(self, owner: int, step: int | str, role: int = VALUE) -> int:
        """The part of a destructured value at a position, or under a name."""
        if isinstance(step, int):
            return self.item(owner, step)
        # A name that is taken from an unknown object may be called, and is then counted.
        is_counted = owner == UNKNOWN and step.isidentifier()
        return self.member(owner, step, CALLED if is_counted else role)

    def extended(self, owner: int, name: str, role: int, extensions: int) -> int:
        """A true member, or else one of the `extensions` of that name that are in scope."""
        return self.add(_MEMBER, name, role, owner, extensions)

    def called(self, owner: int, name: str, size: int) -> int:
        """A method that is given `size` arguments, so that one that cannot take them is passed."""
        return self.add(_MEMBER, name, CALLED, owner, self.tuple([UNKNOWN] * size))

    def call(self, callee: int, arguments: Sequence[int] = (), types: Sequence[int] = ()) -> int:
        if callee == UNKNOWN:
            return UNKNOWN
        return self.add(Op.CALL, "", len(types), callee, *types, *arguments)

    def method(self, owner: int, name: str, *arguments: int) -> int:
        """The result of calling a method."""
        return owner and self.call(self.member(owner, name, CALLED), arguments)

    def instance(self, named: int, arguments: Iterable[int] = ()) -> int:
        return named if named <= OUTSIDE else self.add(_INSTANCE, "", 0, named, *arguments)

    def builtin(self, name: str, *arguments: int) -> int:
        """An instance of a class of the prelude."""
        return self.instance(self.add(Op.BUILTIN, name, TYPE), arguments)

    def class_of(self, instance: int) -> int:
        return instance if instance <= OUTSIDE else self.add(Op.CLASS_OF, "", 0, instance)

    def held(self, value: int) -> int:
        return self.add(_HELD, "", 0, value) if self.expressions[value][0] in NAMING else value

    def module(self, written: str) -> int:
        return self.add(Op.IMPORT, written)

    def namespace(self, dotted: str) -> int:
        return self.add(Op.NAMESPACE, dotted)

    def function(self, result: int, parameters: Iterable[int], receiver: int = UNKNOWN) -> int:
        """Its number says whether a receiver follows the parameters."""
        if receiver:
            return self.add(Op.FUNCTION, "", 1, result, *parameters, receiver)
        return self.add(Op.FUNCTION, "", 0, result, *parameters)

    def parameter(self, function: int, position: int) -> int:
        """What a function type takes at a position, or its `RESULT` or `RECEIVER`."""
        return function and self.add(Op.PARAMETER, "", position, function)

    def tested(self, value: int, against: int, passed: bool) -> int:
        """A value once it is known to be, or not to be, of a type."""
        if not against or not (value or passed):
            return value
        return self.add(Op.FIRST, "", PASSED if passed else FAILED, against, value) or value

    def type_variable(self, name: str, bound: int = UNKNOWN) -> int:
        return self.add(Op.TYPE_VARIABLE, name, 0, bound)

    def super(self, instance: int) -> int:
        return instance and self.add(Op.SUPER, "", 0, instance)

    def tuple(self, items: Iterable[int]) -> int:
        return self.add(Op.TUPLE, "", 0, *items)

    def item(self, owner: int, position: int) -> int:
        return owner and self.add(Op.ITEM, "", position, owner)

    def record(self, fields: Mapping[str, int], spread: Iterable[int] = ()) -> int:
        """An object with these fields, and failing those the members of each of `spread`."""
        known = [
            self.add(Op.FIELD, name, 0, value) for name, value in fields.items() if value > OUTSIDE
        ]
        known += [self.add(Op.FIELD, "", 0, value) for value in spread if value > OUTSIDE]
        return self.add(Op.RECORD, "", 0, *known) if known else UNKNOWN

    def first(self, choices: Iterable[int]) -> int:
        return self._choice(_FIRST, choices)

    def union(self, choices: Iterable[int]) -> int:
        return self._choice(Op.UNION, choices)

    def either(self, *choices: int) -> int:
        return self.add(Op.EITHER, "", 0, *choices)

    def name_of(self, expression: int) -> int:
        """The part of a type that names it."""
        while (found := self.expressions[expression])[0] in _UNNAMING:
            expression = found[3]
        return expression

    def instance_of(self, value: int) -> int:
        """Undoes `class_of`. Any other value is itself."""
        found = self.expressions[value]
        return int(found[3]) if found[0] == _CLASS_OF else value

    def is_bound(self, meaning: int) -> bool:
        """Whether a name's meaning comes from a scope of the file."""
        return bool(self.expressions[meaning][0] != _GLOBAL)

    def _append(self, expression: Expression, deepest_child: int) -> int:
        if deepest_child >= self.max_depth:
            return UNKNOWN
        index = self._indexes[expression] = len(self.expressions)
        self.expressions.append(expression)
        self._depths.append(deepest_child + 1)
        return index

    def _choice(self, op: int, choices: Iterable[int]) -> int:
        if isinstance(choices, list) and len(choices) < 2:
            return self.held(choices[0]) if choices else UNKNOWN
        distinct = dict.fromkeys(choices)
        known = [choice for choice in distinct if choice > OUTSIDE]
        if len(known) > 1:
            return self.add(op, "", 0, *known)
        if known:
            return self.held(known[0])
        return OUTSIDE if OUTSIDE in distinct else UNKNOWN
