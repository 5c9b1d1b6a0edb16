"""Functions of the repository that register routes for Flask or FastAPI, and their calls."""

from theus.frameworks.spec import Framework

FRAMEWORKS = (Framework(__name__, ("python",), ('"/', "'/"), query=None),)
