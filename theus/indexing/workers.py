"""The worker processes of one update, which parse its files and then link them.

They take as long to load as the rest of a small update, so this module imports little and they
can be started first.
"""

from typing import TYPE_CHECKING

from theus.config.cpus import default_jobs
from theus.config.settings import IndexSettings

if TYPE_CHECKING:
    from theus.workers.pool import Pool

PARSE_FUNCTION = "theus.indexing.parsing:parse_task"
LINK_FUNCTION = "theus.indexing.linking:link_task"


class Workers:
    """There are none until some are asked for, nor after `close`."""

    def __init__(self, settings: IndexSettings, jobs: int | None) -> None:
        self._timeout, self._jobs = settings.parse_timeout, jobs
        self._pool: Pool | None = None

    @property
    def pool(self) -> "Pool":
        if self._pool is None:
            from theus.workers.pool import Job, Pool

            self._pool = Pool(Job(PARSE_FUNCTION, self._timeout), self._jobs or default_jobs())
        return self._pool

    def expect(self, files: int) -> None:
        if files:
            self.pool.expect(files)

    def close(self) -> None:
        if self._pool:
            self._pool.close()
        self._pool = None
