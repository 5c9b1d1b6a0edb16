"""Decide which definitions become nodes, with what extent and under which key.

Invariant: a key depends only on the names around a definition and on its namesakes.
"""

from collections.abc import Callable
from operator import attrgetter

from msgspec import Struct
from tree_sitter import Node

from theus.extract.documentation import Comments, signature, summary
from theus.extract.lowering import Lowering
from theus.extract.scopes import CLASS, DraftDeclaration, Regions
from theus.languages.syntax import Syntax
from theus.model.declarations import PROTOTYPE, VARIABLE_KINDS
from theus.model.facts import Symbol
from theus.model.ids import Keys

# Keys grow with nesting, so a file of nothing but nested functions would be quadratic.
_MAX_KEY = 1000
_SIDES = attrgetter("prev_named_sibling"), attrgetter("next_named_sibling")


class _Extent(Struct, eq=False):
    draft: DraftDeclaration
    first: Node
    last: Node
    # Where the signature starts: inside decorators, and outside modifiers.
    header: int
    sharers: tuple[DraftDeclaration, ...] = ()


def make_symbols(lowering: Lowering, comments: Comments) -> tuple[list[Symbol], Regions[str]]:
    """The symbols, and the key of the innermost one at each position. Sets each draft's key."""
    syntax = lowering.syntax
    extents = [_extent(draft, syntax) for draft in lowering.binder.drafts if draft.label]
    extents = _folded([extent for extent in extents if not extent.draft.hidden], syntax)
    extents.sort(key=lambda extent: (extent.first.start_byte, -extent.last.end_byte))
    symbols: list[Symbol] = []
    drafts: list[DraftDeclaration] = []
    nesting = Regions(-1)
    indexes: dict[str, int] = {}
    keys = Keys()
    methods = {(e.draft.home, e.draft.label) for e in extents if e.draft.kind == "method"}
    previous = (-1, -1, -1)
    for extent in extents:
        draft, start, end = extent.draft, extent.first.start_byte, extent.last.end_byte
        # Names that one statement declares are siblings.
        is_sibling = (start, end) == previous[:2]
        parent = previous[2] if is_sibling else nesting.around(start)
        while parent >= 0 and _is_chained(draft, drafts[parent]):
            parent = symbols[parent].parent
        previous = (start, end, parent)
        prefix = symbols[parent].key + "." if parent >= 0 else ""
        if owner := _owner_name(draft):
            parent = indexes.get(prefix + owner, parent)
            prefix += owner + "."
        if len(prefix) > _MAX_KEY:
            continue
        # A field leaves the plain key to a method of its name, which is asked about far more.
        yields = draft.kind == "field" and (draft.home, draft.label) in methods
        key = draft.key = keys.take(prefix + draft.label, numbered=yields)
        indexes[key] = len(symbols)
        for sharer in extent.sharers:
            sharer.key = key
        if not is_sibling:
            nesting.enter(start, end, len(symbols))
        drafts.append(draft)
        symbols.append(_symbol(extent, parent, lowering, comments))
    nesting.close()
    sources = Regions("")
    sources.starts = nesting.starts
    sources.values = [symbols[index].key if index >= 0 else "" for index in nesting.values]
    return symbols, sources


def _is_chained(inner: DraftDeclaration, outer: DraftDeclaration) -> bool:
    """In `a = b = 1` the second name is no part of the first, nor a field of its constructor."""
    if outer.scope and inner.home is outer.home and inner.node.parent == outer.scope.parameter_list:
        return True
    are_variables = inner.kind in VARIABLE_KINDS and outer.kind in VARIABLE_KINDS
    return are_variables and inner.home is outer.home and "unbound" not in inner.settings


def _owner_name(draft: DraftDeclaration) -> str:
    block = draft.home.draft if draft.home.kind == CLASS else None
    return draft.owner_name or (block.owner_name if block and block.kind == "extension" else "")


def _extent(draft: DraftDeclaration, syntax: Syntax) -> _Extent:
    node = outer = draft.node
    header, alone = node.start_byte, True
    # In some grammars attributes are a definition's first children.
    lead = node.child(0) if syntax.attributes and node.child_count else None
    while lead and (lead.type in syntax.attributes or lead.is_extra) and lead.next_sibling:
        lead = lead.next_sibling
        header = lead.start_byte
    while syntax.wrappers and (parent := outer.parent) and parent.type in syntax.wrappers:
        draft.exported = draft.exported or parent.type in syntax.scopes.export_wrappers
        if alone and parent.named_child_count > 1:
            alone = not any(_has_twin(outer, side) for side in _SIDES)
        if alone:
            node = parent
            if parent.start_point[0] == outer.start_point[0]:
                header = parent.start_byte
        outer = parent
    first = node
    while syntax.attributes and (before := first.prev_named_sibling):
        if before.type not in syntax.attributes:
            break
        first = before
    last = draft.body if draft.body and draft.body.end_byte > node.end_byte else node
    return _Extent(draft, first, last, header)


def _has_twin(node: Node, side: Callable[[Node], Node | None]) -> bool:
    other = side(node)
    while other and other.is_extra:
        other = side(other)
    return other is not None and other.type == node.type


def _folded(extents: list[_Extent], syntax: Syntax) -> list[_Extent]:
    """A function's signatures share the node of its body. Those next to it widen that node."""
    if not any(extent.draft.previous for extent in extents):
        return extents
    by_draft = {extent.draft: extent for extent in extents}
    places = {extent.draft: place for place, extent in enumerate(extents)}
    for extent in reversed(extents):
        draft = extent.draft
        if draft not in by_draft or draft.previous is None:
            continue
        place = places[draft]
        earlier: DraftDeclaration | None = draft.previous
        while earlier and (earlier.flags & PROTOTYPE or "clause" in earlier.settings):
            if earlier in by_draft and (
                not syntax.members.overloads or _same_arity(draft, earlier)
            ):
                folded, between = by_draft[earlier], extents[places[earlier] + 1 : place]
                if all(other.first.end_byte <= folded.last.end_byte for other in between):
                    extent.first, place = folded.first, places[earlier]
                elif not earlier.flags & PROTOTYPE:
                    # A clause that stands apart has a body, which needs a node of its own.
                    break
                del by_draft[earlier]
                extent.sharers += (earlier,)
            earlier = None if syntax.members.overloads and extent.sharers else earlier.previous
    return list(by_draft.values())


def _same_arity(one: DraftDeclaration, other: DraftDeclaration) -> bool:
    counts = [len(list(draft.scope.parameters)) if draft.scope else 0 for draft in (one, other)]
    return counts[0] == counts[1] and not one.flags & PROTOTYPE


def _symbol(extent: _Extent, parent: int, lowering: Lowering, comments: Comments) -> Symbol:
    draft, docstring = extent.draft, lowering.syntax.docstring
    first_row, (last_row, last_column) = extent.first.start_point[0], extent.last.end_point
    doc = docstring(lowering, draft.body) if docstring and draft.body else ""
    doc, header = doc and summary(doc), ""
    if describe := lowering.syntax.describe:
        header, described = map(summary, describe(lowering, extent.first))
        doc = doc or described
    doc = doc or comments.above(first_row)
    if not doc and extent.sharers:
        doc = comments.above(draft.node.start_point[0])
    return Symbol(
        draft.key,
        draft.kind,
        draft.label,
        parent,
        first_row + 1,
        max(last_row + bool(last_column), first_row + 1),
        header or signature(draft, lowering.source, extent.header),
        doc,
    )
