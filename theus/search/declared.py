"""Which documents are entities that restate code: a route its handler, a model its class.

Invariant: they are ranked, but set no scale and cast no vote, so code ranks as it would alone.
"""

import numpy as np

from theus.store.postings.index import SearchIndex
from theus.store.postings.segment import Array
from theus.text.documents import KIND_CODES

KINDS = ("route", "table", "model", "command", "service")
ID_STARTS = tuple(f"entity:{kind}:" for kind in KINDS)
_BY_CODE = np.array([kind in KINDS for _, kind in KIND_CODES])


def restating(index: SearchIndex) -> Array:
    """By document."""
    found: Array = _BY_CODE[index.kinds]
    for document in np.flatnonzero(index.kinds == KIND_CODES["entity", "env"]).tolist():
        # The file that declares a variable has its name too.
        found[document] = index.places[index.block_of[document]][0] is not None
    return found
