"""SQL, in its own files and in the strings of any parsed language."""

from theus.frameworks.spec import Framework

FRAMEWORKS = (Framework(__name__, query=None),)
