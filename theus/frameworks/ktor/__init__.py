"""Ktor's routing blocks, and the requests of its client."""

from theus.frameworks.spec import Framework

FRAMEWORKS = (Framework(__name__, ("kotlin",), ("io.ktor.",)),)
