"""Who uses a column, and who writes a table. The graph says where to look, and the lines say how.

Invariant: a word counts for a column only in code that uses its table or its model.
"""

import re
from collections.abc import Callable, Iterator

from theus.graph.entity_links import stand_ins
from theus.graph.hierarchy import SymbolHierarchy
from theus.graph.walking import Step, Walker
from theus.model.declarations import CLASS_KINDS, FUNCTION_KINDS
from theus.model.graph import FIELD_MARK, INFERRED, Edge, Node

Lines = Callable[[str], list[str]]

_VERBS = "insert|update|upsert|delete|destroy|create|save|merge|remove|truncate|persist|increment"
_WRITES = re.compile(
    rf"(?i:\b(?:insert|replace|merge)\s+(?:\w+\s+){{0,2}}into\b|\bdelete\s+from\b|\btruncate\s"
    rf"|(?<!for )(?<![\w.])update\s+[\w\"`\[]|<(?:insert|update|delete)\b)"
    rf"|(?:\.|->|::|\b(?=(?:insert|update|delete)\())(?:\w+[_a-z](?:[oO]r_?)|bulk_|soft|force|a)?"
    rf"(?i:{_VERBS})(?:_all|_by|_or_\w+|[A-Z]\w*|s|!)?(?:[(<!]|$| [\w:])"
    rf"|(?i:session|context|db)\w*(?:\.\w+)?\.(?i:add)\w*\(|@(?:Insert|Update|Delete|Modifying)\b"
)
_FILTER = re.compile(r"(?i)\b(?:where|filter|select|order_?by|find\w*|and)\b")


def names_of(column: Node) -> list[str]:
    """As the database has it, then as a model does."""
    field = column.doc.removeprefix(FIELD_MARK) if column.doc.startswith(FIELD_MARK) else ""
    return list(filter(None, [column.label.rpartition(".")[2], field]))


def is_field_of(node: Node, column: Node) -> bool:
    return node.type == "symbol" and column.kind == "column" and node.label in names_of(column)


def fields_of(hierarchy: SymbolHierarchy, column: Node) -> list[Node]:
    """The members of models that are stored in it."""
    return [each for each in hierarchy.sources(column, "defines") if is_field_of(each, column)]


def columns_of(hierarchy: SymbolHierarchy, table: Node) -> list[Node]:
    found = hierarchy.targets(table, "contains") if table.kind == "table" else []
    return sorted(found, key=lambda each: (each.path != table.path, each.path, each.start_line))


def indirect_users(walker: Walker, column: Node, lines: Lines) -> Iterator[Step]:
    """The uses of its fields, and its name in the functions that use its table."""
    hierarchy = walker.hierarchy
    known = {edge.source for edge in hierarchy.edges_to(column.id)}
    for field in fields_of(hierarchy, column):
        for step in walker.dependents(field, guesses=False):
            known.add(step.node.id)
            yield Step(step.node, step.edge, field)
    words = "|".join(map(re.escape, names_of(column)))
    pattern = re.compile(rf"(?<![A-Za-z\d])(?<![A-Za-z\d]_)(?:{words})(?:\b|__)")
    for user, through in _table_users(walker, column).items():
        if user.id not in known and user.kind in FUNCTION_KINDS:
            numbered = enumerate(_source(user, lines), user.start_line or 1)
            if found := tuple(number for number, text in numbered if pattern.search(text)):
                yield Step(
                    user, Edge(user.id, column.id, "references", "use", found, INFERRED), through
                )


def is_writer(user: Node, steps: list[Step], subject: Node, lines: Lines) -> bool:
    """Whether a user of a table or a column seems to change it."""
    text, source = lines(user.path or ""), _source(user, lines)
    used = ["".join(text[number - 1 : number]) for step in steps for number in step.edge.lines]
    is_direct = all(step.through is None for step in steps)
    if subject.kind == "column":
        words = "|".join(map(re.escape, names_of(subject)))
        if any(re.search(rf"(?:\.|->)(?:{words})\s*[-+]?=(?!=)", line) for line in used):
            return True
        given = re.compile(rf"(?i)(?<![\w.])(?:{words})[\"'`]?\s*(?:[:,)]|=(?!=))")
        if not any(given.search(_FILTER.split(line)[0]) for line in used):
            return False
    elif is_direct and any(re.search("(?i)from|join", line) for line in used):
        return any(map(_WRITES.search, used))
    # An object is as a rule fetched or made on one line, and saved on another.
    nearby = source[1:] if user.kind in FUNCTION_KINDS else []
    return any(map(_WRITES.search, (*used, *nearby)))


def _table_users(walker: Walker, column: Node) -> dict[Node, Node | None]:
    hierarchy, users = walker.hierarchy, dict[Node, Node | None]()
    for table in hierarchy.sources(column, "contains"):
        for each in (*(model for model, _ in stand_ins(hierarchy, table)), table):
            through = None if each == table else each
            users |= dict.fromkeys(
                (s.node for s in walker.dependents(each, guesses=False)), through
            )
            users |= dict.fromkeys(
                hierarchy.members(each) if each.kind in CLASS_KINDS else (), each
            )
    return users


def _source(node: Node, lines: Lines) -> list[str]:
    return lines(node.path or "")[(node.start_line or 1) - 1 : node.end_line]
