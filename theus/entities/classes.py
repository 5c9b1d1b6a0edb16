"""A file's classes and calls, found without the cost of a query."""

import re
from collections import defaultdict
from collections.abc import Iterator

from tree_sitter import Node

from theus.entities.facts import At
from theus.entities.shapes import Call, call_of
from theus.entities.source import Code
from theus.extract.scopes import CLASS, FUNCTION, DraftDeclaration, Scope
from theus.languages.readers import text_of
from theus.model.declarations import FUNCTION_KINDS, VARIABLE_KINDS
from theus.model.entity_facts import Ref

_MAX_CLIMB = 3
_CLASSES = ("class", "interface", "struct")


def classes_of(file: Code) -> list[DraftDeclaration]:
    drafts = file.lowering.binder.drafts
    return [draft for draft in drafts if draft.key and draft.kind in _CLASSES]


def place_of(draft: DraftDeclaration) -> At:
    return At(draft.key, draft.node.start_point[0] + 1, draft.node.end_point[0] + 1)


def type_ref(file: Code, node: Node) -> int:
    """The class that a written type names."""
    return file.named(file.lowering.arena.name_of(file.lowering.type(node)))


def members_of(file: Code, draft: DraftDeclaration) -> list[DraftDeclaration]:
    """What is declared directly in a class."""
    return file.once(_by_home).get(draft.scope, []) if draft.scope else []


def methods_of(file: Code, draft: DraftDeclaration) -> list[DraftDeclaration]:
    return [each for each in members_of(file, draft) if each.kind in FUNCTION_KINDS]


def fields_of(file: Code, draft: DraftDeclaration) -> list[DraftDeclaration]:
    return [each for each in members_of(file, draft) if each.kind in VARIABLE_KINDS]


def _by_home(file: Code) -> dict[Scope, list[DraftDeclaration]]:
    members = defaultdict(list)
    for draft in file.lowering.binder.drafts:
        members[draft.home].append(draft)
    return members


def parameter_class(file: Code, method: DraftDeclaration) -> int:
    """The class that a method's first parameter is declared with."""
    parameters = method.scope.parameters if method.scope else ()
    written = file.lowering.type(parameters[0].type) if parameters else 0
    return file.intern(Ref(written, is_class=True)) if written else 0


def settings_of(file: Code, draft: DraftDeclaration) -> dict[str, Node]:
    """The value that each name is set to in the body of a class."""
    return {
        member.name: origin.value
        for member in members_of(file, draft)
        for origin in member.origins[:1]
        if origin.value and is_in_body(file, draft, member.node)
    }


def is_in_body(file: Code, draft: DraftDeclaration, node: Node) -> bool:
    """Whether a node is in a class, and in none of its methods."""
    return file.lowering.scope_at(node.start_byte).enclosing(CLASS, FUNCTION) is draft.scope


def calls_at(file: Code, pattern: re.Pattern[bytes]) -> Iterator[Call]:
    """The calls whose name is where a match of the pattern ends."""
    root = file.root
    for found in pattern.finditer(file.lowering.source):
        node = name = root.descendant_for_byte_range(found.end() - 1, found.end())
        if name is None or not name.type.endswith(("identifier", "name")):
            continue
        for _ in range(_MAX_CLIMB):
            node = node and node.parent
            if (call := call_of(node)) and call.name == text_of(name):
                yield call
                break
