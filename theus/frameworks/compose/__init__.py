"""Compose files, by their name or their shape."""

from theus.frameworks.spec import Framework

FRAMEWORKS = (Framework(__name__, ("yaml",), ("services",), query=None),)
