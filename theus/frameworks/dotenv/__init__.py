"""Files of environment variables."""

from theus.frameworks.spec import Framework

FRAMEWORKS = (Framework(__name__, path=r"(?i)(env|\.vars)[^/]*$", query=None),)
