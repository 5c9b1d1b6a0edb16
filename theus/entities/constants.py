"""Work out the paths that a file builds from its own constants, for other files to use."""

import re
from collections.abc import Iterator
from itertools import islice

from tree_sitter import Node

from theus.entities.locations import Locations
from theus.entities.shapes import bare, call_of, entries_of
from theus.entities.strings import pieces_of
from theus.extract.lowering import Lowering
from theus.model.declarations import VARIABLE_KINDS, Declaration

# A short sum or template with a slash in it, and without the `@` or `=` of a URL's credentials.
_BUILT_PATH = re.compile(rb"""(?=[^/]{0,120}/)[\w\s/.:,{}\[\]<>*?$+\\"'`-]{1,160}""")
_HOLDS_PATH = re.compile(rb"""(?:Object\.freeze\()?\{[^/]{0,2000}["'`}]/""")
_MAX_PATHS, _MAX_LENGTH, _MAX_DEPTH = 2000, 160, 4


def fill_literals(lowering: Lowering, declarations: list[Declaration]) -> None:
    locations = Locations(lowering)
    for draft, declaration in zip(lowering.binder.drafts, declarations, strict=False):
        if draft.kind not in VARIABLE_KINDS or declaration.literal or len(draft.origins) != 1:
            continue
        node = draft.origins[0].value
        if node and _HOLDS_PATH.match(lowering.source, node.start_byte, node.end_byte):
            declaration.literals = tuple(islice(_paths_in(node, locations, ""), _MAX_PATHS))
        elif node and _BUILT_PATH.fullmatch(lowering.source, node.start_byte, node.end_byte):
            pieces = pieces_of(node, locations.value)
            if len(pieces) == 1 and isinstance(pieces[0], str):
                declaration.literal = pieces[0]


def _paths_in(record: Node, locations: Locations, prefix: str) -> Iterator[tuple[str, str]]:
    frozen = call_of(record)
    for key, value in entries_of(frozen.given(0) if frozen else record)[1].items():
        if bare(value).type == "object" and prefix.count(".") < _MAX_DEPTH:
            yield from _paths_in(value, locations, f"{prefix}{key}.")
        elif value.end_byte - value.start_byte <= _MAX_LENGTH:
            first, *rest = pieces_of(value, locations.value) or [None]
            if isinstance(first, str) and not rest and "@" not in first:
                yield prefix + key, first
