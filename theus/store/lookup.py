"""Find nodes by exact name, bare or qualified.

Invariant: a name is looked up by its term alone, and answers are sorted by id.
"""

import re

import numpy as np

from theus.model.graph import Node
from theus.model.ids import without_ordinals
from theus.store.postings.index import SearchIndex
from theus.store.postings.segment import read_segments
from theus.store.reader import Reader
from theus.text.documents import KIND_CODES, NAME
from theus.text.terms import name_term

_QUALIFIER = re.compile(r"::|->|[.#/\\]")
_CODE_KINDS = [
    code
    for (type_, kind), code in KIND_CODES.items()
    if type_ != "memory" and kind not in ("notes", "section")
]


def labelled(reader: Reader, index: SearchIndex, label: str) -> list[Node]:
    """Every node whose label is exactly `label`."""
    holders = index.matches(name_term(label), NAME).documents.tolist()
    addresses = (index.address(each) for each in holders if index.label(each) == label)
    nodes = [reader.nodes_of(block)[position] for block, position in addresses]
    return sorted(nodes, key=lambda node: node.id)


def named(reader: Reader, index: SearchIndex, name: str) -> list[Node]:
    """The code that `name` may mean: a label, `Owner.member`, `module.name` or a path's end.

    Code hides a heading of the same name, since documents often name a section after it. It also
    hides an entity that is named after it, such as a class's model.
    """
    found = _code_first(labelled(reader, index, name))
    parts = name_parts(name)
    if len(parts) > 1 and all(node.kind == "section" for node in found):
        members = labelled(reader, index, parts[-1])
        found += [node for node in members if node.type == "symbol" and _is_within(node, parts)]
        if "/" in name:
            files = labelled(reader, index, name.rpartition("/")[2])
            found += [n for n in files if n.type == "file" and f"/{n.path}".endswith(f"/{name}")]
    found = sorted(set(_code_first(found)), key=lambda node: node.id)
    code = [node for node in found if node.type != "entity"]
    if not code or len(code) == len(found):
        return found
    for variable in (node for node in found if node.kind == "env"):
        readers = {e.source for e in reader.edges_to(variable.id) if e.kind == "use"}
        # `URL = environ["URL"]` only holds the variable.
        if readers.issuperset(node.id for node in code):
            return [variable]
        if readers:
            return found
    return code if len(code) == 1 and all(node.kind != "package" for node in found) else found


def labels_from(reader: Reader, prefix: str) -> set[str]:
    """The labels of code that start with `prefix`, in either ASCII case. No node is decoded."""
    wanted = prefix.encode().lower()
    found: set[bytes] = set()
    for segment in read_segments(reader.connection):
        text, ends = segment.labels
        folded, starts = np.frombuffer(text.lower(), np.uint8), ends[:-1]
        fits = np.repeat(segment.live_blocks, segment.blocks["size"])
        fits &= np.isin(segment.rows["kind"], _CODE_KINDS) & (np.diff(ends) >= len(wanted))
        rows = np.flatnonzero(fits)
        for offset, byte in enumerate(wanted):
            rows = rows[folded[starts[rows] + offset] == byte]
        spans = zip(starts[rows].tolist(), ends[rows + 1].tolist(), strict=True)
        found.update(text[start:end] for start, end in spans)
    return {label.decode() for label in found}


def paths_from(reader: Reader, prefix: str) -> list[str]:
    """The indexed paths that start with `prefix`, in either ASCII case."""
    rows = reader.connection.execute(
        "SELECT path FROM files WHERE block IS NOT NULL AND lower(substr(path, 1, ?)) = lower(?)",
        (len(prefix), prefix),
    )
    return [path for (path,) in rows]


def name_parts(name: str) -> list[str]:
    return [part for part in _QUALIFIER.split(name) if part]


def key_parts(symbol_id: str) -> list[str]:
    """The names around a symbol in its file, and its own."""
    return name_parts(without_ordinals(symbol_id).partition("::")[2])


def _code_first(nodes: list[Node]) -> list[Node]:
    nodes = [node for node in nodes if node.is_code]
    return [node for node in nodes if node.kind != "section"] or nodes


def _is_within(node: Node, parts: list[str]) -> bool:
    """The file's own name may be left out, as a package that re-exports its members does."""
    *folders, file_name = (node.path or "").split("/")
    key, stem = key_parts(node.id), file_name.partition(".")[0]
    spellings = [*folders, stem, *key], [*folders, *key]
    return any(spelling[-len(parts) :] == parts for spelling in spellings)
