"""The public Python API: a repository, its index, its notes, and questions about them.

To add a job, write a file here with a subclass of `Base`, and name it among `Project`'s bases.
Every command imports all of these files, so import what is heavy inside the method that uses it.
"""

from theus.project.completing import Completing
from theus.project.exporting import Exporting
from theus.project.forgetting import Forgetting
from theus.project.impact import Impacts
from theus.project.indexing import Indexing
from theus.project.known import KnownProjects
from theus.project.mapping import Maps
from theus.project.note_files import NoteFiles
from theus.project.packing import Packing
from theus.project.remembering import Remembering
from theus.project.searching import Searching
from theus.project.sessions import Sessions
from theus.project.viewing import Viewing
from theus.project.walking import Walking


class Project(
    Indexing,
    Searching,
    Packing,
    Sessions,
    Walking,
    Impacts,
    Maps,
    Remembering,
    Forgetting,
    NoteFiles,
    Completing,
    Exporting,
    Viewing,
    KnownProjects,
):
    """The repository at `root`, or the one around the current folder. Use one for each thread.

    A question first builds or refreshes the index, unless `refresh` is false.
    `progress(stage, done, total)` is called as indexing goes on.
    """
