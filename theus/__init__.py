"""Theus: a knowledge graph of a repository, queried offline. `Project` is the way in.

Invariant: each name is loaded on its first use, so that `import theus` and the workers stay quick.
"""

from importlib import import_module
from itertools import chain
from typing import TYPE_CHECKING

from theus.errors import TheusError as TheusError
from theus.version import __version__ as __version__

# Type checkers take `X as X` for an export.
if TYPE_CHECKING:
    from theus.api import Project as Project
    from theus.context.contents import Package as Package
    from theus.context.material import Material as Material
    from theus.export.formats import Export as Export
    from theus.graph.naming import AmbiguousNameError as AmbiguousNameError
    from theus.graph.naming import UnknownNameError as UnknownNameError
    from theus.memory.jsonl import Imported as Imported
    from theus.memory.notes import Note as Note
    from theus.memory.notes import NoteFile as NoteFile
    from theus.memory.projects import KnownProject as KnownProject
    from theus.memory.sessions.records import History as History
    from theus.memory.sessions.records import Recorded as Recorded
    from theus.memory.sessions.records import Session as Session
    from theus.memory.sessions.records import SessionList as SessionList
    from theus.memory.sessions.records import Transcript as Transcript
    from theus.memory.sessions.records import Turn as Turn
    from theus.memory.snapshots import Snapshot as Snapshot
    from theus.model.checks import Findings as Findings
    from theus.model.graph import Edge as Edge
    from theus.model.graph import Node as Node
    from theus.model.history import Origins as Origins
    from theus.model.impact import Impact as Impact
    from theus.model.impact import Selection as Selection
    from theus.model.results import Answer as Answer
    from theus.model.results import Hit as Hit
    from theus.model.results import IndexReport as IndexReport
    from theus.model.results import Status as Status
    from theus.model.results import Subgraph as Subgraph
    from theus.model.setup import Setup as Setup
    from theus.model.walks import Calls as Calls
    from theus.model.walks import Chain as Chain
    from theus.model.walks import Profile as Profile
    from theus.model.walks import Usages as Usages
    from theus.notes.results import Forgotten as Forgotten
    from theus.notes.results import Memories as Memories
    from theus.notes.results import Memory as Memory
    from theus.notes.results import Remembered as Remembered
    from theus.repomap.atlas import Atlas as Atlas
    from theus.repomap.maps import Map as Map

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
    "theus.model.checks": ["Findings"],
    "theus.model.graph": ["Edge", "Node"],
    "theus.model.history": ["Origins"],
    "theus.model.impact": ["Impact", "Selection"],
    "theus.model.results": ["Answer", "Hit", "IndexReport", "Status", "Subgraph"],
    "theus.model.setup": ["Setup"],
    "theus.model.walks": ["Calls", "Chain", "Profile", "Usages"],
    "theus.api": ["Project"],
    "theus.notes.results": ["Forgotten", "Memories", "Memory", "Remembered"],
}

# Hidden from type checkers, which would otherwise accept any misspelt name.
if not TYPE_CHECKING:
    __all__ = sorted(chain(["TheusError", "__version__"], *_NAMES_BY_MODULE.values()))

    def __getattr__(name: str) -> object:
        for module, names in _NAMES_BY_MODULE.items():
            if name in names:
                return getattr(import_module(module), name)
        raise AttributeError(f"module 'theus' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
