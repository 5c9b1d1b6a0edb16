"""TypeORM's entities, repositories and migrations."""

from theus.frameworks.spec import Framework

FRAMEWORKS = (
    Framework(
        __name__, ("javascript", "typescript"), ("typeorm", "Repository", "ueryRunner"), query=None
    ),
)
