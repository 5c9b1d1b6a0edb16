"""The types in docblocks, as phpDocumentor, PHPStan and Psalm write them.

Invariant: what cannot be read is `UNKNOWN`, so that the declared type or the value decides.
"""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from tree_sitter import Node

from theus.languages.php import names
from theus.languages.syntax import LoweringContext
from theus.model.expressions import OUTSIDE, UNKNOWN

_TAG = re.compile(
    r"@(?:phpstan-|psalm-)?(param|return|var|template)(?:-covariant)?[ \t]+(.{1,400})"
)
_VARIABLE = re.compile(r"\s*&?(?:\.\.\.)?(\$\w+)")
_BOUND = re.compile(r"\s+(?:of|as)\s+(\S+)")
_NAME = re.compile(r"\$this|[\w\\-]+")
_SCALARS = frozenset(
    {"int", "integer", "float", "double", "string", "bool", "boolean", "true", "false"}
    | {"void", "never", "resource", "scalar", "numeric", "callable"}
)
_LISTS = frozenset({"array", "list", "iterable", "non-empty-array", "non-empty-list"})
_MAX_DEPTH = 6


class Tag(NamedTuple):
    name: str
    type: str
    # The variable that it speaks of, or a template's bound.
    subject: str


def tags_above(ctx: LoweringContext, node: Node | None) -> tuple[Tag, ...]:
    before = node and node.prev_sibling
    while before and before.type == "comment":
        if found := tags(ctx.text(before)):
            return found
        before = before.prev_sibling
    return ()


@lru_cache(maxsize=64)
def tags(comment: str) -> tuple[Tag, ...]:
    found = []
    for name, rest in _TAG.findall(comment) if comment.startswith("/*") else ():
        written = next(_split(rest.removesuffix("*/"), " \t"))
        after = (_BOUND if name == "template" else _VARIABLE).match(rest, len(written))
        if name == "var" and written.startswith("$"):
            found.append(Tag(name, next(_split(rest[len(written) :].lstrip(), " \t*")), written))
        else:
            found.append(Tag(name, written, after[1] if after else ""))
    return tuple(found)


def documented(ctx: LoweringContext, written: str, at: Node, depth: int = 0) -> int:
    """A value of the type that is written."""
    arena, written = ctx.arena, written.strip().lstrip("?")
    if depth > _MAX_DEPTH:
        return UNKNOWN

    def inner(text: str) -> int:
        return documented(ctx, text, at, depth + 1)

    if len(choices := list(_split(written, "|&"))) > 1:
        return arena.union([inner(choice) for choice in choices if choice.strip() != "null"])
    if written.endswith("[]"):
        return arena.builtin("array", inner(written[:-2]))
    if written.startswith("("):
        return inner(written[1:-1])
    name = _NAME.match(written)
    if name is None or name[0] in ("mixed", "object", "null"):
        return UNKNOWN
    word, rest = name[0], written[name.end() :]
    given = list(_split(rest[1:-1], ",")) if rest[:1] in ("<", "{") else []
    if word in _LISTS and rest.startswith("{"):
        pairs = [list(_split(item, ":")) for item in given]
        if all(len(pair) == 1 for pair in pairs):
            return arena.tuple([inner(item) for item in given])
        return arena.record({pair[0].strip(" ?'\""): inner(pair[-1]) for pair in pairs})
    if word in _LISTS:
        return arena.builtin("array", *map(inner, given[-1:]))
    if word == "class-string" and given:
        return arena.class_of(inner(given[0]))
    if rest.startswith("(") and len(halves := list(_split(rest, ":"))) == 2:
        return arena.function(inner(halves[1]), map(inner, _split(halves[0][1:-1], ",")))
    if word in _SCALARS or "-" in word or word.isdigit() or rest.startswith("::"):
        return OUTSIDE
    if word == "$this":
        return names.receiver(ctx, at)
    if "\\" not in word and (template := _template(ctx, word, at)):
        return arena.type_variable(word, inner(template.subject))
    found = names.instance(ctx, word, at)
    if given and word not in ("self", "static"):
        # Containers take a key first, or only a value.
        return arena.instance(arena.name_of(found), [inner(given[-1])])
    return found


def _template(ctx: LoweringContext, name: str, at: Node) -> Tag | None:
    node: Node | None = at
    while node:
        if node.type.endswith(("_declaration", "_definition")):
            for tag in tags_above(ctx, node):
                if tag.name == "template" and tag.type == name:
                    return tag
        node = node.parent
    return None


def _split(text: str, separators: str) -> Iterator[str]:
    """Split outside brackets. A space next to `|`, `:` or `,` is still part of the type."""
    depth = start = 0
    for index, character in enumerate(text):
        if character in "<({[":
            depth += 1
        elif character in ">)}]":
            depth -= 1
        elif character in separators and depth <= 0:
            if character == " " and (text[index - 1] in "|:" or text.startswith("|", index + 1)):
                continue
            yield text[start:index]
            start = index + 1
    yield text[start:]
