"""Work out the paths that a file builds from its own constants, for other files to use."""

import re

from theus.entities.locations import Locations
from theus.entities.strings import pieces_of
from theus.extract.lowering import Lowering
from theus.model.declarations import VARIABLE_KINDS, Declaration

# A short sum or template with a slash in it, and without the `@` or `=` of a URL's credentials.
_BUILT_PATH = re.compile(rb"""(?=[^/]{0,120}/)[\w\s/.:,{}\[\]<>*?$+\\"'`-]{1,160}""")


def fill_literals(lowering: Lowering, declarations: list[Declaration]) -> None:
    locations = Locations(lowering)
    for draft, declaration in zip(lowering.binder.drafts, declarations, strict=False):
        if draft.kind not in VARIABLE_KINDS or declaration.literal or len(draft.origins) != 1:
            continue
        node = draft.origins[0].value
        if node and _BUILT_PATH.fullmatch(lowering.source, node.start_byte, node.end_byte):
            pieces = pieces_of(node, locations.value)
            if len(pieces) == 1 and isinstance(pieces[0], str):
                declaration.literal = pieces[0]
