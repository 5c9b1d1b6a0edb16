"""All the projects that this user has indexed or written notes for."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from theus.memory.projects import KnownProject


class KnownProjects:
    @staticmethod
    def projects() -> list["KnownProject"]:
        """Every project that has an index or notes, by its root."""
        from theus.memory.projects import known_projects

        return known_projects()

    @staticmethod
    def free_projects(*, dry_run: bool = False) -> list["KnownProject"]:
        """Delete the indexes of projects whose folder is gone, and list those. Notes stay."""
        from theus.memory.projects import free_vanished, vanished_projects

        return vanished_projects() if dry_run else free_vanished()
