"""A file's classes and calls, found without the cost of a query."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from theus.entities.facts import At
from theus.entities.shapes import Call, call_of
from theus.entities.source import Code
from theus.extract.scopes import DraftDeclaration
from theus.languages.readers import text_of


def classes_of(file: Code) -> list[DraftDeclaration]:
    drafts = file.lowering.binder.drafts
    return [draft for draft in drafts if draft.key and draft.kind in ("class", "interface")]


def place_of(draft: DraftDeclaration) -> At:
    return At(draft.key, draft.node.start_point[0] + 1, draft.node.end_point[0] + 1)


def type_ref(file: Code, node: Node) -> int:
    """The class that a written type names."""
    return file.named(file.lowering.arena.name_of(file.lowering.type(node)))


def members_of(draft: DraftDeclaration) -> Iterator[DraftDeclaration]:
    """What is declared directly in a class."""
    for bindings in draft.scope.names.values() if draft.scope else ():
        if member := bindings[-1].draft:
            yield member


def settings_of(draft: DraftDeclaration) -> dict[str, Node]:
    """The value that each name is set to in the body of a class."""
    return {
        member.name: origin.value
        for member in members_of(draft)
        for origin in member.origins[:1]
        if origin.value
    }


def calls_at(file: Code, pattern: re.Pattern[bytes]) -> Iterator[Call]:
    """The calls whose name is where a match of the pattern ends."""
    root = file.root
    for found in pattern.finditer(file.lowering.source):
        node = name = root.descendant_for_byte_range(found.end() - 1, found.end())
        if name is None or not name.type.endswith("identifier"):
            continue
        for _ in range(2):
            node = node and node.parent
            if (call := call_of(node)) and call.name == text_of(name):
                yield call
                break
