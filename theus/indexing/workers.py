"""The worker processes of one update, which parse its files and then link them.

They take as long to load as the rest of a small update, so this module imports little and they
can be started first.
"""

from theus.config.cpus import default_jobs
from theus.config.settings import IndexSettings
from theus.extract.pool import Job, Pool

PARSE_FUNCTION = "theus.indexing.parsing:parse_task"
LINK_FUNCTION = "theus.indexing.linking:link_task"


def new_pool(settings: IndexSettings, jobs: int | None) -> Pool:
    return Pool(Job(PARSE_FUNCTION, settings.parse_timeout), jobs or default_jobs())
