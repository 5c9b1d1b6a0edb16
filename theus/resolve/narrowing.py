"""What is left of a value once its type was tested. A test that says nothing changes nothing."""

from theus.resolve.hierarchy import Hierarchy
from theus.resolve.values import (
    EXTERNAL,
    Instance,
    Value,
    bound_of,
    choices_of,
    is_known,
    is_vague,
    union,
)


def passing(hierarchy: Hierarchy, value: Value | None, tested: Value | None) -> Value | None:
    if tested is EXTERNAL:
        # Only a class with an external base can be an instance of an external class.
        plain = bound_of(value)
        may_extend = isinstance(plain, Instance) and hierarchy.linearization(plain.of).is_open
        return value if may_extend else EXTERNAL
    if not is_known(tested):
        return value
    fitting = [choice for choice in choices_of(value) if _is_a(hierarchy, choice, tested)]
    if fitting and isinstance(tested, Instance):
        return union(fitting)
    return value if is_vague(tested) and is_known(value) else tested


def failing(hierarchy: Hierarchy, value: Value | None, tested: Value | None) -> Value | None:
    choices = choices_of(value)
    left = [choice for choice in choices if not _is_a(hierarchy, choice, tested)]
    # A union keeps no external choice, so with none left the value is one of those.
    return value if len(left) == len(choices) else union(left) or EXTERNAL


def _is_a(hierarchy: Hierarchy, value: Value | None, tested: Value | None) -> bool:
    return isinstance(value, Instance) and any(
        isinstance(one, Instance)
        # A prelude's classes extend each other to share members, and not as the real ones do.
        and (one.of is value.of or (value.of.tree.path and hierarchy.seen_as(value, one.of)))
        for one in choices_of(tested)
    )
