"""Make targets."""

from theus.frameworks.spec import Framework

FRAMEWORKS = (Framework(__name__, ("make",), query=None),)
