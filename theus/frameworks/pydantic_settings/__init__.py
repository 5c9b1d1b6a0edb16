"""Settings classes, whose fields read environment variables."""

from theus.frameworks.spec import Framework

FRAMEWORKS = (Framework(__name__, ("python",), ("BaseSettings",)),)
