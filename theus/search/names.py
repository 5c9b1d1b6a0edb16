"""Find nodes by a name as people write it: bare, qualified or as a path, in any letter case.

Invariant: a name is looked up by its term alone; no list of all names is ever scanned.
"""

import math
import re

import numpy as np

from theus.search import weights
from theus.store.postings.index import SearchIndex
from theus.store.postings.segment import Array
from theus.text.documents import NAME, OWNER
from theus.text.terms import name_term, squash

_SEPARATOR = re.compile(r"::|->|[.#/\\]")
_FOLDER_SEPARATOR = re.compile(r"[/\\]")
# With more namesakes than this, their letter case is not compared.
_MOST_COMPARED = 500


def score_names(
    index: SearchIndex, names: dict[str, float], is_primary: Array, *, alone: bool
) -> Array:
    """For each document, how surely one of `names` means it, from 0 to 1."""
    scores = np.zeros(index.size)
    for name, sureness in names.items():
        for documents, fit in _meanings(index, name):
            if not len(documents):
                continue
            if not alone:
                # In a sentence, a name that many files define says little about any of them.
                best = documents[(fit >= fit.max()) & is_primary[documents]]
                # `np.unique` would load `numpy.ma`, which takes longer than the search.
                blocks = list(set(index.block_of[best].tolist()))
                fit = fit / math.sqrt(max(1, int(np.count_nonzero(index.roles[blocks] == 0))))
            scores[documents] = np.maximum(scores[documents], sureness * fit)
    return scores


def _meanings(index: SearchIndex, name: str) -> list[tuple[Array, Array]]:
    meanings = [_as_label(index, name)]
    *qualifiers, last = [part for part in _SEPARATOR.split(name) if part] or [name]
    if qualifiers and not any(letter.isspace() for letter in name):
        *folders, file_name = _FOLDER_SEPARATOR.split(name)
        files = _as_label(index, file_name) if folders else meanings[0]
        if folders:
            meanings.append(_under(index, *files, folders))
        if "." not in file_name or not len(files[0]):
            meanings.append(_as_member(index, qualifiers, last))
            documents, fit = _as_label(index, qualifiers[-1])
            meanings.append((documents, fit * weights.QUALIFIER))
    return meanings


def _as_label(index: SearchIndex, name: str) -> tuple[Array, Array]:
    documents = _holders(index, name, NAME)
    fit = np.full(len(documents), weights.OTHER_SPELLING)
    if len(documents) <= _MOST_COMPARED:
        fit[[index.label(each) == name for each in documents.tolist()]] = 1
    return documents, fit


def _as_member(index: SearchIndex, qualifiers: list[str], name: str) -> tuple[Array, Array]:
    """Nodes called `name`, those inside a symbol or a module called as `qualifiers` say first."""
    documents, fit = _as_label(index, name)
    owned = np.isin(documents, _holders(index, qualifiers[-1] + name, OWNER))
    _, placed = _under(index, documents, fit, qualifiers)
    return documents, np.where(owned, fit, placed)


def _under(
    index: SearchIndex, documents: Array, fit: Array, folders: list[str]
) -> tuple[Array, Array]:
    """Lower the fit of each document by how many of `folders` its path lacks."""
    wanted = {squash(folder) for folder in folders if folder}
    blocks, inverse = np.unique(index.block_of[documents], return_inverse=True)
    paths = [index.places[block][0] or "" for block in blocks.tolist()]
    shared = np.array([_agreement(wanted, path) for path in paths])
    share = shared[inverse] / (shared.max(initial=0) or 1)
    return documents, fit * (weights.ELSEWHERE + (1 - weights.ELSEWHERE) * share)


def _agreement(wanted: set[str], path: str) -> float:
    """How many parts of the path are wanted, less if it lies in folders that are not."""
    folder, _, file_name = path.rpartition("/")
    folders = {squash(part) for part in _SEPARATOR.split(folder) if part}
    shared = wanted & {*folders, *map(squash, file_name.split("."))}
    return len(shared) / (1 + len(folders - wanted))


def _holders(index: SearchIndex, name: str, field: int) -> Array:
    return index.matches(name_term(name), field).documents
