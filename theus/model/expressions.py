"""A small language in which every file says what its names stand for.

An expression is `(operation, text, number, *children)`. Children are indexes into the file's
table and come before their parent. A type is written as a value of that type, so the
annotation `Cart` and the call `Cart()` both come to an instance of the class.
"""

from enum import IntEnum
from typing import Any

Expression = tuple[Any, ...]


class Op(IntEnum):
    UNKNOWN = 0
    # Something that is surely not the repository's, such as a literal.
    OUTSIDE = 1
    # The file's own declaration at `number`.
    DECLARED = 2
    # `text` in the role `number`, bound by no scope of the file. The child is its namespace.
    GLOBAL = 3
    # `text` as a member of the first child if it has one, else the second child. Here and in
    # `MEMBER`, one more child is the extensions of that name which are in scope.
    IMPLICIT = 4
    # `text` in the role `number`, as a member of the child. Where extensions are static
    # functions, one more child is a tuple as long as the call's arguments.
    MEMBER = 5
    # The first child that names something.
    EITHER = 6
    # The module written as `text`.
    IMPORT = 7
    NAMESPACE = 8
    THIS_MODULE = 9
    # `text` in the language's prelude.
    BUILTIN = 10
    # The child's value without its name, as a local variable holds it.
    HELD = 11
    # The callee, then `number` type arguments, then the arguments. `text` is their labels.
    CALL = 12
    # The type's name, then its arguments.
    INSTANCE = 13
    CLASS_OF = 14
    # The result, then the parameters, and if `number` is set the receiver.
    FUNCTION = 15
    # The type that a call expects of its argument at `number`. The children are the call, and
    # the type that is wanted of its result.
    EXPECTED = 16
    # The parameter at `number` of the child, a function type; or its result, or its receiver.
    PARAMETER = 17
    # Named `text`. The child is its bound.
    TYPE_VARIABLE = 18
    SUPER = 19
    UNION = 20
    # The first child whose value is known. With a `number`, a type and a value tested against it.
    FIRST = 21
    TUPLE = 22
    # The item at `number` of the child.
    ITEM = 23
    # The children are fields.
    RECORD = 24
    FIELD = 25
    # The provider named `text` in the child, a class, or else in the file and its surroundings.
    PROVIDED = 26
    # The parameter `text` at `number` of the first child, a function. The second child is what
    # its type or default says, to which flows add what callers pass.
    ARGUMENT = 27
    # The members of the child whose names fit `text`, in which `*` is a part built at run time.
    MATCHING = 28


# Every table starts with these two.
UNKNOWN, OUTSIDE = 0, 1
NAMING = frozenset({Op.DECLARED, Op.GLOBAL, Op.IMPLICIT, Op.MEMBER, Op.EITHER, Op.PROVIDED})

# Roles, as bits: one name can mean a function, a variable and a type at once.
CALLED, VALUE, TYPE = 1, 2, 4
ANY_ROLE = CALLED | VALUE | TYPE

# The type variable that stands for a method's receiver.
SELF = "<self>"
# Members that preludes declare: what a loop yields, and what indexing gives.
ELEMENT, INDEXED = "__element__", "__indexed__"
