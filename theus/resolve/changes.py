"""Which questions get another answer after an edit.

Declarations are compared by name and by structure, since their indexes shift with any edit.
"""

from collections import Counter
from typing import Any

from msgspec.msgpack import decode

from theus.languages.registry import language_named
from theus.model.declarations import (
    AUTOMATIC,
    TOP,
    Declaration,
    Declarations,
    flows_key,
    holder_of,
    lookup_key,
    names_key,
    namespace_keys,
    shared_keys,
)
from theus.model.expressions import Op
from theus.resolve.item_tree import TOP_LEVEL, automatic_key, members_key, own_flows_key
from theus.resolve.vfs import text_key


def changed_keys(path: str, old: bytes | None, new: bytes | None) -> set[int]:
    """`old` and `new` are the declarations of a file whose text changed; None if it is absent."""
    keys = {text_key(path)}
    if old != new:
        shapes: dict[Any, int] = {}
        before, after = _answers(path, old, shapes), _answers(path, new, shapes)
        keys |= {key for key in before.keys() | after.keys() if before.get(key) != after.get(key)}
    return keys


def _answers(path: str, encoded: bytes | None, shapes: dict[Any, int]) -> dict[int, list[Any]]:
    """What the file says to each question. `shapes` numbers expressions alike in both versions."""
    if not encoded:
        return {}
    stored = decode(encoded, type=Declarations)
    language = language_named(stored.language)
    syntax = language.syntax() if language and language.syntax else None
    family = syntax.family if syntax else ""
    has_holders = syntax and syntax.members.namespace_types
    seen: Counter[str] = Counter()
    identities: list[tuple[str, int]] = []
    for declaration in stored.declarations:
        identities.append((declaration.name, seen[declaration.name]))
        seen[declaration.name] += 1

    def identity(index: int) -> object:
        return identities[index] if index >= 0 else index

    numbers: list[int] = []
    for op, text, number, *children in stored.expressions:
        place = identity(number) if op == Op.DECLARED else number
        shape = (op, text, place, *[numbers[child] for child in children])
        numbers.append(shapes.setdefault(shape, len(shapes)))

    answers: dict[int, list[Any]] = {key: [] for key in namespace_keys(stored.declarations)}
    for declaration in stored.declarations:
        places = (identity(declaration.parent), identity(declaration.previous))
        answer = (stored.language, places, _content(declaration, numbers))
        holder = holder_of(declaration, stored.declarations) if has_holders else ""
        if holder:
            answers.setdefault(names_key(family, holder), []).append(declaration.name)
        keys = [lookup_key(path, declaration.name), *shared_keys(family, declaration, holder)]
        if declaration.parent >= 0:
            keys.append(members_key(path, stored.declarations[declaration.parent].name))
        elif declaration.parent == TOP:
            keys.append(members_key(path, TOP_LEVEL))
        if declaration.owner:
            keys.append(members_key(path, declaration.owner_name))
        if declaration.flags & AUTOMATIC:
            keys.append(automatic_key(path))
        for key in keys:
            answers.setdefault(key, []).append(answer)
    for name, flows in (stored.flows or {}).items():
        handed = [(numbers[target], slot, numbers[value]) for target, slot, value in flows]
        answers[flows_key(family, name)] = answers[own_flows_key(path, name)] = handed
    return answers


def _content(declaration: Declaration, numbers: list[int]) -> tuple[object, ...]:
    return (
        declaration.name,
        declaration.kind,
        declaration.key,
        declaration.roles,
        declaration.flags,
        declaration.required,
        declaration.type_parameters,
        declaration.namespace,
        declaration.owner_name,
        declaration.literal,
        declaration.literals,
        declaration.around,
        declaration.labels,
        numbers[declaration.value],
        numbers[declaration.owner],
        numbers[declaration.extends],
        [numbers[parameter] for parameter in declaration.parameters],
        [numbers[base] for base in declaration.bases],
    )
