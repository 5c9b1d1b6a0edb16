"""Theus: a knowledge graph of a repository, queried offline. `Project` is the way in.

Invariant: each name is loaded on its first use, so that `import theus` and the workers stay quick.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from theus.errors import TheusError
from theus.version import __version__

if TYPE_CHECKING:
    from theus.api import Project
    from theus.context.contents import Package
    from theus.context.material import Material
    from theus.export.formats import Export
    from theus.graph.naming import AmbiguousNameError, UnknownNameError
    from theus.memory.jsonl import Imported
    from theus.memory.notes import Note, NoteFile
    from theus.memory.projects import KnownProject
    from theus.memory.sessions.records import (
        History,
        Recorded,
        Session,
        SessionList,
        Transcript,
        Turn,
    )
    from theus.memory.snapshots import Snapshot
    from theus.model.graph import Edge, Node
    from theus.model.impact import Impact, Selection
    from theus.model.results import Answer, Hit, IndexReport, Status, Subgraph
    from theus.model.walks import Calls, Chain, Profile
    from theus.notes.results import Forgotten, Memories, Memory, Remembered
    from theus.repomap.atlas import Atlas
    from theus.repomap.maps import Map

__all__ = [
    "AmbiguousNameError",
    "Answer",
    "Atlas",
    "Calls",
    "Chain",
    "Edge",
    "Export",
    "Forgotten",
    "History",
    "Hit",
    "Impact",
    "Imported",
    "IndexReport",
    "KnownProject",
    "Map",
    "Material",
    "Memories",
    "Memory",
    "Node",
    "Note",
    "NoteFile",
    "Package",
    "Profile",
    "Project",
    "Recorded",
    "Remembered",
    "Selection",
    "Session",
    "SessionList",
    "Snapshot",
    "Status",
    "Subgraph",
    "TheusError",
    "Transcript",
    "Turn",
    "UnknownNameError",
    "__version__",
]

_NAMES_BY_MODULE = {
    "theus.repomap.atlas": ["Atlas"],
    "theus.repomap.maps": ["Map"],
    "theus.graph.naming": ["AmbiguousNameError", "UnknownNameError"],
    "theus.context.contents": ["Package"],
    "theus.export.formats": ["Export"],
    "theus.context.material": ["Material"],
    "theus.memory.jsonl": ["Imported"],
    "theus.memory.notes": ["Note", "NoteFile"],
    "theus.memory.projects": ["KnownProject"],
    "theus.memory.sessions.records": [
        "History",
        "Recorded",
        "Session",
        "SessionList",
        "Transcript",
        "Turn",
    ],
    "theus.memory.snapshots": ["Snapshot"],
    "theus.model.graph": ["Edge", "Node"],
    "theus.model.impact": ["Impact", "Selection"],
    "theus.model.results": ["Answer", "Hit", "IndexReport", "Status", "Subgraph"],
    "theus.model.walks": ["Calls", "Chain", "Profile"],
    "theus.api": ["Project"],
    "theus.notes.results": ["Forgotten", "Memories", "Memory", "Remembered"],
}

# Hidden from type checkers, which would otherwise accept any misspelt name.
if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        for module, names in _NAMES_BY_MODULE.items():
            if name in names:
                return getattr(import_module(module), name)
        raise AttributeError(f"module 'theus' has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
