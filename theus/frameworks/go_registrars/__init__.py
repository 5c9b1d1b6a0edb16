"""Functions of the repository that register routes for a router of Go, and their calls."""

from theus.frameworks.spec import Framework

FRAMEWORKS = (Framework(__name__, ("go",), patterns=(r'"/[^"\n]*", ',), query=None),)
