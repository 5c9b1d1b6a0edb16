"""Dockerfiles: the variables that they set, and what the image runs."""

from theus.frameworks.spec import Framework

FRAMEWORKS = (
    Framework(__name__, path=r"(?i)(?:^|[/.])(?:docker|container)file(?:[._-][^/]*)?$", query=None),
)
